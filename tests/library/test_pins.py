"""A person's mentions, links and dates outlast a new prediction."""

import json
from dataclasses import replace

import pytest

import timeloom
from timeloom.core.corpora.user_data import corpus_of

TEXT = (
    "The ferry sailed on Monday and sank. Divers searched the wreck. The harbour stayed shut. "
    "Officials blamed the fog. A court fined the owner."
)


def mention(name, words, **more):
    start = TEXT.index(words)
    span = {"start": start, "end": start + len(words)}
    return {"id": name, "kind": "event", "type": "OCCURRENCE", **span, **more}


def link(source, label, target, provenance="person"):
    return {"source": source, "label": label, "target": target, "provenance": provenance}


def document(*links, tree=()):
    mentions = [
        mention("e2", "sailed"),
        mention("x", "sank"),
        mention("e1", "the fog", provenance="person"),
        mention("far", "fined", value="2023-01-09"),
        mention("stale", "harbour"),
    ]
    data = {"text": TEXT, "date": "2024-05-14", "mentions": mentions, "tree": list(tree)}
    return timeloom.Document.from_dict(data | {"relations": list(links)})


def own_links(found):
    return {(r.source, r.label, r.target) for r in found.relations if r.provenance == "person"}


EDGE = {"child": "x", "parent": "far", "label": "AFTER", "provenance": "person"}
GIVEN = document(link("e2", "AFTER", "x"), link("far", "BEFORE", "x"), tree=[EDGE])
PINS = {("e2", "AFTER", "x"), ("far", "BEFORE", "x")}


@pytest.mark.parametrize("keep", [False, True])
def test_they_are_kept_by_every_way_of_running(news, keep):
    found = news(GIVEN, keep_mentions=keep)
    assert own_links(found) == PINS
    assert found.timeline.order("x", "e2").label == "BEFORE"
    assert [edge for edge in found.tree if edge.provenance == "person"] == list(GIVEN.tree)
    row = found.to_pandas().set_index("id").loc["far"]
    assert (row.date, row.date_basis) == ("2023-01-09", "person")
    assert (found.by_id["e1"].text, found.by_id["e2"].text) == ("the fog", "sailed")
    words = [item.text for item in found.mentions]
    assert ("harbour" in words, "searched" in words) == (keep, not keep)
    assert words.count("sank") == 1
    assert list(news.pipe([GIVEN], keep_mentions=keep)) == [found]
    for _ in ("stored", "read back"):
        assert news.decode(news.score(GIVEN, keep_mentions=keep, cache=True)) == found
    assert own_links(news(found, keep_mentions=keep)) == PINS


def test_the_cache_holds_no_pins(news):
    news.score(GIVEN, keep_mentions=True, cache=True)
    assert not own_links(news.decode(news.score(document(), keep_mentions=True, cache=True)))


@pytest.mark.parametrize("provenance", [None, "model", "inferred"])
def test_other_links_are_predicted_anew(news, provenance):
    given = document(link("e2", "AFTER", "x", provenance))
    assert (
        news(given, keep_mentions=True).relations == news(document(), keep_mentions=True).relations
    )


def test_a_label_of_another_scheme_is_translated_or_reported(news):
    found = news(document(link("e2", "IBEFORE", "x"), link("x", "CAUSES", "e1")))
    assert own_links(found) == {("e2", "BEFORE", "x")}
    assert "IBEFORE, so a person's links with it are kept as BEFORE" in " ".join(found.notes)
    assert "CAUSES, so a person's links with it are left out" in " ".join(found.notes)


@pytest.mark.parametrize("gold_mentions", [False, True])
def test_an_evaluation_sees_none_of_them(news, gold_mentions):
    corpus = corpus_of("own", [replace(GIVEN, tree=())])
    (scores,) = news.score_corpus(corpus, gold_mentions=gold_mentions, cache=False).scores
    assert not scores.document.relations and not any(e.value for e in scores.document.events)
    assert ("far" in scores.document.by_id) == gold_mentions


@pytest.mark.parametrize("scope", ["reference", "input"])
def test_the_command_keeps_them(run_cli, scope):
    given = json.dumps(GIVEN.to_dict()).encode()
    result = run_cli("extract", "-", "--scope", scope, stdin=given)
    assert own_links(timeloom.Document.from_dict(json.loads(result.out))) == PINS


@pytest.mark.filterwarnings("ignore:.*brat")
def test_a_files_unmarked_links_are_kept_on_request_and_never_replaced_in_silence(
    news, run_cli, tmp_path
):
    timeloom.write(document(link("e2", "AFTER", "x")), tmp_path, format="brat")
    replaced = news(*timeloom.read(tmp_path))
    assert not own_links(replaced) and "replaces 1 link" in replaced.notes[0]
    kept = news(*timeloom.read(tmp_path, keep_links=True))
    ((source, label, target),) = own_links(kept)
    assert (kept.by_id[source].text, label, kept.by_id[target].text) == ("sailed", "AFTER", "sank")
    assert "replaces" not in " ".join(kept.notes + news(replace(replaced, notes=())).notes)
    written = json.loads(run_cli("extract", str(tmp_path), "--keep-links").out)
    assert own_links(timeloom.Document.from_dict(written)) == own_links(kept)
