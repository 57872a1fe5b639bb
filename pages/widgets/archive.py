"""Pack an export for a download button, which holds one file."""

from __future__ import annotations

import io
import zipfile

from timeloom.core.formats.export import Export


def as_one_file(stem: str, export: Export) -> tuple[str, bytes]:
    """Give a name and its content: a zip archive if the format has several files."""
    if len(export.files) == 1:
        ((suffix, content),) = export.files.items()
        return stem + suffix, content
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for suffix, content in export.files.items():
            archive.writestr(stem + suffix, content)
    return f"{stem}.zip", buffer.getvalue()
