"""Open, check and migrate the SQLite file of a project, and run its transactions."""

from __future__ import annotations

import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from timeloom.core.errors import TimeloomError
from timeloom.core.files.paths import home_folder

# Each entry takes a project one version on from schema.sql, which is version 1. Append a new
# entry for a change, and never edit one that has been released.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # A step belongs to the browser tab that made it, and its times count from a date.
        "ALTER TABLE history ADD COLUMN tab TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE history ADD COLUMN date TEXT",
        """UPDATE history SET date = (
               SELECT d.date FROM documents d JOIN sheets s ON s.document = d.number
               WHERE s.number = history.sheet)""",
        # A document that was renamed or given another date still knows the file it came from.
        "ALTER TABLE documents ADD COLUMN given_id TEXT",
        "ALTER TABLE documents ADD COLUMN given_date TEXT",
        "UPDATE documents SET given_id = id, given_date = date",
    ),
    (
        # A person's decisions on the chronology, in the order in which they apply.
        """CREATE TABLE entry_decisions (
               number INTEGER PRIMARY KEY AUTOINCREMENT,
               verdict TEXT NOT NULL,
               date TEXT NOT NULL)""",
        """CREATE TABLE entry_mentions (
               decision INTEGER NOT NULL REFERENCES entry_decisions ON DELETE CASCADE,
               document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
               start INTEGER NOT NULL)""",
    ),
)
VERSION = 1 + len(MIGRATIONS)
SUFFIX = ".sqlite"
_APPLICATION = int.from_bytes(b"TmLm")
_HEADER = b"SQLite format 3\0"
_PATIENCE = 60.0  # seconds to wait for another process
# Closing any descriptor of a file drops the whole process's POSIX locks on it, so a look at a
# header must never overlap another thread's transaction.
_TURN = threading.RLock()


class DamageError(ValueError):
    """What was read is not what was written."""


def default_project() -> Path:
    return home_folder() / "projects" / f"default{SUFFIX}"


def known_projects() -> list[Path]:
    """The projects in the user's data folder."""
    return sorted(default_project().parent.glob(f"*{SUFFIX}"))


def is_project(path: str | Path) -> bool:
    """Whether a file is meant as a project. Opening it says whether it is a sound one."""
    try:
        if not Path(path).is_file():
            return False
        with _TURN, Path(path).open("rb") as file:
            return file.read(len(_HEADER)) == _HEADER or Path(path).suffix == SUFFIX
    except (OSError, ValueError):
        return False


def sqlite_uri(path: PurePath) -> str:
    """Write a path as SQLite wants it. It refuses a host, so a Windows share goes in the path."""
    address = path.as_uri()
    return address if address.startswith("file:///") else address.replace("//", "////", 1)


class Database:
    """Holds no connection between transactions, so threads may share it.

    The rollback journal keeps a project in one file, and leaves no deleted text in a log.
    """

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        self._copy: sqlite3.Connection | None = None
        self._copied: tuple[int, int] | None = None
        if path.is_dir():
            raise TimeloomError(f"{path} is a folder. A project is one file, as in notes{SUFFIX}.")
        if create:
            self._create()
        elif not path.exists():
            raise TimeloomError(f"There is no project {path}. `timeloom project add` makes one.")
        with self._connection("rw") as connection:
            connection.execute("BEGIN")
            self._version(connection)
            if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise DamageError(" ".join(verdict.split()))
            pages, size = (_pragma(connection, name) for name in ("page_count", "page_size"))
            if path.stat().st_size < pages * size:
                raise DamageError("its end is missing")
            found = connection.execute("SELECT name FROM sqlite_master").fetchall()
            if missing := {words[2] for words in map(str.split, _schema())} - {n for (n,) in found}:
                raise DamageError(f"it lacks {', '.join(sorted(missing))}")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Put all of a block's changes on the disk when it ends, or none of them.

        The first write to an older project migrates it, in the same transaction. Until then,
        reading goes through a migrated copy in memory, and the file stays as it is.
        """
        with self._connection("rw") as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            version = self._version(connection)
            if write:
                _migrate(connection, version)
            yield connection if write or version == VERSION else self._migrated(connection, version)
            connection.execute("COMMIT")

    def compact(self) -> None:
        with self._connection("rw") as connection:
            connection.execute("VACUUM")

    def _migrated(self, connection: sqlite3.Connection, version: int) -> sqlite3.Connection:
        if self._copy is None:
            self._copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            weakref.finalize(self, self._copy.close)
        status = self.path.stat()
        if self._copied != (state := (status.st_mtime_ns, status.st_size)):
            self._copy.execute("PRAGMA query_only = OFF")
            connection.backup(self._copy)
            _migrate(self._copy, version)
            self._copy.execute("PRAGMA query_only = ON")
            self._copied = state
        return self._copy

    def _create(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self.path.exists() and self.path.stat().st_size:
                with self._connection("rw") as connection:
                    # A creation that was cut short is rolled back by this read, to an empty file.
                    connection.execute("PRAGMA schema_version")
                if self.path.stat().st_size:
                    return
        except OSError as error:
            raise TimeloomError(f"Cannot create {self.path}: {error.strerror}.") from None
        with self._connection("rwc") as connection:
            connection.execute("BEGIN IMMEDIATE")
            if _pragma(connection, "schema_version") == 0:
                for statement in _schema():
                    connection.execute(statement)
                connection.execute(f"PRAGMA application_id = {_APPLICATION}")
                _migrate(connection, 1)
            connection.execute("COMMIT")

    def _version(self, connection: sqlite3.Connection) -> int:
        application, version = (_pragma(connection, n) for n in ("application_id", "user_version"))
        if application != _APPLICATION or version < 1:
            raise TimeloomError(f"{self.path} is not a Timeloom project. It was left as it is.")
        if version > VERSION:
            raise TimeloomError(
                f"{self.path} is a project of version {version}, from a newer Timeloom; this one "
                f"reads version {VERSION}. Upgrade Timeloom to open it. It was left as it is."
            )
        return version

    @contextmanager
    def _connection(self, mode: str) -> Iterator[sqlite3.Connection]:
        address = f"{sqlite_uri(self.path.resolve())}?mode={mode}"
        try:
            with (
                _TURN,
                closing(
                    sqlite3.connect(address, _PATIENCE, isolation_level=None, uri=True)
                ) as connection,
            ):
                for setting in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA"):
                    connection.execute(f"PRAGMA {setting}")
                yield connection
        except (sqlite3.Error, DamageError, UnicodeDecodeError) as error:
            raise TimeloomError(self._explain(error)) from None
        except UnicodeEncodeError:
            raise TimeloomError(
                "The text holds half of a surrogate pair, which is no character. Remove it."
            ) from None

    def _explain(self, error: Exception) -> str:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return f"Another program is holding {self.path}. Nothing was changed; try again."
        if code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR")):
            return f"Cannot use {self.path}: {error}. Nothing was changed."
        return (
            f"{self.path} is damaged, or is not a Timeloom project: {str(error)[:120]}. It was "
            "left as it is; restore it from a copy."
        )


def _migrate(connection: sqlite3.Connection, version: int) -> None:
    for reached, statements in enumerate(MIGRATIONS[version - 1 :], version + 1):
        for statement in statements:
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {reached}")


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def _schema() -> list[str]:
    lines = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8").splitlines()
    script = "\n".join(line for line in lines if not line.startswith("--"))
    return [statement.strip() for statement in script.split(";") if statement.strip()]
