"""Find and read the files of the named corpora."""

from pathlib import Path

from timeloom.core.errors import TimeloomError
from timeloom.core.files.encoding import decode_text
from timeloom.core.files.paths import data_folder

TIMEBANK = "tempeval3/TimeBank"
AQUAINT = "tempeval3/AQUAINT"
PLATINUM = "tempeval3/te3-platinum"
MATRES_PLATINUM = "matres/platinum.txt"
TDG_TEST = "tdg/test.txt"
_OWN_DOWNLOADS = {PLATINUM: "platinum", MATRES_PLATINUM: "platinum", TDG_TEST: "tdg-test"}


def corpus_path(relative: str) -> Path:
    path = data_folder() / relative
    if not path.exists():
        source = _OWN_DOWNLOADS.get(relative, relative.partition("/")[0])
        raise TimeloomError(
            f"{path} is missing. Get it with `timeloom data download {source}`, or set "
            "TIMELOOM_DATA to the folder that holds your corpora."
        )
    return path


def corpus_text(relative: str) -> str:
    path = corpus_path(relative)
    try:
        return decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise TimeloomError(f"Cannot read {path}: {error.strerror}.") from None


def document_names(folder: str, suffix: str) -> list[str]:
    """File names without the suffix, in the order of the names sorted as text."""
    names = sorted(path.name for path in corpus_path(folder).glob(f"[!.]*{suffix}"))
    return [name.removesuffix(suffix) for name in names]
