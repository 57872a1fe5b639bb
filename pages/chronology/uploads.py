"""Read the files that a visitor dropped in, going on after a bad one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from timeloom.core.annotation.store.project import Project
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically
from timeloom.core.formats.archive import UnpackLimit, open_archive, read_members
from timeloom.core.formats.output import safe_stem
from timeloom.core.formats.read import UPLOAD_TYPES, read_uploads
from timeloom.pages.state import access


@dataclass
class Uploaded:
    documents: list[Document] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def read_files(files: Mapping[str, bytes], day_first: bool | None) -> Uploaded:
    """Read each file by itself, or with the others of its name, as brat's two must be."""
    found = Uploaded()
    groups: dict[PurePath, dict[str, bytes]] = defaultdict(dict)
    for name, data in files.items():
        try:
            members = _unpacked(name, data) if name.lower().endswith(".zip") else {name: data}
        except TimeloomError as error:
            found.errors.append(str(error))
            continue
        for member, content in members.items():
            path = PurePath(member)
            paired = path.suffix.lower() in (".txt", ".ann")
            groups[path.with_suffix("") if paired else path][member] = content
    for group in groups.values():
        try:
            found.documents += read_uploads(group, found.errors.append, day_first=day_first)
        except TimeloomError as error:
            found.errors.append(str(error))
    return found


def keep_project(name: str, data: bytes) -> str:
    """Copy a dropped project among the user's own, replacing none, and give its name there."""
    path = access.unused_path(safe_stem(Path(name).stem))
    write_atomically(path, data)
    try:
        Project(path)
    except TimeloomError:
        path.unlink()
        raise TimeloomError(f"{name} is damaged, or is not a Timeloom project.") from None
    return access.name_of(path)


def _unpacked(name: str, data: bytes) -> dict[str, bytes]:
    with open_archive(data, name) as archive:
        wanted = [member for member in sorted(archive.namelist()) if _is_document(PurePath(member))]
        members = read_members(archive, wanted, name, UnpackLimit())
    if not members:
        raise TimeloomError(f"{name}: the archive holds no document that Timeloom reads.")
    return {f"{name}/{member}": content for member, content in members.items()}


def _is_document(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    about = path.stem.upper() in ("README", "LICENSE", "LICENCE")
    return path.suffix.lower()[1:] in UPLOAD_TYPES and not (hidden or about)
