"""The shipped bundles, through the public interface."""

import datetime
import re
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import timeloom
from timeloom.core.corpora.samples import samples

STORY = (
    'The dam burst on Sunday and towns flooded. "We didn\'t sleep," a baker said yesterday.\n\n'
    "Engineers will open a new bridge on Friday, after the army clears the wreckage from the river."
)


def test_every_public_name_exists():
    assert all(callable(getattr(timeloom, name)) for name in timeloom.__all__)
    assert set(timeloom.__all__) <= set(dir(timeloom))


def test_a_story_gets_events_dates_relations_and_a_tree(news):
    data = news(STORY, date=datetime.date(2024, 5, 14)).to_dict()
    found = {mention["text"]: mention for mention in data["mentions"]}
    assert (found["said"]["type"], found["open"]["tense"]) == ("REPORTING", "FUTURE")
    assert [found[day]["value"] for day in ("Sunday", "Friday")] == ["2024-05-12", "2024-05-17"]
    links = {(link["source"], link["target"]): link for link in data["relations"]}
    assert links[found["said"]["id"], found["open"]["id"]]["label"] == "BEFORE"
    for link in links.values():
        assert link["scores"][link["baseline"]] == max(link["scores"].values())
    assert sorted(edge["child"] for edge in data["tree"]) == sorted(
        m["id"] for m in data["mentions"]
    )
    assert timeloom.Document.from_dict(data).to_dict() == data


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n\n".join(textwrap.fill(part, 40) for part in text.split("\n\n")),
        lambda text: re.sub('"(.*)"', "\u201c\\1\u201d", text).replace("'", "\u2019"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: "\ufeff" + text,
        lambda text: "\u2022 " + text.replace("\n\n", "\n\u2022 "),
    ],
)
def test_how_a_text_is_typed_changes_nothing(news, retype):
    clean, other = news(STORY, "2024-05-14"), news(retype(STORY), "2024-05-14")
    assert [(m.text.split(), m.value) for m in other.mentions] == [
        (m.text.split(), m.value) for m in clean.mentions
    ]
    assert other.relations == clean.relations


def test_offsets_count_code_points(news):
    events = news("\U0001f389\U0001f389 We launched yesterday.").events
    assert [(event.start, event.end) for event in events] == [(6, 14)]


@pytest.mark.parametrize(
    ("text", "note"), [("", "empty"), (" \n", "empty"), ("A red hat.", "No events")]
)
def test_nothing_to_find_is_said_plainly(news, text, note):
    document = news(text)
    assert (document.events, document.relations, document.tree) == ((), (), ())
    assert note in " ".join(document.notes)


def test_another_language_gets_a_warning(news):
    document = news(
        "Der Damm ist am Sonntag gebrochen, und die Stadt wurde von der Flut zerst\u00f6rt."
    )
    assert any("English" in note for note in document.notes)


def test_bad_arguments_name_the_cause(news):
    with pytest.raises(timeloom.TimeloomError, match="YYYY-MM-DD"):
        news(STORY, date="May 14")
    with pytest.raises(timeloom.TimeloomError, match="not bytes"):
        news(b"text")


def test_a_clinical_note_gets_types_negation_and_a_derived_tree():
    document = timeloom.load("clinical")(
        "A 54-year-old man presented with chest pain. He denied fever. "
        "An electrocardiogram was performed, and he was treated with aspirin."
    )
    found = {event.text: event for event in document.events}
    assert (found["fever"].type, found["fever"].polarity) == ("PROBLEM", "NEG")
    assert (found["electrocardiogram"].type, found["aspirin"].type) == ("TEST", "TREATMENT")
    assert {link.label for link in document.relations} <= {"BEFORE", "AFTER", "OVERLAP"}
    assert all(edge.extra["derived"] for edge in document.tree)


@pytest.mark.parametrize("arguments", [["--help"], ["convert", "-", "--format", "timeml"]])
def test_light_commands_import_no_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "timeloom", *arguments]
    result = subprocess.run(command, input="It rained.", capture_output=True, text=True, check=True)
    assert "timeloom.core.document" in result.stderr
    assert not re.search(r"\| +(torch|transformers|streamlit)$", result.stderr, re.MULTILINE)


def test_the_default_constraints_are_met_on_the_first_sample(news):
    inference = news(samples()[0].document).to_dict()["inference"]
    assert inference["converged"]
    assert {constraint["status"] for constraint in inference["constraints"]} == {"met"}


def test_a_long_text_keeps_no_short_one_waiting(news, monkeypatch):
    alone = news(STORY).to_dict()
    engine = news._scorer.load().engine
    encode, begun, finish = engine.encode, threading.Event(), threading.Event()

    def held_up(windows):
        if not begun.is_set():
            begun.set()
            assert finish.wait(120)
        return encode(windows)

    monkeypatch.setattr(engine, "encode", held_up)
    with ThreadPoolExecutor(2) as threads:
        long = threads.submit(news, STORY + " " * 30_000)
        assert begun.wait(120)
        try:
            assert threads.submit(news, STORY).result(60).to_dict() == alone
        finally:
            finish.set()
        assert long.result().to_dict()["relations"] == alone["relations"]
