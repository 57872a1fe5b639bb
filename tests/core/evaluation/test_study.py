import csv
import io
import sqlite3
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from tests.core.evaluation.annotated import annotated, mention
from timeloom.core.charts import errors as charts
from timeloom.core.charts.svg import svg_file
from timeloom.core.corpora.corpus import Corpus
from timeloom.core.document import Kind
from timeloom.core.errors import TimeloomError
from timeloom.core.evaluation import reports
from timeloom.core.evaluation.case_finding import categories, find_cases, topics
from timeloom.core.evaluation.cases import CaseOutcome, Topic
from timeloom.core.evaluation.predictions import Prediction, SystemOutput
from timeloom.core.evaluation.scorecard import Scorecard, SystemScores
from timeloom.core.evaluation.slices import TAG, CaseFilter, Slicer
from timeloom.core.evaluation.tables import Table
from timeloom.core.evaluation.tags import TagStore
from timeloom.core.relations.algebra import NEWS

LINKS = "burst {} flooded, burst {} arrived, flooded {} arrived, said {} failed"
TREE = "burst OVERLAP Sunday, flooded {}, failed BEFORE said"
GOLD = annotated(LINKS.format("BEFORE", "BEFORE", "VAGUE", "AFTER"), TREE.format("AFTER burst"))
FIRST = annotated(LINKS.format("BEFORE", "VAGUE", "VAGUE", "VAGUE"), TREE.format("AFTER burst"))
SECOND = annotated(LINKS.format("BEFORE", "BEFORE", "BEFORE", "BEFORE"), TREE.format("BEFORE DCT"))


def results(gold=GOLD, systems=(FIRST, SECOND), **corpus):
    labelled = Corpus("notes", "dev", (gold,), NEWS, **corpus)
    causes = {("burst", "arrived"): "Consistency"}
    return [
        SystemScores(
            labelled, SystemOutput(name, NEWS, [Prediction(found, causes=causes)]), NEWS, False
        )
        for name, found in zip(("one", "two"), systems, strict=True)
    ]


def words(cases):
    return [" ".join(item.text for item in case.subjects) for case in cases]


def test_groups_agree_with_the_significance_test():
    cases = find_cases(*results(), Topic.PAIRS)
    assert dict(zip(words(cases), (case.outcome for case in cases), strict=True)) == {
        "burst flooded": CaseOutcome.RIGHT,
        "burst arrived": CaseOutcome.FIXED,
        "flooded arrived": CaseOutcome.BROKEN,
        "said failed": CaseOutcome.STILL_WRONG,
    }
    assert Scorecard(results()).to_dict()["relations"]["mcnemar"] == {
        "fixed": 1,
        "broken": 1,
        "p": 1,
    }
    assert cases[1].facets["Constraint"] == "Consistency"
    assert [GOLD.text[start:end] for start, end in cases[1].passages()] == [
        "The dam burst on Sunday and towns flooded. Crews arrived later."
    ]


def test_each_view_shows_what_the_others_leave():
    slicer = Slicer(find_cases(*results(), Topic.PAIRS), {})
    chosen = CaseFilter().with_cell(1, ("AFTER", "BEFORE"))
    assert slicer.matrix(chosen, 0) == {("AFTER", "VAGUE"): 1}
    assert slicer.matrix(chosen, 1).total() == 4
    near = CaseFilter().with_slice("Sentence distance", "1 sentence apart")
    assert words(slicer.select(near)) == ["burst arrived", "flooded arrived"]
    assert words(slicer.select(replace(near, outcome=CaseOutcome.BROKEN))) == ["flooded arrived"]
    assert len(slicer.slices(near, "Sentence distance")) == 2


def test_missed_and_spurious_events_are_cases():
    found = annotated(events="burst flooded arrived said pumps")
    cases = find_cases(*results(systems=(found, GOLD)), Topic.EVENTS)
    fixed = [case for case in cases if case.outcome is CaseOutcome.FIXED]
    assert words(fixed) == ["pumps", "failed"]
    assert [case.facets["Kind of error"] for case in fixed] == ["Spurious", "Missed"]


def test_a_time_with_another_value_is_an_error():
    found = annotated(mentions=[mention("Sunday", Kind.TIME, value="2024-05-19")])
    (case,) = find_cases(*results(systems=(GOLD, found)), Topic.TIMES)
    assert (case.outcome, case.second.wording) == (CaseOutcome.BROKEN, "DATE 2024-05-19")


def test_tree_errors_name_both_parents():
    first, second = results()
    cases = find_cases(first, second, Topic.TREE)
    (broken,) = (case for case in cases if case.outcome is CaseOutcome.BROKEN)
    assert (broken.gold.wording, broken.second.wording) == ("AFTER “burst”", "BEFORE DCT")
    assert broken.facets["Kind of error"] == "Other parent"
    assert categories(first, Topic.TREE, cases) == ["DCT", "time", "event"]


def test_a_partly_reviewed_document_makes_no_event_spurious():
    gold = annotated(
        "burst BEFORE flooded", events="burst flooded", extra={"mentions_complete": False}
    )
    both = results(gold)
    assert Scorecard(both).row("events.span") is None
    assert words(find_cases(*both, Topic.EVENTS)) == ["burst", "flooded"]


def test_a_parser_is_not_marked_down_for_pairs():
    parser = replace(FIRST, relations=())
    row = Scorecard(results(systems=(parser, SECOND))).row("relations")
    assert row.scores[0] is None and row.difference is None
    assert Topic.PAIRS not in topics(*results(systems=(parser, parser)))


def test_scores_on_model_labels_never_read_accuracy():
    card = Scorecard(results(model_labelled=True))
    said = reports.score_text(card) + reports.score_table(card).to_csv({}) + str(card.to_dict())
    assert "agreement" in said and "accuracy" not in said.lower()


def test_exports_keep_text_as_text_and_carry_their_settings():
    settings = {"Set": "50% of <a> & b\n\x00"}
    table = Table("T_1", ["name", "n"], [["=1+1", 2], ["[x] \\input{y} #", 3]])
    rows = list(csv.reader(io.StringIO(table.to_csv({"Set": "dev", "A": "θ 0.05"}))))
    assert rows[1:] == [["'=1+1", "2", "Set: dev; A: θ 0.05"], ["[x] \\input{y} #", "3", ""]]
    latex = table.to_latex(settings)
    assert r"{[}x] \textbackslash{}input\{y\} \# & 3 \\" in latex and r"50\% of" in latex
    name = "\x00\ud800" + "😀" * 40 + '"><script>alert(1)</script>'
    slicer = Slicer(find_cases(*results(), Topic.PAIRS), {})
    for chart in (
        charts.matrix_chart(
            name, "Gold", [name, "constructor", "VAGUE"], slicer.matrix(CaseFilter(), 0)
        ),
        charts.slice_chart(name, {name: slicer.outcomes(CaseFilter())}, False),
        charts.interval_chart(name, [name, "two"], reports.headlines(Scorecard(results()))),
    ):
        root = ElementTree.fromstring(svg_file(chart.spec, chart.title, settings))
        assert set(chart.picks) <= {part.get("aria-label") for part in root.iter()}
        assert not root.findall(".//{*}script")
        assert "Set: 50% of <a> & b" in "".join(root.itertext())


def test_tags_persist_and_make_slices(tmp_path):
    path = tmp_path / "tags.sqlite"
    cases = find_cases(*results(), Topic.PAIRS)
    TagStore(path).change(cases[3].address, add=[" reported   speech ", "'); DROP TABLE tags; --"])
    TagStore(path).change(cases[3].address, add=["tense"], remove=["'); DROP TABLE tags; --"])
    others = find_cases(*results(systems=(GOLD, FIRST)), Topic.PAIRS)
    slicer = Slicer(others, TagStore(path).tags())
    assert words(slicer.select(CaseFilter(slices={TAG: "reported speech"}))) == ["said failed"]
    assert set(slicer.slices(CaseFilter(), TAG)) == {"reported speech", "tense", "Untagged"}
    assert b"failed" not in path.read_bytes()


VERSION_1 = """
CREATE TABLE tags (
    text TEXT NOT NULL, item TEXT NOT NULL, category TEXT NOT NULL,
    PRIMARY KEY (text, item, category)
);
INSERT INTO tags VALUES (
    'd07a2fd1151d59dc936429e688d8b6ed0832e09b81d7d54f5089f069ebf22e27', 'pairs 8:13 34:41', 'cause'
);
PRAGMA user_version = 1;
"""


def test_version_1_of_the_tag_store_still_reads_and_a_later_one_is_refused(tmp_path):
    store = sqlite3.connect(path := tmp_path / "tags.sqlite")
    store.executescript(VERSION_1)
    assert TagStore(path).tags() == {find_cases(*results(), Topic.PAIRS)[0].address: ("cause",)}
    store.executescript("PRAGMA user_version = 2")
    store.close()
    with pytest.raises(TimeloomError, match="version 2"):
        TagStore(path).tags()


def test_a_damaged_tag_store_is_reported_and_left_alone(tmp_path):
    (path := tmp_path / "tags.sqlite").write_text("not a database, but somebody's notes")
    with pytest.raises(TimeloomError, match=r"tags\.sqlite"):
        TagStore(path).change(("text", "item"), add=["cause"])
    assert path.read_text() == "not a database, but somebody's notes"
