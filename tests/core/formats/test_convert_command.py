import csv
import io
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tests.core.formats.documents import MEMO, mention
from timeloom._cli import build
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.csv_writing import table_to_csv, unguard_cell
from timeloom.core.formats.output import Output


def convert(*arguments, stdin=None):
    return CliRunner().invoke(build("convert"), ["convert", *map(str, arguments)], input=stdin)


def lines(*documents):
    return "".join(json.dumps(document.to_dict()) + "\n" for document in documents)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_json_lines_in_input_order_and_a_bad_file_does_not_stop_the_rest(tmp_path):
    for name, content in {"b.txt": "B.", "bad.tml": "<TimeML>\n<TEXT>", "a.txt": "A."}.items():
        (tmp_path / name).write_text(content)
    result = convert(*(tmp_path / name for name in ("b.txt", "bad.tml", "a.txt")))
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["b", "a"]
    assert (result.exit_code, "bad.tml, line 2" in result.stderr) == (1, True)


def test_standard_input_as_text_or_json_lines():
    assert json.loads(convert("-", stdin="It fell.\n").stdout)["text"] == "It fell.\n"
    assert convert("-", stdin=lines(MEMO, MEMO)).stdout == lines(MEMO, MEMO)


@pytest.mark.parametrize("format_", ["json", "timeml", "brat", "i2b2", "tdt"])
def test_a_written_folder_reads_back_and_repeated_ids_do_not_collide(tmp_path, format_):
    given = lines(MEMO, MEMO, replace(MEMO, id="MEMO"), replace(MEMO, id="memo-2"))
    assert convert("-", "--format", format_, "--out", tmp_path, stdin=given).exit_code == 0
    texts = [json.loads(line)["text"] for line in convert(tmp_path).stdout.splitlines()]
    assert texts == [MEMO.text] * 4


def test_a_warning_is_given_once_and_counted(tmp_path):
    result = convert("-", "--format", "timeml", "--out", tmp_path, stdin=lines(MEMO, MEMO, MEMO))
    first, again, summary = result.stderr.splitlines()
    assert first.startswith("memo: Left out")
    assert again.startswith("Also in 2 more: Left out")
    assert summary.startswith("Wrote 3 documents")


def test_an_id_never_decides_a_path_outside_the_folder(tmp_path):
    ids = [
        "../up",
        f"{tmp_path}/abs",
        "..",
        ".hidden",
        "a\\b",
        "C:x",
        "nul",
        "a\0b",
        "é" * 400,
        "-rf",
    ]
    with Output("json", tmp_path / "out") as output:
        for key in ids:
            output.write(Document("Text.", key))
    assert names(tmp_path) == ["out"]
    written = names(tmp_path / "out")
    assert len(written) == len(ids)
    assert not [name for name in written if name.startswith((".", "-", "nul"))]


def test_an_input_is_never_replaced_and_earlier_output_is_not_input(tmp_path):
    (tmp_path / "memo.json").write_text(original := lines(MEMO) + "\n")
    for _ in range(2):
        convert(tmp_path, "--out", tmp_path / "out")
    assert names(tmp_path / "out") == ["memo.json"]
    convert(tmp_path / "memo.json", "--out", tmp_path)
    assert names(tmp_path) == ["memo-2.json", "memo.json", "out"]
    assert (tmp_path / "memo.json").read_text() == original


def test_a_second_run_finds_what_the_first_finished(tmp_path):
    Output("brat", tmp_path, warn=lambda _: None).write(MEMO)
    again = Output("brat", tmp_path)
    assert [again.done(again.reserve("memo")) for _ in range(2)] == [True, False]


@pytest.mark.parametrize("format_", ["timeml", "brat"])
def test_formats_that_cannot_share_standard_output_ask_for_a_folder(format_):
    result = convert("-", "--format", format_, stdin=lines(MEMO, MEMO))
    assert isinstance(result.exception, TimeloomError)
    assert ("--out" in str(result.exception), result.stdout) == (True, "")


def test_csv_has_one_header_and_no_formulas():
    odd = Document(
        "=SUM(A1) é", "@x", mentions=(mention("e1", "=SUM(A1) é", "STATE", "=SUM(A1) é"),)
    )
    rows = list(
        csv.DictReader(
            io.StringIO(convert("-", "--format", "csv", stdin=lines(odd, MEMO)).stdout[1:])
        )
    )
    assert [row["document"] for row in rows] == ["'@x", "memo", "memo", "memo"]
    assert rows[0]["text"] == "'=SUM(A1) é"


def test_the_guard_spares_numbers_and_comes_off_again():
    cells = ["+1", "-x", " =1", "\t1", "'=1", "'tis", "a=b"]
    _, row = csv.reader(io.StringIO(table_to_csv(["h"], [[*cells, -1.5, None]])))
    assert row == ["'+1", "'-x", "' =1", "'\t1", "''=1", "'tis", "a=b", "-1.5", ""]
    assert list(map(unguard_cell, row[:-2])) == cells


def test_convert_imports_no_torch_and_writes_utf8_in_any_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    code = "import sys; sys.modules['torch'] = None; from timeloom._cli import main; main()"
    command = [sys.executable, "-c", code, "convert", "-", "--format", "html"]
    given = lines(replace(MEMO, text=MEMO.text + " é")).encode()
    run = subprocess.run(command, input=given, capture_output=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, b"")
    assert "flooded" in run.stdout.decode()


def test_csv_on_standard_output_has_a_mark_for_excel_when_any_row_needs_one(tmp_path):
    odd = Document("Fêted.", "odd", mentions=(mention("e1", "Fêted", "STATE", "Fêted."),))
    printed = convert("-", "--format", "csv", stdin=lines(MEMO, odd, MEMO)).stdout
    assert (printed[0], printed.count("\ufeff"), len(printed.splitlines())) == ("\ufeff", 1, 8)
    for document in (MEMO, odd):
        convert("-", "--format", "csv", "--out", tmp_path, stdin=lines(document))
        printed = convert("-", "--format", "csv", stdin=lines(document)).stdout_bytes
        assert printed == (tmp_path / f"{document.id}.csv").read_bytes()


def test_each_different_file_that_is_replaced_is_kept(tmp_path):
    (tmp_path / "memo.txt").write_text("It fell.")
    for own in ("first", "second"):
        (tmp_path / "memo.json").write_text(own)
        assert "is kept as" in convert(tmp_path / "memo.txt", "--out", tmp_path).stderr
    assert "is kept as" not in convert(tmp_path / "memo.txt", "--out", tmp_path).stderr
    kept = {path.name: path.read_text() for path in (tmp_path / ".timeloom-replaced").iterdir()}
    assert kept == {"memo.json": "first", "memo.2.json": "second"}
    assert json.loads((tmp_path / "memo.json").read_text())["text"] == "It fell."


def test_a_file_is_not_replaced_if_it_cannot_be_kept(tmp_path):
    for name in ("memo.json", ".timeloom-replaced"):
        (tmp_path / name).write_text("mine")
    result = convert("-", "--out", tmp_path, stdin=lines(MEMO))
    assert "left as it is" in str(result.exception)
    assert (tmp_path / "memo.json").read_text() == "mine"


def test_all_that_a_command_prints_is_utf8(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    code = "import timeloom._cli as c; c.build = lambda _: lambda **_: print('\\u03b8'); c.main()"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert run.stdout.decode().strip() == "θ"
