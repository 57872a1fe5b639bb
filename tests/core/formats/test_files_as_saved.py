import codecs
import json
import random
import subprocess
import sys

import pytest

from tests.core.formats.office_files import pdf_file, word_file, zip_file
from timeloom.core.document import MAX_CHARACTERS
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import MAX_FILE_BYTES
from timeloom.core.formats import jsonl
from timeloom.core.formats.read import read_bytes, read_each
from timeloom.core.text.language import language_note

STORY = "The café’s roof “fell” on Sunday.\r\nCrews\u00a0arrived – late."
SCAN = b"q 300 0 0 300 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def outcomes(path):
    return [str(at) if isinstance(at, TimeloomError) else at.text for at in read_each(path)]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding_gives_the_same_text(encoding):
    assert read_bytes("a.txt", STORY.encode(encoding))[0].text == STORY
    lines = 2 * (json.dumps({"text": STORY}, ensure_ascii=False) + "\r\n")
    assert [at.text for at in read_bytes("a.jsonl", lines.encode(encoding))] == [STORY, STORY]


def test_damaged_utf8_is_not_taken_for_another_encoding():
    with pytest.raises(TimeloomError, match="line 2: the file is UTF-8 but byte"):
        read_bytes("a.txt", STORY.encode() + b"\xff")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n", "an image"),
        (random.Random(0).randbytes(2000), "a binary file"),
        (bytes(100), "a binary file"),
        (codecs.BOM_UTF16_LE + random.Random(1).randbytes(2000), "binary|damaged"),
        (b"a" * (MAX_CHARACTERS + 1), "limit is 1,000,000"),
    ],
    ids=["image", "noise", "zeros", "marked noise", "long"],
)
def test_what_is_not_text_or_is_too_long_is_refused(data, cause):
    with pytest.raises(TimeloomError, match=rf"^a\.txt.*({cause})"):
        read_bytes("a.txt", data)


def test_text_that_only_looks_like_a_format_stays_text():
    for text in ("<b>Dam</b> burst.", '{"quoted"} he said', "", "a\x00b and then much more text"):
        assert read_bytes("a.txt", text.encode())[0].text == text


def test_word_headings_runs_tables_and_lists():
    [document] = read_bytes("report.docx", word_file())
    assert (
        document.text
        == "Flood report\n\nThe dam burst on Sunday.\n\nCrews arrived.\n\nTowns flooded."
    )


def test_word_tracked_changes_and_footnotes():
    body = (
        '<w:document xmlns:w="w"><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>'
        "<w:r><w:t>It </w:t></w:r><w:del><w:r><w:delText>held</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>burst</w:t><w:footnoteReference/></w:r></w:ins></w:p></w:document>"
    )
    [document] = read_bytes("a.docx", zip_file({"word/document.xml": body}))
    assert (document.text, "1 footnote" in document.notes[0]) == ("It burst", True)


def test_pdf_text_and_a_page_without_any():
    [document] = read_bytes("a.pdf", pdf_file("The dam burst", SCAN, "on Sunday."))
    assert document.text == "The dam burst\non Sunday."
    assert "no text on 1 page" in document.notes[0]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: pdf_file(SCAN), "probably scanned"),
        ("a.pdf", lambda: pdf_file("Private", password="word"), "needs a password"),
        ("a.pdf", lambda: b"%PDF-1.7 and no more", "damaged"),
        ("a.docx", lambda: word_file()[:500], "damaged"),
        ("a.docx", lambda: zip_file({"sheet.xml": ""}), "not a Word document"),
        ("a.docx", lambda: zip_file({"word/document.xml": "<!DOCTYPE a []><a/>"}), "entities"),
    ],
)
def test_office_files_that_cannot_be_read(name, make, cause):
    with pytest.raises(TimeloomError, match=cause):
        read_bytes(name, make())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_huge_input_is_refused_under_a_memory_cap(tmp_path):
    for name in ("sparse.txt", "sparse.json"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(4 << 30)
    (tmp_path / "bomb.docx").write_bytes(zip_file({"word/document.xml": bytes(MAX_FILE_BYTES + 1)}))
    (tmp_path / "bomb.pdf").write_bytes(pdf_file(b"0 0 m " * 2_000_000))
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (500 << 20,) * 2)\n"
        "from timeloom._cli import main; main()"
    )
    command = [sys.executable, "-c", code, "convert", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (run.returncode, run.stdout) == (1, "")
    causes = ["limit is 50 MB", "limit of 4 MB", "binary file", "limit of 50 MB"]
    assert all(cause in line for cause, line in zip(causes, run.stderr.splitlines(), strict=True))


def test_json_lines_go_on_after_each_bad_line(tmp_path):
    cycle = {
        "text": "ab",
        "mentions": [{"id": "e", "kind": "event", "start": 0, "end": 1}],
        "tree": [{"child": "e", "parent": "e", "label": "BEFORE"}],
    }
    lines = [
        '{"text": "cut',
        '{"text": "one \\ud83d", "date": NaN, "weight": 1e999}',
        "",
        '{"text": "deep", "more": ' + "[" * 100_000 + "]" * 100_000 + "}",
        '{"text": "deep", "more": ' + "[" * 200 + "]" * 200 + "}",
        '{"text": "big", "id": ' + "9" * 5000 + "}",
        '{"id": 7}',
        json.dumps(cycle),
        '{"text": "two"}',
    ]
    (path := tmp_path / "a.jsonl").write_text("\n".join(lines))
    expected = [
        *("line 1: this is not valid JSON", "one \ufffd", "line 4: the JSON is nested"),
        *(
            "line 5: the JSON is nested",
            "line 6: the JSON has a number",
            "line 7: The document has no",
        ),
        *("line 8: in document 'a-8', the tree has a cycle", "two"),
    ]
    assert all(want in got for want, got in zip(expected, outcomes(path), strict=True))


def test_json_lines_may_be_longer_than_a_file_but_one_line_may_not(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_FILE_BYTES", 100)
    short, long = (json.dumps({"text": text}) + "\n" for text in ("short", "x" * 500))
    (path := tmp_path / "a.json").write_text(short * 20 + long + short)
    *before, fault, after = outcomes(path)
    assert (before, after) == (["short"] * 20, "short")
    assert "line 21: the line is over the limit" in fault


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_indented_json_and_arrays(name):
    one = {"text": "It fell."}
    assert [at.id for at in read_bytes(name, json.dumps(one, indent=2).encode())] == ["a"]
    assert [at.id for at in read_bytes(name, json.dumps([one, one], indent=2).encode())] == [
        "a-1",
        "a-2",
    ]
    with pytest.raises(TimeloomError, match="line 3: this is not valid JSON"):
        read_bytes(name, b'{\n "text": "It fell."\n "id": "a"\n}')


def test_a_sheet_of_documents(tmp_path):
    rows = [
        "Ward notes",
        "ID;Text;Date;Ward",
        'a;"It fell;\nhard.";2024/5/4;3',
        ";;;",
        "b;Late.;03/04/2024;",
        ";'=Odd.;;",
    ]
    (path := tmp_path / "notes.csv").write_text("\n".join(rows))
    first, ambiguous, last = read_each(path)
    assert (first.id, first.text, first.date) == ("a", "It fell;\nhard.", "2024-05-04")
    assert "line 6: The date '03/04/2024' is not in the form" in str(ambiguous)
    assert (last.id, last.text) == ("notes-3", "=Odd.")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("id,body\n1,It fell.", "line 1: no header names a 'text' column"),
        ("id,text\n1,It fell, hard.", "line 2: the header has 2 cells and this row 3"),
        ('id,text\n1,"It fell.\n2,It rose.', "line 2: the quotation marks"),
        ("id,text,start,end\ne1,fell,3,7", "table of events"),
    ],
)
def test_a_sheet_that_would_be_misread_is_refused(source, cause):
    with pytest.raises(TimeloomError, match=cause):
        read_bytes("a.csv", source.encode())


def test_a_folder_in_order_with_its_faults_and_what_it_skips(tmp_path):
    files = {
        "b.txt": "B",
        "b.ann": "",
        "a/z.md": "Z",
        "c.json": "{",
        "d.txt": "D",
        ".e.txt": "E",
        "f.png": "",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    said = []
    found = list(read_each(tmp_path, said.append))
    assert [getattr(at, "text", "fault") for at in found] == ["Z", "B", "fault", "D"]
    assert "skipped f.png" in said[0]
    assert "No such file" in outcomes(tmp_path / "gone.txt")[0]
    (tmp_path / "empty").mkdir()
    assert "has no file ending in" in outcomes(tmp_path / "empty")[0]


def test_a_zip_is_read_as_a_folder():
    files = {"x/a.txt": "It fell.", "x/a.ann": "T1\tEvent 3 7\tfell", "__MACOSX/x/._a.txt": "\0"}
    [document] = read_bytes("set.zip", zip_file(files))
    assert (document.id, document.mentions[0].text) == ("a", "fell")


@pytest.mark.parametrize(
    "text",
    [
        "Der Damm brach am Sonntag, und die Dörfer wurden überflutet.",
        "Le barrage a cédé dimanche et les villages ont été inondés.",
        "La presa se rompió el domingo y los pueblos se inundaron.",
        "Плотина рухнула в воскресенье.",
        "大坝周日决堤。",
    ],
)
def test_other_languages_get_a_note(text):
    assert "English" in language_note(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Rain fell.",
        "Pt c/o SOB x3d. LE edema. DES placed, LA dilated. Afebrile. Lasix 40 mg IV BID. Na 132.",
        "José de la Peña met Renée von der Mühle in São Paulo on Monday and they left for Zürich.",
    ],
)
def test_english_gets_none(text):
    assert language_note(text) is None


@pytest.mark.parametrize("date", ["14/05/2024", "5/14/2024", "14 May 2024", "2024-05-14 00:00:00"])
def test_a_sheet_with_spaces_and_a_date_that_can_mean_one_day_only(date):
    [document] = read_bytes("a.csv", f'date, text\n{date}, "It fell, hard."'.encode())
    assert (document.date, document.text) == ("2024-05-14", "It fell, hard.")
