import json

import numpy as np
import pytest

from timeloom import Document, TimeloomError
from timeloom.core.bundle import Bundle, available_bundles, open_bundle
from timeloom.core.corpora.load import load_corpus
from timeloom.core.document import Kind, Mention
from timeloom.core.relations.algebra import NEWS
from timeloom.core.score_cache import cached_path, forget_scores, load_scores, store_scores
from timeloom.core.scores import NodeScores, PairScores, Scores


def test_a_missing_bundle_names_those_that_exist():
    with pytest.raises(TimeloomError, match=r"no model 'nwes'.*news"):
        open_bundle("nwes")


@pytest.mark.parametrize(
    ("change", "cause"), [({"format": "timeloom-bundle/2"}, "bundle/2"), ({"labels": "x"}, "'x'")]
)
def test_a_bundle_that_we_cannot_read_is_refused(tmp_path, change, cause):
    (tmp_path / "config.json").write_text(json.dumps({"format": "timeloom-bundle/1"} | change))
    with pytest.raises(TimeloomError, match=cause):
        open_bundle(tmp_path)


@pytest.mark.parametrize("name", ["news", "clinical"])
def test_a_shipped_bundle_is_small_and_has_a_pool(name):
    bundle = open_bundle(name)
    assert sum(file.stat().st_size for file in bundle.folder.iterdir()) <= 15_000_000
    events = np.isin(bundle.pool.source_types, bundle.event_types)
    assert (events & np.isin(bundle.pool.target_types, bundle.event_types)).sum() >= 2000
    assert np.allclose(bundle.pool.probabilities.sum(1), 1, atol=0.01)


def test_no_shipped_bundle_was_trained_on_a_held_out_document(corpora):
    held_out = [
        document
        for corpus in ("timebank-dense", "aquaint", "maccrobat")
        for split in ("dev", "test")
        for document in load_corpus(corpus, split).documents
    ]
    shipped = [open_bundle(folder) for folder in available_bundles().values()]
    assert [(b.name, d.id) for b in shipped for d in held_out if b.trained_on(d)] == []
    assert open_bundle("news").trained_on(load_corpus("timebank-dense", "train").documents[0])


def test_the_news_priors_are_those_of_the_papers_first_figure():
    priors = open_bundle("news").priors
    assert priors.share("OCCURRENCE", "REPORTING", "VAGUE") == pytest.approx(0.399, abs=0.001)
    assert priors.share("OCCURRENCE", "REPORTING", "INCLUDES") == pytest.approx(0.123, abs=0.001)


def test_cached_scores_come_back_until_they_are_forgotten():
    bare = Document("Rain fell.")
    tagged = Document(bare.text, mentions=(Mention("e1", Kind.EVENT, 5, 9, "fell", "STATE"),))
    table = PairScores(NEWS, (("e1", "DCT"),), np.eye(6)[:1])
    node = NodeScores("e1", ("ROOT", "DCT"), np.full((2, 4), 1 / 8))
    path = cached_path("model", bare, keep_mentions=False)
    store_scores(path, Scores(tagged, table, (node,)))
    again = load_scores(path, bare)
    assert (again.document, again.pairs.labels, again.pairs.pairs) == (tagged, NEWS, table.pairs)
    assert np.array_equal(again.tree[0].probabilities, node.probabilities)
    forget_scores(bare.text)
    assert not path.exists()


def test_scores_cached_by_other_code_are_dropped_unread(monkeypatch):
    document = Document("Snow fell.")
    store_scores(old := cached_path("model", document, False), Scores(document))
    monkeypatch.setattr("timeloom.core.score_cache._code_digest", lambda: "upgraded")
    new = cached_path("model", document, False)
    assert not new.exists()
    store_scores(new, Scores(document))
    assert list(old.parent.iterdir()) == [new]


def test_a_parser_changes_with_the_bundle_that_finds_its_nodes(tmp_path):
    tagger = tmp_path / "tagger"
    tagger.mkdir()
    config = {"model": {"mentions_from": str(tagger)}}
    before = Bundle(tmp_path, config).fingerprint
    (tagger / "model.safetensors").write_bytes(b"trained again")
    assert Bundle(tmp_path, config).fingerprint != before
