import re

import numpy as np
import pytest

from timeloom.core.assertion import decide_assertions
from timeloom.core.document import DCT, Document, Kind, Mention
from timeloom.core.relations.algebra import MATRES
from timeloom.core.scores import NodeScores, PairScores, Scores
from timeloom.core.section_titles import drop_titles

SIGNS = {"asserted": "+", "negated": "-", "hypothetical": "?"}


def note(marked, type="PROBLEM", polarity="POS"):
    text, mentions = "", []
    for number, piece in enumerate(re.split(r"[\[\]]", marked)):
        if number % 2:
            span = len(text), len(text) + len(piece)
            guess = {"polarity": polarity, "confidence": 0.9}
            mentions.append(Mention(piece, Kind.EVENT, *span, piece, type, **guess))
        text += piece
    return Document(text, mentions=tuple(mentions))


def signs(document):
    return "".join(SIGNS[event.status] for event in decide_assertions(document).events)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Denies [itch], joint [pain], night [sweats] and [rash]. [Cough] is dry.", "----+"),
        ("No [CP]/[SOB], mild [edema].", "--+"),
        ("She had no [rash], and [itch] was severe.", "-+"),
        ("There was no sign of [ulcer] or [mass] but a small [hernia].", "--+"),
        ("No change in the [effusion].", "+"),
        ("It may cause [nausea]. Please report [rash] or [fever]. [HIV] negative.", "???-"),
        ("A man with no history developed [fever] and [rash].", "++"),
        ("[Sepsis] was ruled out.", "-"),
        ("Return if [fever], [pus] or [pain] develops. The [wound] is clean.", "???+"),
        ("Call us if you have:\n- [fever]\n- a [rash]\n\nYour [ulcer] is healing.", "??+"),
    ],
)
def test_the_scope_of_a_cue(marked, expected):
    assert signs(note(marked)) == expected


@pytest.mark.parametrize("marked", ["The [pain] did not improve.", "No rash, but a bad [cough]."])
def test_a_models_negation_needs_a_cue_that_applies(marked):
    assert signs(note(marked, polarity="NEG")) == "+"


def test_prose():
    text = "It was not [shown] until 1990. It was not [sold]. If it [fails], we will [sue]."
    assert signs(note(text, "OCCURRENCE")) == "+-??"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("We [wrote] twice and [received] no answer. No one is [hurt].", "+--"),
        ("No formal warning was [issued], and she [declined] to [comment].", "-+-"),
        ("There is no sign that the file was [copied], but we [reset] the keys.", "-+"),
        ("Had the pump [started], the cellar would have [drained].", "??"),
        ("The ferry was due to [sail], and a storm prevented the [crossing].", "?-"),
        ("Talks held in May [failed]. It [took] no more than a day.", "++"),
        ("The No 2 engine was [replaced].", "+"),
    ],
)
def test_what_did_not_happen_in_prose(marked, expected):
    assert signs(note(marked, "OCCURRENCE")) == expected


def test_a_relatives_illness_is_theirs():
    document = note(
        "Her aunt had [lupus]. Mother reports [fever]. His wife has noticed a [tremor].\n\n"
        "Family history:\n- [gout]\n\nExam:\nA [rash]."
    )
    events = decide_assertions(document).events
    assert [e.text for e in events if e.extra.get("experiencer") == "other"] == ["lupus", "gout"]


def test_titles_are_dropped_with_their_rows():
    document = note(
        "# Dam [bursts]\n\nDate of [admission]: 3 May\n[Colonoscopy]: normal\n\n[Plan]:\nWe [wait]."
    )
    pairs = PairScores(MATRES, (("bursts", "Plan"), ("bursts", "wait")), np.eye(4)[:2])
    tree = (
        NodeScores("Plan", (DCT,), np.ones((1, 1))),
        NodeScores("wait", (DCT, "Plan"), np.array([[0.2], [0.8]])),
    )
    scores = drop_titles(Scores(document, pairs, tree))
    assert [event.text for event in scores.document.events] == ["bursts", "Colonoscopy", "wait"]
    assert scores.pairs.pairs == (("bursts", "wait"),)
    assert scores.pairs.probabilities.tolist() == [[0, 1, 0, 0]]
    (node,) = scores.tree
    assert (node.parents, node.probabilities.tolist()) == ((DCT,), [[1.0]])


@pytest.mark.parametrize(
    ("table", "kept"),
    [
        ("| [Filed] | [Ruling] |\n|---|---|\n| 3 May | Case [dismissed] |", ["dismissed"]),
        ("[Shipped]\t[Delay]\n3 May\tBoat [sank]", ["sank"]),
        ("| 3 May | [Filed] |\n| 9 May | [Heard] |", ["Filed", "Heard"]),
        ("| Monday | [Filed] |\n| Friday | [Heard] |", ["Filed", "Heard"]),
        ("# References\n1. Mill [saved]. [Retrieved] 2021.\n# Later\n1. It [fell].", ["fell"]),
        ("She has [pain]. [PMH]: [asthma].", ["pain", "asthma"]),
    ],
)
def test_column_names_and_sources_are_not_events(table, kept):
    scores = drop_titles(Scores(note(table), None))
    assert [event.text for event in scores.document.events] == kept
