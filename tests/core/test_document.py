import json
from dataclasses import replace

import pytest

from timeloom import Document, TimeloomError
from timeloom.core.constraints.settings import Settings
from timeloom.core.decode import decode
from timeloom.core.document import Kind, Mention, Relation
from timeloom.core.formats.registry import write_document
from timeloom.core.relations.algebra import MATRES
from timeloom.core.scores import Scores

MEMO = {
    "format": "timeloom/1",
    "id": "memo",
    "date": "2024-05-14",
    "text": "The dam burst on Sunday and towns flooded.",
    "mentions": [
        {"id": "e1", "kind": "event", "start": 8, "end": 13, "text": "burst", "type": "OCCURRENCE"},
        {
            "id": "t1",
            "kind": "time",
            "start": 17,
            "end": 23,
            "text": "Sunday",
            "type": "DATE",
            "value": None,
        },
        {
            "id": "e2",
            "kind": "event",
            "start": 34,
            "end": 41,
            "text": "flooded",
            "type": "OCCURRENCE",
            "colour": [1],
        },
    ],
    "relations": [
        {
            "source": "e1",
            "target": "e2",
            "label": "BEFORE",
            "baseline": "VAGUE",
            "scores": {"BEFORE": 0.4, "VAGUE": 0.6},
        }
    ],
    "tree": [{"child": "t1", "parent": "ROOT", "label": "DEPENDS_ON"}],
    "source": {"desk": "north"},
}


def test_version_one_json_survives_with_its_unknown_keys():
    assert json.loads(json.dumps(Document.from_dict(MEMO).to_dict())) == MEMO


def test_only_the_text_is_required():
    assert Document.from_dict({"text": "Rain fell."}) == Document("Rain fell.")


def test_a_byte_order_mark_is_not_part_of_the_text():
    mention = {"id": "e1", "kind": "event", "start": 6, "end": 10, "text": "fell"}
    document = Document.from_dict({"text": "\ufeffRain fell.", "mentions": [mention]})
    assert (document.text, document.mentions[0].start) == ("Rain fell.", 5)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"text": None}, "has no 'text'"),
        ({"text": 3}, "'text' must be text"),
        ({"format": "timeloom/2"}, "timeloom/2"),
        ({"date": "03/05/2024"}, "YYYY-MM-DD"),
        ({"date": "2023-02-30"}, "does not exist"),
        ({"text": "x" * 1_000_001, "mentions": [], "relations": [], "tree": []}, "1,000,000"),
        ({"mentions": [MEMO["mentions"][0] | {"start": 7}]}, "' burst', not 'burst'"),
        ({"mentions": [MEMO["mentions"][0] | {"start": True}]}, "whole number"),
        ({"mentions": [MEMO["mentions"][0] | {"kind": "verb"}]}, "use event, time"),
        ({"mentions": [MEMO["mentions"][0]] * 2}, "used twice"),
        ({"tree": [{"child": "e9", "parent": "DCT", "label": "AFTER"}]}, "'e9'"),
    ],
)
def test_a_fault_is_named(change, cause):
    with pytest.raises(TimeloomError, match=cause):
        Document.from_dict(MEMO | change)


def test_negation_is_the_same_in_every_export():
    fever = Mention("e1", Kind.EVENT, 10, 15, "fever", "PROBLEM", polarity="POS", confidence=0.9)
    document = decode(
        Scores(Document("He denied fever.", mentions=(fever,))), None, Settings()
    ).document
    assert document.events[0].polarity == "NEG"
    assert b",negated," in write_document(document, "csv").files[".csv"]
    assert b'polarity="NEG"' in write_document(document, "i2b2").files[".xml"]


def test_a_matres_before_orders_only_the_starts_and_survives_json():
    events = [Mention(word, Kind.EVENT, n, n + 1, word, "") for n, word in enumerate("ab")]
    document = Document("ab", mentions=tuple(events), relations=(Relation("a", "b", "BEFORE"),))
    assert document.timeline.label("a", "b") == "BEFORE"
    assert "label_set" not in document.to_dict()
    copy = Document.from_dict(replace(document, label_set=MATRES).to_dict())
    assert copy.timeline.label("a", "b") == "STARTS_BEFORE"


def test_copies_share_their_sentences_until_the_text_changes():
    document = Document("It rained. It stopped.")
    assert replace(document, id="copy").sentences is document.sentences
    assert replace(document, text="It rained.").sentences == ((0, 10),)
