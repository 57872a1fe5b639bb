from dataclasses import replace

import pytest

from timeloom.core.constraints.settings import Settings
from timeloom.core.corpora.corpus import Corpus, Layer, ScoredCorpus
from timeloom.core.corpora.genres import read_marked_texts
from timeloom.core.dating.event_date import EventDate, date_of
from timeloom.core.document import Kind, Mention, Relation
from timeloom.core.evaluation import reports
from timeloom.core.evaluation.case_finding import find_cases, topics
from timeloom.core.evaluation.cases import CaseOutcome, Topic
from timeloom.core.evaluation.labelled_sets import run_system
from timeloom.core.evaluation.predictions import Prediction, SystemOutput
from timeloom.core.evaluation.scorecard import Scorecard, SystemScores
from timeloom.core.evaluation.slices import CaseFilter, Slicer
from timeloom.core.metrics.dates import judge_date
from timeloom.core.relations.algebra import NEWS
from timeloom.core.scores import Scores

(GOLD,) = read_marked_texts(
    "=== mail-1 2021-06-09 news\nThe pier {{opened|1998}} in 1998. It {{burned|2021-06-08}} and "
    "{{sank|2021-06-08}}, police {{said|2021-06-09}}. It was often {{painted|-}}. Nobody "
    "{{died|not}}.",
    "mail.txt",
)
LAYERS = frozenset({Layer.EVENTS, Layer.DATES, Layer.ASSERTION})
# In the order of the rows. "sank" is missed.
ROWS = {
    "opened": "1998",
    "said": "2021-06",
    "burned": "2021-06-09",
    "painted": "1998",
    "died": None,
}


def scored(rows=ROWS, gold=GOLD, layers=LAYERS, name="ours", pairs_only=False):
    start = GOLD.text.index("1998")
    year = Mention("t1", Kind.TIME, start, start + 4, "1998", "DATE", "1998")
    events = [replace(e, id=e.text, extra={}) for e in GOLD.events if e.text in rows]
    shared = {"date_end": None, "date_basis": "stated", "date_source": "t1", "status": "asserted"}
    timeline = [{"id": key, "date": rows[key], "date_confidence": 0.75, **shared} for key in rows]
    extra = {} if pairs_only else {"timeline": timeline}
    found = replace(GOLD, mentions=(*events, year), extra=extra)
    system = SystemOutput(name, NEWS, [Prediction(found)], pairs_only)
    return SystemScores(Corpus("c", "all", (gold,), NEWS, layers=layers), system, NEWS, False)


def values(result):
    return {measure.key: score.value for measure, score in result.scores.items()}


@pytest.mark.parametrize(
    ("gold", "found", "outcome"),
    [
        (("1952-02",), ("1952-02-27T09:10",), "right"),
        (("1952-02",), ("1952-W08",), "vague"),
        (("1952-02",), (), "vague"),
        (("1952-02",), ("1952-03",), "wrong"),
        (("1952-02-27",), ("1952-02-27TMO",), "right"),
        (("1931", "1934"), ("1931-05", "1934"), "right"),
        (("1931", "1934"), ("1931",), "wrong"),
        (("1931",), ("1931", "1934"), "wrong"),
        (("BC0431",), ("0431",), "wrong"),
        (("2007-W14",), ("2007-04-05",), "right"),
        (("2007-W14",), ("2007-04",), "vague"),
        (("2007-W14",), ("2007-04-12",), "wrong"),
        ((), ("1952",), "wrong"),
        ((), (), "right"),
    ],
)
def test_a_date_is_judged(gold, found, outcome):
    assert judge_date(EventDate(*gold), EventDate(*found)) == outcome


def test_outcomes_groups_and_rules_are_counted():
    found = values(scored())
    assert [found[f"dates.{key}"] for key in ("right", "wrong", "vague", "missed")] == [0.25] * 4
    assert found["dates.off_day.right"] == pytest.approx(1 / 3)
    assert (found["dates.to_the_day.right"], found["dates.genre.mail.right"]) == (0, 0.25)
    assert found["dates.rules.document_date.right"] == 0.25
    assert found["dates.rules.nearest_date.right"] == 0.5
    assert (found["dates.undatable_dated"], found["assertion.negated"]) == (1, 0)
    assert found["dates.calibration"] == pytest.approx(0.5)
    assert not any(key.startswith(("times", "relations", "events.type")) for key in found)


def test_the_table_has_a_row_for_each_system_only_where_they_differ():
    same = reports.date_table(Scorecard([scored(), scored(name="other")]))
    assert same.rows[0] == ["All dated events", "4", *["25.0"] * 5, "75.0", "50.0", "50.0"]
    better = scored(ROWS | {"burned": "2021-06-08"}, name="other")
    assert "All dated events (other)" in reports.score_text(Scorecard([scored(), better]))


def test_date_errors_are_cases_with_the_words_that_dated_them():
    first, second = scored(), scored(ROWS | {"burned": "2021-06-08"})
    assert topics(first, second) == [Topic.DATES, Topic.EVENTS]
    cases = {case.subjects[0].text: case for case in find_cases(first, second, Topic.DATES)}
    faults = [case.facets["Kind of error"] for case in cases.values()]
    assert faults == ["No error", "Wrong", "Missed", "Vague", "Undatable, but dated", "Asserted"]
    assert cases["burned"].outcome is CaseOutcome.FIXED
    assert cases["opened"].first.parent.text == "1998"


def test_a_task_that_is_not_attempted_is_blank():
    first, second = scored(), scored(pairs_only=True, name="table")
    assert Scorecard([first, second]).row("dates.right").scores[1] is None
    cases = find_cases(first, second, Topic.DATES)
    assert {case.outcome for case in cases} == {CaseOutcome.RIGHT, CaseOutcome.STILL_WRONG}
    slices = Slicer(cases, {}).slices(CaseFilter(), "Document")
    table = reports.slice_table(first.corpus, "Document", slices, (True, False))
    assert table.rows[0][-2:] == ["16.7", ""]


def test_rows_are_scored_against_golds_order():
    links = [("e1", "e2", "BEFORE"), ("e4", "e2", "AFTER"), ("e2", "e3", "BEFORE")]
    gold = replace(GOLD, relations=tuple(Relation(*link) for link in links))
    found = values(scored(gold=gold, layers=frozenset({Layer.ORDER})))
    assert {key: value for key, value in found.items() if key.startswith("timeline.")} == {
        "timeline.rows_in_order": pytest.approx(1 / 3),
        "timeline.rows_in_order_of_found": 0.5,
        "timeline.rules.text_order": 1,
    }


def test_spans_are_scored_only_in_annotated_sentences():
    gold = replace(GOLD, extra={"mentions_complete": False, "annotated": [[0, 24]]})
    counts = Scorecard([scored(gold=gold)]).row("events.span").scores[0].counts
    assert (counts.correct, counts.predicted, counts.gold) == (1, 1, 1)


def test_golds_dates_do_not_reach_the_prediction():
    given = replace(GOLD, mentions=(replace(GOLD.events[0], value="1998"), *GOLD.events[1:]))
    corpus = Corpus("c", "all", (given,), NEWS)
    system, _ = run_system("ours", ScoredCorpus(corpus, [Scores(given)]), Settings())
    dates = [date_of(event) for event in system.predictions[0].document.events]
    assert not any(date and date.value for date in dates)
