"""Damaged files may be refused, but only with our own error, and what is read can be written."""

import datetime
import io
import json
import os
import random
import re
import zipfile
from contextlib import suppress

import pytest

from tests.core.formats.documents import MEMO
from tests.core.formats.office_files import mail_file, pdf_file, workbook_file, zip_file
from tests.core.formats.test_annotation_readers import ANN, I2B2, NOTE, TDT, TIMEML, brat, read
from tests.core.formats.test_prose_readers import PAGE, WORD_BODY
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.read import read_uploads
from timeloom.core.formats.registry import write_document

ROUNDS = int(os.environ.get("TIMELOOM_FUZZ_ROUNDS", 150))
WRITTEN = ("json", "timeml", "brat", "i2b2", "tdt", "csv")
JUNK = [
    *b'\0 \xff \xe2 < > & " , : - _ ; -1 0 99999999999 DCT ROOT T1 E1 e1 NaN ]]> &#0;'.split(),
    b"\t",
    b"\n",
    b"\r",
    b"",
]
VALUES = [
    None,
    True,
    -1,
    0,
    3,
    1e308,
    10**400,
    "",
    " ",
    "DCT",
    "ROOT",
    "e1",
    "T1",
    "\n",
    "\ud800",
    [],
    [[]],
    [1, 2],
    {},
    [{}],
]
SEEDS = {
    "a.tml": TIMEML.encode(),
    "note.ann": ANN.encode(),
    "a.xml": (I2B2 / "dev" / "21.xml").read_bytes(),
    "a.tdt": write_document(MEMO, "tdt").files[".tdt"],
    "a.tdg": (TDT + "2_8_8\tEvent\t1_6_6\tafter\n").encode(),
    "b.tdt": b"a\t1\t1\t1\tSTATE\t0\t3\t3\tbefore\n" * 2,
    "a.jsonl": write_document(MEMO, "json").files[".json"] * 2,
    "b.jsonl": '{"text": "It fell."}\n'.encode("utf-16"),
    "a.csv": b'id,text,date\r\na,"It fell, hard.",2024-05-14\r\nb,It rose.,\r\n',
    "a.docx": zip_file({"word/document.xml": "<d><p><t>It fell.</t></p></d>"}),
    "a.zip": zip_file({"a.txt": "It fell."}),
    "a.pdf": pdf_file("It fell."),
    "a.tsv": b'id\ttext\tdate\na\t"Go," I said\t17 Aug 2021 9:30 GMT+2\nb\t"It\nrose."\t8/17/21\n',
    "a.eml": mail_file("It fell at the café.", cte="quoted-printable"),
    "a.mbox": (b"From ann Tue Aug 17 23:30:00 2021\n" + mail_file(PAGE, subtype="html")) * 2,
    "a.html": PAGE.encode(),
    "a.md": b"---\ndate: 17 Aug 2021 09:30 +0200\n---\nIt fell.",
}
# Mail, web pages and Markdown are read however they are damaged.
FORGIVING = ("a.eml", "a.mbox", "a.html", "a.md")


def damage(data, rng):
    pieces = re.findall(rb"\w+|\W", data)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(pieces))
        new = rng.choice([rng.choice(JUNK), rng.choice(pieces), rng.randbytes(len(pieces[place]))])
        pieces[place : place + rng.choice([0, 1, 1, 1, 9])] = [new]
    return b"".join(pieces)


def survives(files):
    with suppress(TimeloomError):
        for document in read_uploads(files, warn=lambda _: None):
            for format_ in WRITTEN:
                with suppress(TimeloomError):
                    write_document(document, format_)
        return True
    return False


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else list(value):
        yield value, key
        if isinstance(value[key], list | dict):
            yield from slots(value[key])


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_bytes(name):
    rng = random.Random(name)
    beside = {"note.txt": NOTE.encode()} if name == "note.ann" else {}
    results = [survives(beside | {name: damage(SEEDS[name], rng)}) for _ in range(ROUNDS)]
    assert any(results) if name in FORGIVING else not all(results)


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_damaged_parts_of_a_sound_archive(name):
    rng, parts = random.Random(name), {"word/document.xml": WORD_BODY.encode()}
    if name == "a.xlsx":
        rows = [["date", "text"], [datetime.date(2021, 8, 17), "It fell."]]
        with zipfile.ZipFile(io.BytesIO(workbook_file(notes=rows))) as archive:
            parts = {part: archive.read(part) for part in archive.namelist() if "Props" not in part}
    results = []
    for _ in range(ROUNDS):
        part = rng.choice(sorted(parts))
        results.append(survives({name: zip_file(parts | {part: damage(parts[part], rng)})}))
    assert set(results) == {True, False}


@pytest.mark.parametrize("make", [lambda: MEMO, lambda: read("a.tml", TIMEML), brat])
def test_json_with_values_of_the_wrong_kind(make):
    rng, source = random.Random(0), json.dumps(make().to_dict())
    results = []
    for _ in range(ROUNDS):
        data = json.loads(source)
        holder, key = rng.choice(list(slots(data)))
        holder[key] = rng.choice(VALUES)
        results.append(survives({"a.json": json.dumps(data).encode()}))
    assert set(results) == {True, False}
