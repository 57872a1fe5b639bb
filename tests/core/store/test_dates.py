from dataclasses import replace

import pytest

from tests.core.annotation.drafts import after, blank, dated, link, mark
from tests.core.store.test_project import Tab
from timeloom.core.annotation.draft import Draft, RefusedError
from timeloom.core.annotation.edits import Describe, Judge
from timeloom.core.annotation.facts import Facts
from timeloom.core.annotation.store.export import export_documents
from timeloom.core.annotation.store.journal import HistoryStep
from timeloom.core.annotation.store.project import Project
from timeloom.core.annotation.suggestions import import_draft, suggest_again
from timeloom.core.constraints.settings import Settings
from timeloom.core.corpora.load import load_corpus
from timeloom.core.dating.event_date import DateBasis, EventDate, date_of, with_date
from timeloom.core.document import Document, Kind

UNDO = HistoryStep("undo")


def project_of(tmp_path, draft):
    project = Project(tmp_path / "p.sqlite", create=True)
    project.add([draft], "ana")
    return project


@pytest.fixture
def project(tmp_path):
    return project_of(tmp_path, dated())


def typing(name, text):
    return Describe("describe", name, value=text)


def values(project, annotator="ana"):
    mentions = project.draft(1, annotator).mentions.values()
    return [m.value if m.kind is Kind.TIME else (date_of(m) or EventDate()).value for m in mentions]


def gold_dates(project):
    return {event.id: date_of(event) for event in load_corpus(project.path).documents[0].events}


def test_gold_has_a_persons_dates_and_never_a_models(project, tmp_path):
    tab = Tab(project)
    tab.send(Judge("accept", mentions=("burst", "flooded", "fled", "arrived")))
    assert set(gold_dates(project).values()) == {None}
    assert values(project)[0] == "2024-05-12"  # still suggested
    tab.send(Judge("accept", dates=(("burst", "2024-05-12"),)))
    tab.send(Judge("reject", dates=(("flooded", "2024-05"),)))
    expected = {
        "burst": EventDate("2024-05-12", None, DateBasis.PERSON, confidence=1.0),
        "flooded": EventDate(basis=DateBasis.PERSON),
        "fled": None,
        "arrived": None,
    }
    assert gold_dates(project) == expected
    exported = Document.from_dict(next(export_documents(project)).to_dict())
    again = project_of(tmp_path / "again", import_draft(exported))
    assert gold_dates(again) == expected
    assert values(again) == values(project)
    tab.send(Judge("withdraw", dates=(("flooded", None),)))
    assert (gold_dates(project)["flooded"], values(project)[2]) == (None, "2024-05")


def test_a_files_dates_are_gold_unless_it_is_added_unreviewed():
    document = dated().suggestions
    burst = replace(document.mentions[0], confidence=None, provenance=None)
    date = EventDate("2024", basis=DateBasis.INFERRED)
    gold = Document(document.text, mentions=(with_date(burst, date),))
    accept = Judge("accept", mentions=("burst",))
    assert date_of(next(after(import_draft(gold), accept).accepted())) == date
    assert date_of(next(after(import_draft(gold, unreviewed=True), accept).accepted())) is None


def test_a_date_that_changed_after_it_was_shown_is_not_accepted(project):
    assert "just changed" in Tab(project).send(Judge("accept", dates=(("burst", "2023"),))).refusal


def test_a_new_run_of_the_model_dates_accepted_events_again():
    def predict(document, keep):
        later = EventDate("2025", None, DateBasis.INFERRED, None, 0.8)
        mentions = tuple(with_date(event, later) for event in document.events)
        return import_draft(replace(document, mentions=mentions), unreviewed=True).suggestions

    draft = after(dated(), Judge("accept", mentions=("burst",)), typing("fled", "1999"))
    renewed = Draft(suggest_again(draft, predict), decisions=draft.decisions)
    assert [date_of(event).value for event in renewed.mentions.values()] == ["2025", "1999"]


def test_the_documents_date_moves_all_that_was_not_typed(project):
    tab = Tab(project)
    tab.send(Judge("accept", mentions=("Sunday",), dates=(("burst", "2024-05-12"),)))
    tab.send(typing("fled", "12 May 2024"))
    project.set_date(1, "2024-05-14", "2024-06-04")
    assert values(project) == ["2024-06-02", "2024-06-02", "2024-06", "2024-05-12", "2024-06-04"]
    assert values(project, "ben") == ["2024-06-02", "2024-06-02", "2024-06", None, "2024-06-04"]
    project.set_date(1, "2024-06-04", None)
    assert values(project, "ben")[0] is values(project)[0] is None
    project.set_date(1, None, "2024-05-14")
    assert values(project)[:2] == ["2024-05-12", "2024-05-12"]


def test_a_typed_time_stays_even_if_it_was_typed_as_suggested(project):
    Tab(project).send(typing("Sunday", "12 May 2024"))
    project.set_date(1, "2024-05-14", "2024-06-04")
    assert values(project)[:2] == ["2024-05-12", "2024-05-12"]
    Tab(project, "later").send(typing("Sunday", ""))
    assert values(project)[:2] == ["2024-06-02", "2024-06-02"]


def test_undo_brings_back_no_value_from_an_earlier_date(project):
    tab = Tab(project)
    tab.send(Judge("accept", mentions=("Sunday",)))
    tab.send(Judge("reject", mentions=("Sunday",)))
    assert values(project)[0] is None
    project.set_date(1, "2024-05-14", "2024-06-04")
    for _ in range(2):
        tab.send(UNDO)
        assert values(project)[:2] == ["2024-06-02", "2024-06-02"]


def test_times_that_hang_on_a_corrected_one_follow_it_and_its_undoing(tmp_path):
    text = "She left on 3 May 2021. Two days later she wrote."
    marks = [mark(words, Kind.TIME, text=text) for words in ("3 May 2021", "Two days later")]
    project = project_of(tmp_path, import_draft(Document(text)))
    tab = Tab(project)
    for edit in (*marks, mark("wrote", text=text), Describe("describe", "e1", source="t2")):
        tab.send(edit)
    assert values(project) == ["2021-05-03", "2021-05-05", "2021-05-05"]
    assert "2 dates" in tab.send(typing("t1", "30 May 2021")).remark
    assert values(project) == ["2021-05-30", "2021-06-01", "2021-06-01"]
    tab.send(UNDO)
    assert values(project) == ["2021-05-03", "2021-05-05", "2021-05-05"]


@pytest.mark.parametrize(("value", "then"), [("2024-05-12", "2024-06-02"), ("1999", "1999")])
def test_a_value_from_a_file_moves_only_if_it_was_read_from_the_words(tmp_path, value, then):
    document = dated().suggestions
    sunday = replace(document.by_id["Sunday"], value=value, confidence=None, provenance=None)
    gold = Document(document.text, date="2024-05-14", mentions=(sunday,))
    project = project_of(tmp_path, import_draft(gold))
    project.set_date(1, "2024-05-14", "2024-06-04")
    assert values(project) == [then]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("3 May 2024", "2024-05-03"),
        ("May 3rd, 2024 9:30 pm", "2024-05-03T21:30"),
        ("03-May-2024", "2024-05-03"),
        ("25/12/2024", "2024-12-25"),
        ("sept. 2024", "2024-09"),
        ("Summer 2024", "2024-SU"),
        ("431 BC", "BC0431"),
        ("1931-1934", "1931..1934"),
        ("from 3 May 2024 to June 2024", "2024-05-03..2024-06"),
        ("since 2014", "2014.."),
        ("2014..", "2014.."),
        ("No date", None),
    ],
)
def test_an_events_date_is_read_as_typed(typed, value):
    assert after(dated(), typing("burst", typed)).mentions["burst"].value == value


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04/2024", "ambiguous"),
        ("Mya 2024", "not a date"),
        ("31 April 2024", "not a date"),
        ("3 May", "not a date"),
        ("3 days", "not a date"),
        ("1934 to 1931", "ends before"),
    ],
)
def test_what_is_no_one_date_is_refused(typed, cause):
    with pytest.raises(RefusedError, match=cause):
        after(dated(), typing("burst", typed))


def test_a_range_orders_only_what_lies_outside_it():
    draft = after(blank(), mark("burst"), mark("fled"), typing("e1", "1931 to 1934"))
    assert Facts(after(draft, typing("e2", "1935"))).label("e1", "e2") == "BEFORE"
    assert Facts(after(draft, typing("e2", "1933"))).label("e1", "e2") is None
    going_on = after(draft, typing("e1", "since 1931"), link("e1 INCLUDES DCT"))
    assert not Facts(going_on).clashes


@pytest.mark.parametrize(
    ("reference", "years"),
    [("news", ["2024", "2024", "2020"]), ("history", ["1931", "1932", "1932"])],
)
def test_times_are_marked_and_counted_again_under_the_reference_setting(tmp_path, reference, years):
    text = "The mill opened on 3 March 1931. It burned on 4 May."
    project = project_of(tmp_path, import_draft(Document(text, date="2024-05-14")))
    tab, settings = Tab(project), Settings(reference=reference)
    for words in ("3 March 1931", "4 May"):
        tab.send(mark(words, Kind.TIME, text=text), settings)
    found = [values(project)[1]]
    tab.send(typing("t1", "1932-03-03"), settings)
    found.append(values(project)[1])
    project.set_date(1, "2024-05-14", "2020-05-14", settings)
    assert [*found, values(project)[1]] == [f"{year}-05-04" for year in years]


def test_a_marked_time_is_read_from_the_cleaned_text(tmp_path):
    text = "The mill opened on 3 **March** 1931."
    project = project_of(tmp_path, import_draft(Document(text)))
    Tab(project).send(mark("3 **March** 1931", Kind.TIME, text=text))
    assert values(project) == ["1931-03-03"]
