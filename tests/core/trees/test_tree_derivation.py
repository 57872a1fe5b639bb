import itertools
import random
from dataclasses import replace

from timeloom.core.document import Document, Kind, Mention, Provenance, Relation, TreeEdge
from timeloom.core.relations.algebra import CLINICAL, MATRES, NEWS, TREE
from timeloom.core.relations.closure import Link, close
from timeloom.core.trees.derive import derive_tree, tree_labels
from timeloom.core.trees.disagreement import disagreements


def story(names, relations=(), tree=()):
    """One mention a name; those that start with t are times."""
    kinds = [Kind.TIME if name[0] == "t" else Kind.EVENT for name in names.split()]
    mentions = tuple(
        Mention(name, kind, 3 * place, 3 * place + 2, name, "X")
        for place, (name, kind) in enumerate(zip(names.split(), kinds, strict=True))
    )
    return Document(
        names,
        mentions=mentions,
        relations=tuple(Relation(a, b, label) for a, label, b in map(str.split, relations)),
        tree=tuple(TreeEdge(a, b, label) for a, label, b in map(str.split, tree)),
    )


def spelled(edges):
    return [f"{edge.child} {edge.label} {edge.parent}" for edge in edges]


def test_a_derived_tree_restates_relations_and_says_so():
    note = story("e1 t1 e2 e3", ["e1 OVERLAP t1", "e1 BEFORE e2", "t1 BEFORE e2"])
    tree = derive_tree(note, CLINICAL)
    assert spelled(tree) == [
        "e1 OVERLAP t1",
        "t1 DEPENDS_ON ROOT",
        "e2 AFTER t1",
        "e3 DEPENDS_ON ROOT",
    ]
    assert all(edge.extra["derived"] and edge.provenance is Provenance.INFERRED for edge in tree)
    assert disagreements(replace(note, tree=tree), CLINICAL) == []


def test_events_with_no_time_hang_from_the_first():
    note = story("e1 e2 e3", ["e1 BEFORE e2", "e2 OVERLAP e3", "e1 BEFORE e3"])
    assert spelled(derive_tree(note, CLINICAL)) == [
        "e1 DEPENDS_ON ROOT",
        "e2 AFTER e1",
        "e3 OVERLAP e2",
    ]


def test_a_derived_tree_keeps_pins_and_stays_a_tree():
    pin = TreeEdge("e1", "e2", "BEFORE", provenance=Provenance.PERSON)
    tree = derive_tree(story("e1 e2", ["e1 BEFORE e2"]), CLINICAL, [pin])
    assert tree[0] is pin
    assert spelled(tree)[1] == "e2 DEPENDS_ON ROOT"


def test_an_empty_document_has_an_empty_tree():
    assert derive_tree(Document(""), CLINICAL) == ()


def test_only_labels_that_entail_a_tree_label_are_used():
    assert tree_labels(NEWS)["IS_INCLUDED"] == "OVERLAP"
    assert "VAGUE" not in tree_labels(NEWS)
    assert tree_labels(MATRES) == {"EQUAL": "OVERLAP"}


def test_a_disagreement_comes_with_the_path_that_shows_it():
    news = story(
        "e1 e2 e3",
        ["e1 AFTER e3", "e1 INCLUDES e2", "e2 VAGUE e3", "e3 AFTER DCT"],
        ["e1 BEFORE DCT", "e2 OVERLAP e1", "e3 AFTER DCT"],
    )
    [found] = disagreements(news, NEWS)
    assert (found.relation, found.tree_label) == (news.relations[0], "BEFORE")
    assert spelled(found.path) == ["e1 BEFORE DCT", "e3 AFTER DCT"]


def test_paths_find_what_the_closure_of_the_whole_tree_finds():
    names = [f"e{number}" for number in range(6)]
    for seed in range(30):
        draw = random.Random(seed).choice
        tree = [
            f"{name} {draw(TREE.labels)} {draw(['DCT', *names[:place]])}"
            for place, name in enumerate(names)
        ]
        pairs = [f"{a} {draw(NEWS.labels)} {b}" for a, b in itertools.combinations(names, 2)]
        news = story(" ".join(names), pairs, tree)
        closure, _ = close((Link(*edge.split()) for edge in tree), TREE)
        assert {found.relation for found in disagreements(news, NEWS)} == {
            link
            for link in news.relations
            if not closure.allows(link.source, NEWS.meaning(link.label), link.target)
        }
