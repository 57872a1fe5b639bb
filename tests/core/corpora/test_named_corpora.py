import csv
import shutil
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from tests.core.formats.documents import MEMO
from timeloom.core.corpora import load
from timeloom.core.corpora.user_data import corpus_of
from timeloom.core.document import DCT, ROOT, Document, Kind, Relation
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.checks import check_tree
from timeloom.core.relations.algebra import CLINICAL, NEWS
from timeloom.core.trees.grammar import allowed_labels, parent_kind

I2B2 = Path(__file__).parents[2] / "fixtures" / "i2b2"
SPLITS = ("train", "dev", "test")
load_corpus = cache(load.load_corpus)


def event_pairs(name, split):
    return [
        (document.by_id[link.source], link.label, document.by_id[link.target])
        for document in load_corpus(name, split).documents
        for link in document.relations
        if link.target != DCT
        and document.by_id[link.source].kind is document.by_id[link.target].kind is Kind.EVENT
    ]


def ids(name, split):
    return {document.id for document in load_corpus(name, split).documents}


def test_dense_pairs_and_prior_are_those_of_han_et_al(corpora):
    assert [len(event_pairs("timebank-dense", split)) for split in SPLITS] == [4032, 629, 1427]
    pairs = event_pairs("timebank-dense", "train")
    assert all(source.start < target.start for source, _, target in pairs)
    found = Counter(
        label for a, label, b in pairs if (a.type, b.type) == ("OCCURRENCE", "REPORTING")
    )
    shares = [round(100 * found[label] / found.total(), 1) for label in ("VAGUE", "INCLUDES")]
    assert shares == [39.9, 12.3]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("timebank", [169, 5, 9]),
        ("aquaint", [45, 9, 19]),
        ("matres", [213, 14, 19]),
        ("tdt", [160, 5, 9]),
        ("maccrobat", [140, 20, 40]),
    ],
)
def test_splits_and_no_held_out_document_in_training(corpora, name, sizes):
    assert [len(ids(name, split)) for split in SPLITS] == sizes
    held = [
        ids(other, split) for other in ("timebank-dense", "aquaint", name) for split in SPLITS[1:]
    ]
    assert ids(name, "train").isdisjoint(set().union(*held))


def test_matres_numbers_lead_to_the_verbs_that_it_names(corpora):
    rows = [line.split("\t") for line in (corpora / "matres/timebank.txt").read_text().splitlines()]
    for document in load_corpus("matres", "dev").documents[:5]:
        named = [sorted(row[1:3]) for row in rows if row[0] == document.id]
        ends = [(link.source, link.target) for link in document.relations]
        assert [sorted(document.by_id[end].text for end in pair) for pair in ends] == named


def test_tdt_accounts_for_the_154_test_edges_of_ross_et_al(corpora):
    trees = load_corpus("tdt", "test").documents
    assert sum(document.extra["dct_edge"] for document in trees) == 8
    assert sum(len(at.tree) + at.extra["unplaced_edges"] for at in trees) == 154 - 8


def test_tdt_alignment_agrees_with_an_independent_one(corpora):
    with (corpora / "tdt/machine-aligned.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    theirs = {(row["document"], row["child_id"], row["parent_id"]) for row in rows}
    trees = load_corpus("tdt", "train").documents
    ours = {(at.id, edge.child, edge.parent) for at in trees for edge in at.tree}
    assert len(ours & theirs) / len(ours) > 0.98
    assert sum(at.extra["unplaced_edges"] for at in trees) / len(ours) < 0.025


def test_tdg_trees_follow_the_grammar(corpora):
    documents = load_corpus("tdg", "dev").documents
    assert len(documents) == 50
    for document in map(check_tree, documents):
        assert document.date
        assert len(document.tree) == len(document.mentions)
        for edge in document.tree:
            allowed = allowed_labels(
                document.by_id[edge.child].kind, parent_kind(document, edge.parent)
            )
            assert allowed[-1] == (edge.parent == ROOT) == (edge.label == "DEPENDS_ON")
            assert any(allowed)


def test_maccrobat_has_about_51000_closed_pairs(corpora):
    found = Counter(label for split in SPLITS for _, label, _ in event_pairs("maccrobat", split))
    assert found.total() == pytest.approx(51_000, rel=0.03)
    assert found["OVERLAP"] / found.total() == pytest.approx(0.56, abs=0.02)
    assert found["BEFORE"] / found.total() == pytest.approx(0.41, abs=0.02)


def test_maccrobat_closes_through_nodes_that_it_then_leaves_out(tmp_path, monkeypatch):
    monkeypatch.setenv("TIMELOOM_DATA", str(tmp_path))
    (folder := tmp_path / "maccrobat").mkdir()
    (folder / "1.txt").write_text("aa bb cc dd ee")
    types = ["Sign_symptom", "Coreference", "Medication", "Outcome", "Activity"]
    annotation = [
        f"T{n}\t{type_} {3 * n} {3 * n + 2}\t{'abcde'[n] * 2}\nE{n}\t{type_}:T{n}"
        for n, type_ in enumerate(types)
    ]
    annotation += [
        "R1\tAFTER Arg1:E1 Arg2:E0",
        "*\tOVERLAP E1 E2",
        "*\tOVERLAP E3 E1",
        "A1\tPOLARITY E0 NEG",
    ]
    (folder / "1.ann").write_text("\n".join(annotation))
    [document] = load.load_corpus("maccrobat", "train").documents
    assert [(at.type, at.polarity) for at in document.mentions[:2]] == [
        ("PROBLEM", "NEG"),
        ("TREATMENT", "POS"),
    ]
    assert document.relations == (
        Relation("E0", "E2", "BEFORE"),
        Relation("E0", "E3", "BEFORE"),
        Relation("E2", "E3", "OVERLAP"),
    )


def test_an_i2b2_folder_is_a_corpus_in_text_order():
    assert [len(ids(I2B2, split)) for split in (*SPLITS, None)] == [4, 1, 1, 6]
    assert load_corpus(I2B2, "dev").labels == CLINICAL
    pairs = [(a.text, label, b.text) for a, label, b in event_pairs(I2B2, "dev")]
    assert ("reported", "AFTER", "flank pain") in pairs


def test_a_folder_without_dev_lends_training_documents_and_a_flat_one_says_so(tmp_path):
    shutil.copytree(I2B2 / "train", tmp_path / "Train")
    assert (ids(tmp_path, "train"), ids(tmp_path, "dev")) == ({"11", "13", "14"}, {"12"})
    with pytest.raises(TimeloomError, match="no test folder"):
        load_corpus(tmp_path, "test")
    flat = load_corpus(tmp_path / "Train", "test")
    assert (flat.split, "all of it is used" in flat.notes[0]) == ("all", True)


def test_own_links_are_oriented_and_others_counted():
    given = (
        Relation(DCT, "e1", "includes"),
        Relation("e2", "e1", "CAUSE"),
        Relation("e1", DCT, "AFTER"),
    )
    corpus = corpus_of("mine", [Document(MEMO.text, mentions=MEMO.mentions, relations=given)])
    assert (corpus.labels, corpus.documents[0].relations) == (
        NEWS,
        (Relation("e1", DCT, "IS_INCLUDED"),),
    )
    assert "Left out 2" in corpus.notes[0]


def test_without_data_only_our_own_texts_load(tmp_path, monkeypatch):
    monkeypatch.setenv("TIMELOOM_DATA", str(tmp_path))
    assert load.available_corpora() == ["samples", "genres", "genres-news", "genres-clinical"]
    assert load.load_corpus("samples", "test").model_labelled
    for name, split, message in (
        ("maccrobat", "dev", "timeloom data download maccrobat"),
        ("platinum", "test", "timeloom data download platinum"),
        ("platinum", "train", "has no train split"),
        ("tdg", "tst", "no split 'tst'"),
        ("timebnk", None, "neither a file, a folder nor"),
    ):
        with pytest.raises(TimeloomError, match=message):
            load.load_corpus(name, split)
