import codecs
import io
import json
import random
import subprocess
import sys

import pytest
from PIL import Image

from tests.core.formats.documents import MEMO
from tests.core.formats.office_files import pdf_file, word_file, zip_file
from timeloom.core.document import MAX_CHARACTERS
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import MAX_FILE_BYTES
from timeloom.core.formats import archive, jsonl
from timeloom.core.formats.read import read_bytes, read_each
from timeloom.core.formats.registry import write_document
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
    assert "line 6: The date '03/04/2024' is ambiguous" in str(ambiguous)
    assert (last.id, last.text) == ("notes-3", "=Odd.")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("id,body\n1,It fell.", "line 1: no header names a 'text' column"),
        ("id,text\n1,It fell, hard.", "line 2: the header has 2 cells and this row 3"),
        ('id,text\n1,"It fell.\n2,It rose.', "line 2: the quotation marks"),
        (write_document(MEMO, "csv").files[".csv"].decode(), "table of events"),
        ("#FORMAT=WebAnno TSV 3.3\n#Text=It fell.", "WebAnno TSV.*as brat"),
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


def test_a_quotation_mark_never_swallows_the_rows_after_it(tmp_path):
    texts = ['"Run," he said.', '"An open quotation', "Plain.", 'ends here."', '"Unclosed']
    rows = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    (path := tmp_path / "a.tsv").write_text(f'id\ttext\nq\t"Two\nlines, ""quoted""."\n{rows}')
    assert outcomes(path) == ['Two\nlines, "quoted".', *texts]
    (path := tmp_path / "a.csv").write_text('id,text\na,"Run," he said.\nb,Plain.')
    error, after = outcomes(path)
    assert ("line 2: the quotation marks" in error, after) == (True, "Plain.")


def test_a_users_own_columns_are_kept():
    [document] = read_bytes("a.csv", b"start,end,tag,Tag,text\n1,2,x,y,It fell.")
    assert document.extra["columns"] == {"start": "1", "end": "2", "tag": "x", "tag (2)": "y"}


@pytest.mark.parametrize(
    "own",
    [
        {"notes": "seen", "format": "memo", "timeline": "phase 2"},
        {"mentions": [{"start": 0, "end": 2, "username": "it"}], "tree": "oak"},
        {"relations": [{"from_id": 1, "to_id": 2}], "id": {"oid": "5f"}, "inference": True},
    ],
)
def test_a_users_own_json_keys_are_kept_and_read_back(own):
    [document] = read_bytes("a.json", json.dumps({"text": "It fell.", **own}).encode())
    [again] = read_bytes("a.json", write_document(document, "json").files[".json"])
    assert (document.extra, again) == ({"columns": own}, document)


def test_another_tools_export_is_named():
    with pytest.raises(TimeloomError, match=r"Label Studio.*JSON-MIN"):
        read_bytes("a.json", b'[{"data": {"text": "It fell."}, "annotations": []}]')


@pytest.mark.parametrize(("day_first", "day"), [(True, "2021-06-05"), (False, "2021-05-06")])
def test_one_date_parser_serves_tables_json_and_the_given_date(tmp_path, day_first, day):
    (tmp_path / "a.csv").write_text("date,text\n5/6/2021,A")
    (tmp_path / "b.json").write_text('{"text": "B", "date": "5.6.21"}')
    (tmp_path / "c.txt").write_text("C")
    found = read_each(tmp_path, date="05-06-2021", day_first=day_first)
    assert [document.date for document in found] == [day] * 3


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "ICO", "PPM", "EPS"])
@pytest.mark.parametrize("name", ["a", "a.txt", "a.pdf", "a.csv"])
def test_an_image_of_any_kind_is_refused_as_one(kind, name):
    Image.new("RGB", (200, 200), "white").save(out := io.BytesIO(), kind)
    with pytest.raises(TimeloomError, match="this is an image"):
        read_bytes(name, out.getvalue())


def test_a_drawing_is_refused_but_text_that_starts_like_an_image_is_not():
    with pytest.raises(TimeloomError, match="this is an image"):
        read_bytes("a.svg", b'<?xml version="1.0"?>\n<svg><text>1999</text></svg>')
    for text in ("BMI was 31.", "GIFTS arrived.", "MZ twins were born.", "P1 incident on 3 May"):
        assert read_bytes("a.txt", text.encode())[0].text == text


def test_the_unpacking_limit_counts_nested_archives_together(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILE_BYTES", 10_000)
    word = zip_file({"word/document.xml": f"<d><p><t>It fell.</t></p>{' ' * 6_000}</d>"})
    (path := tmp_path / "a.zip").write_bytes(zip_file({"a.docx": word, "b.docx": word}))
    first, second = outcomes(path)
    assert (first, "all that is packed with it" in second) == ("It fell.", True)


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_json_lines_end_as_they_were_saved(tmp_path, ending):
    path = tmp_path / "a.jsonl"
    path.write_bytes(f'{{"text": "Café shut."}}{ending}{{"text": "It rose."}}{ending}'.encode())
    assert [document.text for document in read_each(path)] == ["Café shut.", "It rose."]


def test_a_bitmap_with_no_signature_is_refused(tmp_path):
    path = tmp_path / "a.tga"
    path.write_bytes(b"\0\0\2" + bytes(9) + b"(\0(\0\x18\0" + b"\xff" * 4800)
    (error,) = read_each(path)
    assert "not text" in str(error)
