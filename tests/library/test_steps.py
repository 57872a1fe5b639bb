"""Scoring and decoding apart, tables, notebooks, files and evaluation, from Python."""

import datetime
import itertools
import json
import pickle

import pandas as pd
import pytest
from lxml import html

import timeloom

STORY = "The <b>mill</b> burned on Friday. Police said that a boy fled, and arrested him on Monday."
TABLES = ("timeline", "events", "times", "relations", "tree")


@pytest.fixture(scope="module")
def scores(news):
    return news.score(STORY, "2024-05-14")


@pytest.fixture(scope="module")
def story(news, scores):
    return news.decode(scores)


def test_decoding_runs_no_model(news, scores, story, monkeypatch):
    assert story == news(STORY, "2024-05-14")
    fresh = pickle.loads(pickle.dumps(news))
    monkeypatch.delattr(fresh, "_scorer")
    assert fresh.decode(pickle.loads(pickle.dumps(scores))) == story
    vague = (timeloom.Constraint("*", "*", "VAGUE", 1.0) for _ in range(1))
    found = fresh.decode(scores, constraints=vague, theta=0, consistent=False)
    events = {event.id for event in found.events}
    assert {r.label for r in found.relations if {r.source, r.target} <= events} == {"VAGUE"}


@pytest.mark.parametrize(
    "date", ["14 May 2024", "May 14, 2024", "2024/05/14", datetime.date(2024, 5, 14)]
)
def test_a_date_is_read_as_people_write_it(news, date):
    assert news("", date).date == "2024-05-14"


def test_a_call_and_a_pipe_take_the_options_of_decode(news, scores, story):
    loose = news.decode(scores, theta=0.5)
    assert news(STORY, "2024-05-14", theta=0.5) == loose != story
    assert list(news.pipe([STORY], "2024-05-14", theta=0.5)) == [loose]


def test_pipe_is_lazy(news, story):
    assert next(news.pipe(itertools.repeat(STORY), "2024-05-14", batch_size=2)) == story


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda news, scores: news.decode(STORY), "result of score"),
        (lambda news, scores: news.decode(scores, tehta=0.1), "Unknown option 'tehta'"),
        (lambda news, scores: news.decode(scores, constraints=["VAGUE"]), "Constraint"),
        (lambda news, scores: news.decode(scores).to_pandas("links"), "Unknown table 'links'"),
        (lambda news, scores: news(STORY, tehta=0.1), "Unknown option 'tehta'"),
        (lambda news, scores: news.pipe([STORY], theta=2), "theta"),
        (lambda news, scores: timeloom.load("clinical").decode(scores), "other labels"),
        (lambda news, scores: timeloom.Constraint("STATE", "VAGUE", 0.4), "two types and a label"),
        (lambda news, scores: timeloom.Document(None), "not NoneType"),
        (lambda news, scores: news.pipe(pd.DataFrame({"text": [STORY]})), "not DataFrame"),
        (lambda news, scores: news.pipe(STORY), "not str"),
        (lambda news, scores: news.pipe([STORY], batch_size=0), "batch_size"),
        (lambda news, scores: news(STORY, "03/04/2024"), "ambiguous"),
        (lambda news, scores: news(STORY, 2024), "does not name one day"),
        (lambda news, scores: timeloom.load(None), "not NoneType"),
        (lambda news, scores: timeloom.read("no-such-file.txt"), "no-such-file.txt"),
        (lambda news, scores: timeloom.write(STORY, "folder"), "not str"),
        (lambda news, scores: timeloom.write([], "folder", format="xls"), "xls"),
        (lambda news, scores: timeloom.evaluate("news"), "result of load"),
        (lambda news, scores: timeloom.evaluate(news, mentions="mine"), "'mine'"),
        (lambda news, scores: timeloom.evaluate(news, [scores.document], "dev"), "no splits"),
    ],
)
def test_bad_arguments_name_the_cause(news, scores, call, cause):
    with pytest.raises(timeloom.TimeloomError, match=cause):
        call(news, scores)


@pytest.mark.parametrize("table", TABLES)
def test_a_table_survives_parquet_and_keeps_its_types_when_empty(story, table, tmp_path):
    frame = story.to_pandas(table)
    assert len(frame) == len(getattr(story, "events" if table == "timeline" else table)) > 0
    frame.to_parquet(tmp_path / "table.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "table.parquet"), frame)
    assert timeloom.Document("").to_pandas(table).dtypes.equals(frame.dtypes)


def test_the_tables_say_what_the_document_does(story):
    times = story.to_pandas("times")
    assert dict(zip(times.text, times.value, strict=True))["Friday"] == "2024-05-10"
    row, link = story.to_pandas("relations").iloc[0], story.relations[0]
    assert (row.source_text, row.label) == (story.by_id[link.source].text, link.label)
    assert row.p_BEFORE == link.scores["BEFORE"]
    assert story.to_pandas().set_index("text").date["burned"] == "2024-05-10"


def test_a_document_is_one_line_in_a_terminal_and_a_picture_in_a_notebook(story):
    assert "\n" not in repr(timeloom.Document("A\nB " * 1000))
    assert repr(story).startswith("<Document 'document', 2024-05-14: ") and len(repr(story)) < 150
    cell = html.fromstring(story._repr_html_())
    assert "burned" in cell.find(".//svg").text_content()
    assert "<b>mill" not in story._repr_html_() and cell.find(".//script") is None
    assert "0 events" in timeloom.Document(STORY)._repr_html_()


def test_documents_go_to_files_and_back(story, tmp_path):
    paths = timeloom.write([story, story], tmp_path / "json")
    assert [path.name for path in paths] == ["document.json", "document-2.json"]
    assert [item.to_dict() for item in timeloom.read(tmp_path / "json")] == [story.to_dict()] * 2
    with pytest.warns(UserWarning, match="brat"):
        timeloom.write(story, str(tmp_path / "brat"), format="brat")
    (again,) = timeloom.read(tmp_path / "brat")
    assert [item.text for item in again.mentions] == [item.text for item in story.mentions]
    (tmp_path / "plain.txt").write_text(STORY)
    assert timeloom.read(tmp_path / "plain.txt", date="14 May 2024")[0].date == "2024-05-14"


def test_evaluate_gives_the_commands_result(news, story, run_cli, tmp_path):
    (path,) = timeloom.write(story, tmp_path)
    result = timeloom.evaluate(news, path, theta=0.1)
    printed = run_cli("evaluate", "--corpus", path, "--theta", 0.1, "--json").out
    assert result.to_dict() == json.loads(printed)
    table = timeloom.evaluate(news, [story], mentions="predicted").to_pandas()
    assert set(table.mentions) == {"predicted"}
    assert table.set_index("measure").constrained["events.span"] == 1
    assert "From raw text" in str(result)
