import json
from dataclasses import replace

import pytest

from tests.core.constraints import cases
from timeloom.core.constraints.settings import Settings
from timeloom.core.corpora.corpus import Corpus
from timeloom.core.decode import decode_all
from timeloom.core.document import Relation
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import CLINICAL
from timeloom.core.score_tables.join import import_scores
from timeloom.core.score_tables.table import score_table_from_bytes

HEADER = "document,source,target,source_type,target_type,gold,p_BEFORE,p_AFTER,p_OVERLAP\n"
ROW = {"document": "a", "source": "e0", "target": "e1", "source_type": "test", "gold": "before"}
PROBABILITIES = {"BEFORE": 0.5, "AFTER": 0.25, "OVERLAP": 0.25}
CORPUS = Corpus("notes", "dev", (cases.document_of(["TEST"] * 4, "a"),), CLINICAL)


def read(text):
    return score_table_from_bytes("t", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "a,e0,e1,TEST,,BEFORE,0.5,0.25,0.25\n",
        "\ufeffDocument;Source;Target;Source type;Gold;before;after;overlap;distance\r\n"
        "a;e0;e1;test;Before;50%;0,25;0,25;3\r\n",
        json.dumps(
            {"format": "timeloom-scores/1", "pairs": [ROW | {"probabilities": PROBABILITIES}]}
        ),
        json.dumps([ROW | {"logits": {"BEFORE": 1000.693147, "AFTER": 1000, "OVERLAP": 1000}}]),
        f"{json.dumps(ROW | PROBABILITIES)}\n\n{json.dumps(ROW | PROBABILITIES)}\n",
    ],
)
def test_every_shape_of_table_reads_alike(text):
    table = read(text)
    assert table.labels == CLINICAL
    assert table.probabilities[0] == pytest.approx([0.5, 0.25, 0.25])
    assert (table.rows[0].source.type, table.rows[0].gold) == ("TEST", "BEFORE")


def test_rows_join_a_corpus_and_what_does_not_fit_is_counted():
    rows = ["a.tml,e0,e1", "a,e2,e1", "a,e1,e0", "a,e0,e9", "b,e0,e1", "a,e3,t0"]
    table = read(HEADER + "".join(f"{row},,,,0.7,0.2,0.1\n" for row in rows))
    imported = import_scores(table, CORPUS)
    (scores,) = imported.scores
    assert scores.document.text == CORPUS.documents[0].text
    assert scores.pairs.pairs == (("e0", "e1"), ("e1", "e2"), ("e3", "DCT"))
    assert scores.pairs.probabilities[1] == pytest.approx([0.2, 0.7, 0.1])
    assert "2 unmatched rows" in " ".join(imported.notes)


def test_offsets_find_gold_mentions_or_stand_for_the_systems_own():
    header = "document,source_start,source_end,target_start,target_end,BEFORE,AFTER\n"
    corpus = replace(
        CORPUS, documents=(replace(CORPUS.documents[0], mentions=CORPUS.documents[0].mentions[:3]),)
    )
    imported = import_scores(
        read(header + "a,0,6,7,13,2,-1\na,0,6,21,27,0,3\na,0,6,90,99,1,1\n"), corpus
    )
    assert imported.scores[0].pairs.pairs == (("e0", "e1"), ("e0", "21-27"))
    assert "1 unmatched row" in " ".join(imported.notes)
    assert "logits" in imported.notes[0] and "match no mention" in imported.notes[-1]


def test_a_table_with_any_labels_stands_alone():
    text = "document,source,target,gold,CAUSES,ENABLES\nd,y,z,CAUSES,.2,.8\nd,x,y,ENABLES,.1,.9\n"
    imported = import_scores(read(text))
    assert "revers" not in " ".join(imported.notes)
    assert imported.corpus.documents[0].relations[0] == Relation("y", "z", "CAUSES")
    (decoded,) = decode_all(imported.scores, None, Settings())
    assert [link.label for link in decoded.document.relations] == ["ENABLES"] * 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        ("document,source,target\na,b,c\n", "a column of scores"),
        (HEADER + "a,e0,e1,,,,0.5,high,0.2\n", "row 2: p_after must be a number"),
        (HEADER + "a,e0,e1,,,,0.5,0.5,0.5\n", "row 2: probabilities"),
        (HEADER + "a,e0,e1,,,LATER,0.5,0.3,0.2\n", "row 2: the gold label"),
        (HEADER + "a,,e1,,,,0.5,0.3,0.2\n", "row 2: it needs source"),
        (HEADER + ",e0,e1,,,,0.5,0.3,0.2\n", "row 2: it names no document"),
        ('[{"document": "a",\n', "line 2: not JSON"),
        ("[1]", "entry 1"),
        ('{"format": "timeloom/1"}', "timeloom-scores/1"),
        (HEADER + "z,e0,e1,,,,0.5,0.3,0.2\n", "No row"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(text, said):
    with pytest.raises(TimeloomError, match=said):
        import_scores(read(text), CORPUS)
