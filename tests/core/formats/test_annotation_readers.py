from pathlib import Path

import pytest

from tests.core.formats.documents import round_trip
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.read import read_bytes, read_documents, read_uploads
from timeloom.core.formats.registry import write_document

I2B2 = Path(__file__).parents[2] / "fixtures" / "i2b2"
TIMEML = """<?xml version="1.0" encoding="UTF-8"?>
<TimeML><DOCID>mill</DOCID>
<DCT><TIMEX3 tid="t0" type="DATE" value="20240514">14 May</TIMEX3></DCT>
<TITLE>Mill <EVENT eid="e9" class="OCCURRENCE">shuts</EVENT></TITLE>
<TEXT>Ash &amp; Co <EVENT eid="e1" class="OCCURRENCE">closed</EVENT> <SIGNAL sid="s1">on</SIGNAL>
<!-- ok --><TIMEX3 tid="t1" type="DATE" value="2024-05-13" anchorTimeID="t0">Monday</TIMEX3>, it
<EVENT eid="e2" class="REPORTING">said</EVENT>.</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei2" tense="PAST" aspect="NONE" polarity="NEG" pos="VERB"/>
<MAKEINSTANCE eventID="e2" eiid="ei1" tense="PAST" aspect="NONE" pos="VERB"/>
<MAKEINSTANCE eventID="e2" eiid="ei7" tense="PAST" aspect="NONE" pos="VERB"/>
<TLINK lid="l1" relType="BEFORE" eventInstanceID="ei2" relatedToEventInstance="ei7"/>
<TLINK lid="l2" relType="AFTER" timeID="t0" relatedToEventInstance="ei1"/>
<SLINK lid="l3" relType="EVIDENTIAL" eventInstanceID="ei1" subordinatedEventInstance="ei2"/>
</TimeML>"""
NOTE = "No fever today.\nShe coughed\tand slept."
ANN = """R1\tBEFORE Arg1:T2 Arg2:E3\t
T1\tSymptom 3 8\tfever
E1\tSymptom:T1 Time:T4
T2\tSymptom 20 31\tcoughed\tand
E2\tSymptom:T2
T3\tActivity 16 19;32 37\tShe slept
E3\tActivity:T3
T4\tDate 9 14\ttoday
*\tOVERLAP E1 T4
*\tOVERLAP T4 E2
A1\tPOLARITY E1 NEG
M1\tSpeculation E2
N1\tReference T1 UMLS:C1\tfever
#1\tAnnotatorNotes E1\tmild
"""
TDT = """filename:mill:SNT_LIST
May 14 , 2024
The mill -LRB- Ash 's -RRB- closed on Monday .
`` It did n't pay , '' she said .
EDGE_LIST
0_0_3\tTimex\t-1_-1_-1\tDepend-on
1_8_8\tTimex\t0_0_3\tDepend-on
1_6_6\tEvent\t1_8_8\tincluded
2_8_8\tEvent\t0_0_3\tbefore
"""


def read(name, source):
    [document] = read_bytes(name, source.encode())
    return document


def brat(annotation=ANN, text=NOTE):
    [document] = read_uploads({"note.txt": text.encode(), "note.ann": annotation.encode()})
    return document


def triples(document):
    return [(link.source, link.label, link.target) for link in document.relations]


def test_timeml_offsets_instances_and_date():
    document = read("any.txt", TIMEML)
    assert (document.id, document.date) == ("mill", "2024-05-14")
    assert document.text == "Ash & Co closed on\nMonday, it\nsaid."
    assert [(at.id, at.start, at.polarity) for at in document.events] == [
        ("e1", 9, "NEG"),
        ("e2", 30, None),
    ]
    assert triples(document) == [("e1", "BEFORE", "e2"), ("DCT", "AFTER", "e2")]
    assert "outside TEXT" in document.notes[0]
    back = round_trip(round_trip(document, "json"), "timeml")
    assert (back.mentions, back.relations, back.extra) == (
        document.mentions,
        document.relations,
        document.extra,
    )


def test_timeml_that_contradicts_itself_is_read_with_a_note():
    loop = '<TLINK relType="BEFORE" timeID="t0" relatedToEventInstance="ei2"/></TimeML>'
    document = read("a.tml", TIMEML.replace("</TimeML>", loop))
    assert len(document.relations) == 3
    assert "inconsistent" in document.notes[-1]


def test_timeml_link_to_nothing_is_reported_with_its_line():
    document = read("a.tml", TIMEML.replace('Instance="ei7"', 'Instance="ei8"'))
    assert "line 11 names 'ei8'" in document.notes[-1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("closed</EVENT>", "closed", r"a\.tml, line 7: the XML is not well formed"),
        ('eid="e2"', 'eid="e1"', "line 7: the id 'e1' is reserved or used twice"),
        ('relType="BEFORE"', "", "line 11: TLINK has no relType"),
        ("<TimeML>", '<!DOCTYPE a [<!ENTITY b "c">]><TimeML>', "line 2: XML entities are not"),
    ],
)
def test_malformed_timeml(old, new, message):
    with pytest.raises(TimeloomError, match=message):
        read("a.tml", TIMEML.replace(old, new))


def test_an_external_definition_is_never_loaded(tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY word "private">')
    source = f'<!DOCTYPE TimeML SYSTEM "{tmp_path}/own.dtd"><TimeML><TEXT>&word;</TEXT></TimeML>'
    with pytest.raises(TimeloomError, match="entities are not expanded"):
        read("a.tml", source)


def test_brat_events_sets_and_discontinuous_spans():
    document = brat()
    assert [at.id for at in document.mentions] == ["E1", "T4", "E3", "E2"]
    assert (document.by_id["E1"].polarity, document.times[0].text) == ("NEG", "today")
    assert document.by_id["E3"].extra["fragments"] == [[16, 19], [32, 37]]
    assert set(triples(document)) == {
        ("E2", "BEFORE", "E3"),
        *(("E1", "OVERLAP", "E2"), ("E1", "OVERLAP", "T4"), ("E2", "OVERLAP", "T4")),
    }
    assert round_trip(round_trip(document, "json"), "brat") == document


def test_brat_overlap_from_elsewhere_is_written_as_arcs():
    annotation = write_document(next(read_documents(I2B2 / "dev")), "brat").files[".ann"]
    assert b"\tOVERLAP Arg1:" in annotation
    assert b"*\t" not in annotation


def test_brat_text_whose_line_ends_or_mark_moved_its_offsets():
    assert brat(text=NOTE.replace("\n", "\r\n")).text == NOTE
    assert brat("T1\tSymptom 4 9\tfever\n", "\ufeff" + NOTE).mentions[0].start == 3
    assert brat("T1\tSymptom 3 8\tfever\r\n", "\ufeff" + NOTE).mentions[0].start == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T9\tSymptom 4 9\tfever", "the text at 4 9 is 'ever ', not 'fever'"),
        ("T9\tSymptom 4 900\tfever", "4 900 is not a span"),
        ("T1\tSymptom 3 8\tfever", "the id 'T1' is used twice"),
        ("R9\tBEFORE Arg1:E1 Arg2:E7", "'E7' is not defined"),
        ("T9 Symptom 3 8 fever", ".* is not a brat line"),
    ],
)
def test_malformed_brat(line, message):
    with pytest.raises(TimeloomError, match=rf"note\.ann, line 15: {message}"):
        brat(ANN + line)


def test_brat_without_its_text():
    with pytest.raises(TimeloomError, match=r"note\.txt is missing"):
        read("note.ann", ANN)


def test_i2b2_bare_ampersands_and_merged_labels():
    [document] = read_documents(I2B2 / "train" / "11.xml")
    assert document.text.startswith("\nAdmission")
    assert (document.by_id["E1"].text, document.by_id["E2"].polarity) == ("fever & chills", "NEG")
    assert {("E1", "BEFORE", "E0"), ("E4", "AFTER", "E3"), ("E5", "OVERLAP", "E6")} < set(
        triples(document)
    )


def test_i2b2_records_round_trip_whole():
    found = list(read_documents(I2B2))
    assert len(found) == 6
    for document in found:
        assert round_trip(round_trip(document, "json"), "i2b2") == document
        assert write_document(document, "i2b2").warnings == ()


def test_i2b2_slips_are_mended_or_reported():
    source = (I2B2 / "dev" / "21.xml").read_text()
    clean = read("21.xml", source)
    start, end = clean.by_id["E0"].start, clean.by_id["E0"].end
    document = read(
        "21.xml",
        source.replace(f'start="{start}" end="{end}"', f'start="{start + 1}" end="{end + 1}"')
        .replace('fromID="E3"', 'fromID=""')
        .replace('type="BEFORE"', 'type="before"')
        .replace('text="fever"', 'text="rash"'),
    )
    assert document.by_id["E0"] == clean.by_id["E0"]
    assert ("E0", "BEFORE", "E2") in triples(document)
    assert [note.split(" ")[0] for note in document.notes] == ["Moved", "Left", "Left"]
    assert "'fever', not 'rash'" in document.notes[1]
    with pytest.raises(TimeloomError, match=r"21\.xml, line \d+: the text at"):
        read("21.xml", source.replace("Admission Date", "Admitted"))


def test_tdg_becomes_prose_with_a_tree_and_both_edges():
    references = "1_6_6\tEvent\t-1_-1_-1\tDepend-on\n2_8_8\tEvent\t1_6_6\tafter\n"
    document = read("dev.txt", TDT + references)
    assert document.text == "The mill (Ash's) closed on Monday. \"It didn't pay,\" she said."
    assert (document.date, [at.text for at in document.mentions]) == (
        "2024-05-14",
        ["closed", "Monday", "said"],
    )
    assert [(edge.child, edge.label, edge.parent) for edge in document.tree] == [
        ("e1", "OVERLAP", "t1"),
        ("t1", "DEPENDS_ON", "ROOT"),
        ("e2", "AFTER", "e1"),
    ]
    assert triples(document) == [
        ("e1", "IS_INCLUDED", "t1"),
        ("e2", "BEFORE", "DCT"),
        ("e2", "AFTER", "e1"),
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            "1_1_1\tSTATE\t2_1_1\tbefore\n2_1_1\tSTATE\t1_1_1\tafter",
            "cycle: 1_1_1 -> 2_1_1 -> 1_1_1",
        ),
        ("1_1_1\tSTATE\t1_1_1\tbefore", "cycle"),
        ("1_1_1\tSTATE\t2_2_2\tbefore", "the parent 2_2_2 of 1_1_1 is missing"),
        ("1_6_6\tSTATE\t2_8_8\tbefore", "already has a parent, on line 8"),
        ("7_1_1\tSTATE\t1_6_6\tbefore", "no tokens at 7_1_1"),
        ("1_1_1\tSTATE\t1_6_6\tsoon", "the label 'soon'"),
        ("1_1\tSTATE\t1_6_6\tbefore", "'1_1' is not a node"),
    ],
)
def test_malformed_tree(lines, message):
    with pytest.raises(TimeloomError, match=rf"a\.tdt, line 10: in document 'mill', .*{message}"):
        read("a.tdt", TDT + lines)


def test_a_tree_without_sentences_takes_its_text_from_timebank(corpora):
    for name, count in (("timebank-dense.yuchen-tdt.dev", 5), ("timebank-dense.expert.tdt", 36)):
        found = list(read_documents(corpora / "tdt" / name))
        assert len(found) == count
        assert all(document.text and document.tree for document in found)
    with pytest.raises(TimeloomError, match="no sentences"):
        read("a.tdt", "filename:../mill:SNT_LIST\nEDGE_LIST\n1_1_1\tSTATE\t0_3_3\tbefore\n")


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_other_line_ends_and_upper_case_suffixes(end):
    files = {"note.TXT": NOTE.encode(), "note.ANN": ANN.replace("\n", end).encode()}
    assert read_uploads(files) == [brat()]
    assert read("a.TDT", TDT.replace("\n", end)) == read("a.tdt", TDT)
