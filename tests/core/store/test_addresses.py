import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from timeloom.core.annotation.store.database import sqlite_uri


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\ward\team\a #1.sqlite"), "file:////ward/team/a%20%231.sqlite"),
        (PureWindowsPath(r"C:\notes\a.sqlite"), "file:///C:/notes/a.sqlite"),
        (PurePosixPath("/notes/why?.sqlite"), "file:///notes/why%3F.sqlite"),
    ],
)
def test_an_address_has_no_host(path, address):
    assert sqlite_uri(path) == address


def test_sqlite_opens_the_address_of_a_share(tmp_path):
    share = PureWindowsPath(f"/{tmp_path}/a.sqlite")  # on POSIX, //tmp/... is /tmp/...
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(share.as_uri(), uri=True)
    with closing(sqlite3.connect(sqlite_uri(share), uri=True)) as connection:
        connection.execute("CREATE TABLE notes (text)")
    assert (tmp_path / "a.sqlite").stat().st_size
