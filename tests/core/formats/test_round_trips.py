import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from lxml import etree

from tests.core.formats.documents import MEMO, documents, edges, links, mention, round_trip, spans
from timeloom.core.document import Document, Kind, Mention, Relation
from timeloom.core.formats.read import read_documents
from timeloom.core.formats.registry import FORMATS, write_document
from timeloom.core.relations.algebra import TIMEML


@pytest.fixture(scope="module")
def schema(corpora):
    return etree.XMLSchema(etree.parse(corpora / "tempeval3" / "tml.xsd"))


def warnings(document, format_):
    return " ".join(write_document(document, format_).warnings)


@given(documents())
def test_json_keeps_everything(document):
    assert round_trip(document, "json") == document


@given(documents(TIMEML.labels))
def test_timeml_keeps_text_date_spans_and_links(document):
    back = round_trip(document, "timeml")
    assert (back.text, back.date, back.id) == (document.text, document.date, document.id)
    assert (spans(back), links(back)) == (spans(document), links(document))


@given(documents(TIMEML.labels))
def test_timeml_is_valid(schema, document):
    schema.assertValid(etree.fromstring(write_document(document, "timeml").files[".tml"]))


@given(documents(TIMEML.labels))
def test_brat_keeps_text_spans_links_and_tree(document):
    back = round_trip(document, "brat")
    assert (back.text, spans(back)) == (document.text, spans(document))
    assert (links(back), edges(back)) == (links(document), edges(document))


@given(documents(dated=False))
def test_i2b2_keeps_text_spans_and_links(document):
    back = round_trip(document, "i2b2")
    # i2b2 has its own spelling for a set's value.
    sets = [at for at in back.times if at.type == "SET" and at.value]
    assert not any(at.value.startswith(("P", "XXXX")) for at in sets)
    back, document = (
        replace(
            each,
            mentions=tuple(
                replace(at, value=None) if at.type == "SET" else at for at in each.mentions
            ),
        )
        for each in (back, document)
    )
    assert (back.text, spans(back), links(back)) == (
        document.text,
        spans(document),
        links(document),
    )


@given(documents())
def test_tdt_keeps_date_words_and_tree(document):
    back = round_trip(replace(document, relations=()), "tdt")
    assert (back.date, edges(back)) == (document.date, edges(document))
    words = [
        [(at.kind, "".join(at.text.split())) for at in each.mentions] for each in (back, document)
    ]
    assert words[0] == words[1]


def test_tdt_gives_plain_prose_back_exactly():
    back = round_trip(MEMO, "tdt")
    assert (back.text, [at.start for at in back.mentions]) == (MEMO.text, [8, 17, 34, 59])
    assert "spacing" not in warnings(MEMO, "tdt")


def test_tdt_derives_a_tree_where_there_is_none():
    bare = replace(MEMO, tree=())
    assert "derived" in warnings(bare, "tdt")
    assert len(round_trip(bare, "tdt").tree) == 4


def test_every_timeml_document_of_the_corpora_round_trips_and_validates(corpora, schema):
    found = list(read_documents(corpora / "tempeval3", warn=lambda _: None))
    assert (len(found), sum(len(document.relations) for document in found)) == (256, 11_096)
    for document in found:
        schema.assertValid(etree.fromstring(write_document(document, "timeml").files[".tml"]))
        back = round_trip(document, "timeml")
        assert (back.text, back.date, spans(back)) == (
            document.text,
            document.date,
            spans(document),
        )
        assert (back.relations, back.extra) == (document.relations, document.extra)


def test_every_brat_document_of_the_corpora_round_trips(corpora):
    def lines(annotation, starts):
        return sorted(line.split() for line in annotation.split("\n") if line.startswith(starts))

    found = list(read_documents(corpora / "maccrobat"))
    assert len(found) == 200
    for document in found:
        assert round_trip(document, "brat") == document
        written = write_document(document, "brat").files[".ann"].decode()
        original = (corpora / "maccrobat" / f"{document.id}.ann").read_text(encoding="utf-8")
        assert lines(written, tuple("TER#")) == lines(original, tuple("TER#"))


@pytest.mark.parametrize(
    ("format_", "lost"),
    [
        ("timeml", ["dependency tree", "label scores", "baseline labels"]),
        ("brat", ["document's date", "label scores", "renamed 4 mentions"]),
        ("i2b2", ["tense", "dependency tree", "no label VAGUE", "1 IS_INCLUDED link as OVERLAP"]),
        ("tdt", ["the relations", "time values", "polarity"]),
        ("csv", ["without the text"]),
    ],
)
def test_what_a_format_cannot_hold_is_reported(format_, lost):
    assert [phrase for phrase in lost if phrase not in warnings(MEMO, format_)] == []


def test_timeml_reports_overlaps_and_stays_valid(schema):
    more = (
        mention("e9", "dam burst", "STATE", tense="soon"),
        mention("t9", "towns", "", value="later"),
    )
    document = replace(
        MEMO,
        text=MEMO.text + "\f",
        date="2024-05-14T08:30:00+02:00",
        mentions=MEMO.mentions + more,
        relations=(*MEMO.relations, Relation("e2", "e3", "EQUAL")),
    )
    export = write_document(document, "timeml")
    schema.assertValid(etree.fromstring(export.files[".tml"]))
    said = " ".join(export.warnings)
    for phrase in ("overlap", "2 links", "'soon'", "'later'", "EQUAL", "time zone", "control"):
        assert phrase in said


def test_i2b2_lines_are_as_the_official_scorer_reads_them():
    record = write_document(MEMO, "i2b2").files[".xml"].decode()
    orders = {
        "EVENT": "id start end text modality polarity type",
        "TIMEX3": "id start end text type val mod",
        "TLINK": "id fromID fromText toID toText type",
    }
    tags = record.split("<TAGS>\n")[1].split("\n</TAGS>")[0].split("\n")
    assert len(tags) == 6
    for line in tags:
        tag = line[1:].split()[0]
        assert re.fullmatch(
            f"<{tag} " + "".join(f'{key}="[^"]*" ' for key in orders[tag].split()) + "/>", line
        )


def test_json_output_is_one_strict_line():
    document = Document("a\u2028b\ud800", extra={"weight": float("nan")})
    [line] = write_document(document, "json").files[".json"].decode().splitlines()
    assert (json.loads(line)["text"], json.loads(line)["weight"]) == ("a\u2028b\ufffd", None)


@pytest.mark.parametrize("format_", FORMATS)
def test_an_empty_document_is_written(format_):
    assert write_document(Document(""), format_).files


def test_brat_keeps_a_times_zone_and_modifier():
    extra = {"mod": "APPROX", "zone": "UTC+2"}
    time = Mention("T1", Kind.TIME, 0, 5, "17:00", "TIME", "2024-05-14T17:00", extra=extra)
    document = Document("17:00 (UTC+2)", "a", mentions=(time,))
    assert round_trip(document, "brat").times[0].extra == extra
    assert "'zone'" in write_document(document, "timeml").warnings[-1]
