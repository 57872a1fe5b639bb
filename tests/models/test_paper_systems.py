"""The two papers' architectures, really trained on a tiny backbone and a few sentences."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
import torch

from timeloom.core.bundle import open_bundle
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Settings
from timeloom.core.corpora.corpus import Corpus
from timeloom.core.document import Document, Kind, Mention, Relation, TreeEdge
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import NEWS
from timeloom.core.text.sentences import split_sentences
from timeloom.core.trees.decode import decode_tree
from timeloom.models.han import training as han
from timeloom.models.han.network import FoundEvent, find_events
from timeloom.models.recipe import checked, read_recipe, shipped_recipes
from timeloom.models.ross import training as ross
from timeloom.models.ross.config import RossConfig
from timeloom.models.ross.cross_encoder import CrossEncoder
from timeloom.models.ross.embeddings import read_glove, word_keys
from timeloom.models.ross.example import pose
from timeloom.models.ross.fine_tuning import Budget, draw_parents, fine_tune
from timeloom.models.ross.pseudo_sentences import pseudo_sentences
from timeloom.models.system import architecture_module, load_system
from timeloom.models.training.loop import Schedule
from timeloom.models.training.run import TrainingRun


def story(marked, tree="", relations=""):
    """[events] and {times} are numbered e0, t1, ... in text order."""
    mentions = []
    for number, match in enumerate(re.finditer(r"\[(.*?)]|\{(.*?)}", marked)):
        words, start = match[1] or match[2], match.start() - 2 * number
        kind = Kind.EVENT if match[1] else Kind.TIME
        group = "REPORTING" if words == "said" else "OCCURRENCE" if match[1] else "DATE"
        mentions.append(
            Mention(f"{kind[0]}{number}", kind, start, start + len(words), words, group)
        )
    edges, links = (re.findall(r"(\w+) (\w+) (\w+)", text) for text in (tree, relations))
    return Document(
        re.sub(r"[][{}]", "", marked),
        mentions=tuple(mentions),
        tree=tuple(TreeEdge(child, parent, label) for child, label, parent in edges),
        relations=tuple(Relation(source, target, label) for source, label, target in links),
    )


STORIES = [
    story(
        "The ferry [sank] on {Monday}. Divers [arrived], the mayor [said].",
        "e0 OVERLAP t1, t1 DEPENDS_ON ROOT, e2 AFTER e0, e3 BEFORE DCT",
        "e0 BEFORE e2, e0 BEFORE e3, e2 VAGUE e3",
    ),
    story(
        "A guard [said] the gate had [jammed]. Crews [set off] {today}.",
        "e0 BEFORE DCT, e1 BEFORE e0, e2 OVERLAP t3, t3 DEPENDS_ON ROOT",
        "e0 AFTER e1, e0 VAGUE e2, e1 BEFORE e2",
    ),
]
GLOVE = "".join(
    f"{word} {' '.join(map(str, np.random.default_rng(seed).normal(size=6)))}\n"
    for seed, word in enumerate(
        ["the", "sank", "monday", "arrived", "said", "jammed", "set", "today"]
    )
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny_backbone):
    """Trains a shipped recipe, made small, on the stories as a user's own corpus."""

    def train(name, model=(), documents=STORIES, **changes):
        folder = tmp_path_factory.mktemp(name)
        corpus = folder / "stories.jsonl"
        corpus.write_text("".join(json.dumps(item.to_dict()) + "\n" for item in documents))
        recipe = read_recipe(name) | {"epochs": 30, "rate": 0.02, "averaging": 0} | changes
        recipe["model"] |= {"dropout": 0, **dict(model)}
        if "backbone" in recipe["model"]:
            recipe["model"]["backbone"] = tiny_backbone
            recipe["model"].pop("layers", None)
        run = TrainingRun(folder / "bundle", folder, "test", corpus=str(corpus))
        architecture_module(recipe["architecture"], "training").train(recipe, run)
        return open_bundle(run.out)

    return train


@pytest.fixture(scope="module")
def han_bundle(trained):
    return trained("han", {"hidden": 24, "width": 32}, epochs=80)


def trees(bundle, documents, keep_mentions=True):
    bare = [replace(item, tree=(), relations=()) for item in documents]
    return [
        [
            TreeEdge(edge.child, edge.parent, edge.label)
            for edge in decode_tree(scores, Settings(), Priors(), None).edges
        ]
        for scores in load_system(bundle).score(bare, keep_mentions)
    ]


def assert_has_learned(bundle):
    odd = [Document(""), story("{Monday}"), story("[Go]")]
    found = trees(bundle, STORIES + odd)
    assert found[:2] == [list(item.tree) for item in STORIES]
    assert [len(tree) for tree in found[2:]] == [0, 1, 1]
    assert bundle.trained_on(STORIES[0])


@pytest.mark.parametrize("name", ["ross-bilstm", "ross-bilstm-bert"])
def test_a_recurrent_parser_learns_its_trees(trained, name):
    bundle = trained(name)
    assert_has_learned(bundle)
    assert not any(b"ferry" in path.read_bytes() for path in bundle.folder.iterdir())


def test_a_glove_bundle_needs_no_file_once_trained(trained, tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text(GLOVE)
    bundle = trained("ross-bilstm-glove", glove=str(path))
    path.unlink()
    assert_has_learned(bundle)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("ross-bert-ft", {"budget": {"warm_up": 2, "negatives": 3, "batch": 6}, "rate": 0.01}),
        ("ross-bert-ft", {"budget": {"warm_up": 2, "batch": 6, "bfloat16": True}, "rate": 0.01}),
        ("ross-bert-ft-full", {"budget": {"batch": 6}, "rate": 0.003}),
    ],
)
def test_fine_tuning_moves_the_backbone_and_the_bundle_keeps_it(trained, name, changes):
    bundle = trained(name, epochs=12, **changes)
    [scores] = load_system(bundle).score([STORIES[0]], True)
    [changed] = load_system(bundle).score(
        [story("The [rain] on {Monday}. We [ran] and [hid].")], True
    )
    assert all(node.probabilities.sum() == pytest.approx(1) for node in scores.tree)
    assert not np.allclose(scores.tree[0].probabilities, changed.tree[0].probabilities, atol=1e-6)
    stored = (bundle.folder / "model.safetensors").read_bytes()
    assert (b"lora_B" in stored, b"word_embeddings" in stored) == (
        name == "ross-bert-ft",
        name != "ross-bert-ft",
    )
    assert scores.tree[0].probabilities[2, 2] > 2 / 13  # e0 OVERLAP t1, of 13 choices


def test_pseudo_sentences_follow_table_1():
    example = pose(STORIES[0], split_sentences(STORIES[0].text))
    texts = pseudo_sentences(example)
    assert texts[1].text == "Monday TIMEX : The ferry sank on Monday."
    assert texts[2].text == "arrived EVENT : Divers arrived, the mayor said."
    assert texts[2].text[texts[2].node :] == "arrived, the mayor said."
    assert pseudo_sentences(example, 1)[0] == ("sank EVENT : ferry sank on", 19)


def test_the_cross_encoder_gives_the_backbones_own_vectors_cached_or_not(tiny_backbone):
    config = RossConfig(
        variant="bert-ft", backbone=tiny_backbone, adapted_layers=1, rank=2, read_nodes=True
    )
    encoder = CrossEncoder(config).eval()
    pairs = encoder.candidates(pose(STORIES[0], STORIES[0].sentences))
    with torch.no_grad():
        found = encoder.encode(pairs)
        for (parent, child), row in zip(pairs, found, strict=True):
            read = encoder.tokenizer.encode(parent.text, child.text)
            tokens, segments = torch.tensor([[read.ids], [read.type_ids]])
            whole = encoder.backbone(tokens, token_type_ids=segments).last_hidden_state[0]
            places = [0, read.char_to_token(parent.node, 0), read.char_to_token(child.node, 1)]
            assert torch.allclose(row, whole[places].flatten(), atol=1e-5)
        encoder.remember(pairs, persist=False)
        encoder.backbone.embeddings = None
        assert torch.allclose(encoder.encode(pairs[::-1]), found.flip(0), atol=1e-2)


def test_fine_tuning_keeps_the_best_epoch_across_an_interruption(tiny_backbone, tmp_path):
    config = RossConfig(variant="bert-ft", backbone=tiny_backbone, rank=2)
    run = TrainingRun(tmp_path / "bundle", tmp_path, "test", corpus="own")
    scores, weights = iter([0.2, 0.9, None, 0.5]), []

    def validate(encoder):
        weights.append(encoder.pair.weight.detach().clone())
        if (score := next(scores)) is None:
            raise KeyboardInterrupt
        return {"F1": score}

    arguments = config, STORIES, STORIES, validate, Schedule(4, {"": 0.01}), Budget(negatives=1)
    with pytest.raises(KeyboardInterrupt):
        fine_tune(*arguments, run)
    kept = fine_tune(*arguments, run).pair.weight
    assert [torch.equal(kept, weight) for weight in weights] == [False, True, False, False]


def test_sampled_parents_estimate_the_sum_over_all_parents():
    torch.manual_seed(0)
    values, proposal = torch.tensor([1.0, 5, 2, 3, 4]), torch.tensor([0.4, 0.7, 0.3, 0.2, 0.1])
    draws = [draw_parents(proposal, 1, 2) for _ in range(1500)]
    assert all(1 in slots and len(slots) <= 3 for slots, _ in draws)
    assert np.mean([values[slots] @ weights for slots, weights in draws]) == pytest.approx(15, 0.04)


def test_the_rule_baselines_are_labelled_as_rules(trained):
    parents = {}
    for name in ("ross-previous-node", "ross-rules"):
        bundle = trained(name)
        assert "not from a learned model" in bundle.notice and not bundle.trained_on(STORIES[0])
        parents[name] = [edge.parent for edge in trees(bundle, STORIES)[0]]
    assert parents["ross-previous-node"] == ["DCT", "ROOT", "t1", "e2"]
    assert parents["ross-rules"] == ["t1", "ROOT", "t1", "e2"]


def test_on_raw_text_another_bundle_finds_the_nodes(trained, han_bundle):
    bundle = trained("ross-rules", {"mentions_from": str(han_bundle.folder)})
    [tree] = trees(bundle, [Document(STORIES[0].text)], keep_mentions=False)
    assert [(edge.child, edge.parent) for edge in tree] == [
        ("e1", "DCT"),
        ("e2", "e1"),
        ("e3", "e2"),
    ]


def test_a_minor_event_is_no_parent_on_raw_text():
    first, *rest = STORIES[0].mentions
    document = replace(STORIES[0], mentions=(replace(first, main=False), *rest))
    example = pose(document, split_sentences(document.text), main_only=True)
    assert len(example.children) == 3 and not any("e0" in row for row in example.candidates)


def test_han_finds_typed_events_and_their_relations(han_bundle):
    raw = [Document(item.text) for item in STORIES]
    for gold, scores in zip(STORIES, load_system(han_bundle).score(raw, False), strict=True):
        assert [(e.text, e.type) for e in scores.document.mentions] == [
            (e.text, e.type) for e in gold.events
        ]
        best = [scores.pairs.labels.labels[n] for n in scores.pairs.probabilities.argmax(1)]
        assert best == [link.label for link in gold.relations]
        assert scores.tree is None and np.allclose(scores.pairs.probabilities.sum(1), 1)


def test_han_keeps_given_mentions_and_copes_with_none(han_bundle):
    given, empty = load_system(han_bundle).score([STORIES[0], Document(" ")], True)
    assert given.document.mentions == STORIES[0].mentions
    assert given.pairs.pairs == (("e0", "e2"), ("e0", "e3"), ("e2", "e3"))
    assert empty.pairs.probabilities.shape == (0, len(han_bundle.labels.labels))


def test_pairs_with_a_false_event_teach_none_and_c_weighs_the_extractor(han_bundle):
    extractor = load_system(han_bundle)
    plan = checked(han.HanPlan, read_recipe("han") | {"event_weight": 0})
    corpus = Corpus("stories", "train", (), NEWS)
    # With no links, and "said" no longer an event, only pairs with a false event can cost anything.
    fewer = replace(STORIES[0], mentions=STORIES[0].mentions[:3], relations=(), tree=())
    whole, partial = (
        han.prepare(item, corpus, extractor.backbone, extractor.event_types)
        for item in (replace(STORIES[0], relations=()), fewer)
    )
    assert han.loss(extractor, whole, plan) == 0
    unweighted, once, twice = (
        han.loss(extractor, partial, plan.model_copy(update={"event_weight": c})).item()
        for c in (0, 1, 2)
    )
    assert 0 < unweighted < once and twice - once == pytest.approx(once - unweighted, 1e-3)


def test_a_span_starts_at_b_or_i_and_ends_with_its_sentence():
    logits = 20 * torch.eye(5)[[2, 2, 0, 3, 4, 4, 1]]
    found = [event._replace(confidence=1) for event in find_events(logits, [0] * 5 + [1] * 2)]
    assert found == [
        FoundEvent(0, 1, 0, 1),
        FoundEvent(3, 4, 1, 1),
        FoundEvent(5, 5, 1, 1),
        FoundEvent(6, 6, 0, 1),
    ]


@pytest.mark.parametrize("name", ["han", "ross-bilstm"])
def test_a_corpus_without_the_needed_labels_is_refused(trained, name):
    with pytest.raises(TimeloomError, match="to train on"):
        trained(name, documents=[story("It [rained].")])


@pytest.mark.parametrize("name", [n for n in shipped_recipes() if n.startswith(("ross", "han"))])
def test_shipped_recipes_are_valid(name):
    assert checked(han.HanPlan if name == "han" else ross.RossPlan, read_recipe(name)).description


def test_glove_files_of_every_dialect_load(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_bytes(
        b"\xef\xbb\xbf4 2\r\nThe 1 2\r\nthe 9 9\r\n\r\n. . . 3 4 \r\ncat 5 6\r\ndog 7 8"
    )
    found = read_glove(path, 3)(word_keys(["the", ". . .", "CAT", "dog"]))
    assert found.tolist() == [[1, 2], [3, 4], [5, 6], [0, 0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 1\n", "line 2"),
        ("a 1 nan\n", "line 1"),
        ("", "no vectors"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_glove_file_is_named_with_its_line(tmp_path, content, message):
    if content is not None:
        (tmp_path / "glove.txt").write_text(content)
    with pytest.raises(TimeloomError, match=message):
        read_glove(tmp_path / "glove.txt", 10)
