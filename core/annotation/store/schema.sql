-- Version 1 of a project, which MIGRATIONS in database.py builds on. Items are JSON, in the shape
-- that codec.py writes.

-- Keeps a browser's unsent edits out of a later project of the same name.
CREATE TABLE identity AS SELECT hex(randomblob(16)) AS value;

-- Numbers are never used twice, so a late edit cannot land on another document.
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    date TEXT,
    digest TEXT NOT NULL,
    characters INTEGER NOT NULL,
    scheme TEXT NOT NULL,
    extra TEXT NOT NULL,
    suggestions TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE INDEX documents_by_digest ON documents (digest);

-- One annotator's work on one document. With no suggestions of its own it has the document's.
CREATE TABLE sheets (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    annotator TEXT NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    worked_on INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,
    suggestions TEXT,
    UNIQUE (document, annotator)
);

-- A withdrawn decision keeps its row, with no value, so that a stale tab can be told of it.
CREATE TABLE decisions (
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT,
    revision INTEGER NOT NULL,
    writer TEXT NOT NULL,
    UNIQUE (sheet, key)
);

-- The steps of undo and redo, each a list of [key, value before, value after].
CREATE TABLE history (
    step INTEGER PRIMARY KEY,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    changes TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);

CREATE INDEX history_by_sheet ON history (sheet, undone, step);

-- The last edit taken from each browser tab, so that one sent twice counts once.
CREATE TABLE writers (
    writer TEXT PRIMARY KEY,
    applied INTEGER NOT NULL
);

-- Whose reading of a difference stands. An empty choice is nobody's.
CREATE TABLE rulings (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    topic TEXT NOT NULL,
    choice TEXT NOT NULL,
    settled_by TEXT NOT NULL,
    PRIMARY KEY (document, topic)
);
