import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from timeloom.core.annotation.store import database
from timeloom.core.annotation.store.export import export_documents
from timeloom.core.annotation.store.project import Project
from timeloom.core.errors import TimeloomError

FIXTURE = Path(__file__).with_name("version-1.sqlite")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FIXTURE, tmp_path))


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def contents(project):
    return [
        [document.to_dict() for document in export_documents(project, annotator)]
        for annotator in (None, "ana", "ben")
    ]


def test_reading_an_older_project_leaves_its_file_alone(path):
    written = path.stat().st_mtime_ns
    assert contents(Project(path, create=True))[0]
    assert [file.read_bytes() for file in path.parent.iterdir()] == [FIXTURE.read_bytes()]
    assert path.stat().st_mtime_ns == written


def test_the_first_write_migrates_and_loses_nothing(path, tmp_path):
    project = Project(path)
    before = contents(project)
    project.reopen(1, "no such topic")
    assert query(path, "PRAGMA user_version") == [(database.VERSION,)]
    assert contents(project) == before
    new = Project(tmp_path / "new.sqlite", create=True).path
    tables = "SELECT sql FROM sqlite_master ORDER BY name"
    assert query(path, tables) == query(new, tables)


def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", (*database.MIGRATIONS, ("DROP TABLE absent",)))
    with pytest.raises(TimeloomError, match="left as it is"):
        Project(path).reopen(1, "no such topic")
    assert path.read_bytes() == FIXTURE.read_bytes()


def test_a_reader_sees_what_an_older_timeloom_writes_meanwhile(path):
    project = Project(path)
    assert project.entries()[0].id == "dam"
    query(path, "UPDATE documents SET id = 'weir' WHERE number = 1")
    assert project.entries()[0].id == "weir"
