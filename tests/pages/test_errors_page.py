import json
from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from tests.core.evaluation.scripted import ANSWERS, GOLD, pair_scores, score_table
from timeloom._scorer import Scorer
from timeloom.core.bundle import write_config
from timeloom.core.evaluation.tags import TagStore
from timeloom.core.relations.algebra import CLINICAL
from timeloom.core.scores import PairScores, Scores
from timeloom.pages.errors import explorer

SCRIPT = """
from timeloom.pages.errors import page as errors
from timeloom.pages.state import session

session.choose("model", "scripted")
errors.show()
"""
TAG = "cause *and* effect"


@pytest.fixture
def visit(tmp_path, monkeypatch):
    """Opens the page in a new session, and uploads one annotated document."""
    monkeypatch.setenv("TIMELOOM_HOME", str(tmp_path))
    monkeypatch.setenv("TIMELOOM_CACHE", str(tmp_path / "cache"))
    write_config(tmp_path / "bundles" / "scripted", {"event_types": ["OCCURRENCE"]})
    uploaded = replace(GOLD, text=GOLD.text.replace("towns", "<b>&w"))

    def score_batch(self, documents, **options):
        return [pair_scores(uploaded, ANSWERS) if d.id == GOLD.id else Scores(d) for d in documents]

    monkeypatch.setattr(Scorer, "score_batch", score_batch)

    def open_page(**query):
        page = AppTest.from_string(SCRIPT, default_timeout=60)
        page.query_params.update(query)
        page.session_state["errors.source"] = "upload"
        page.run()
        file = ("dam.json", json.dumps(uploaded.to_dict()).encode(), "application/json")
        page.file_uploader(key="errors.files").set_value([file]).run()
        assert not page.exception
        return page

    return open_page


def shown(page):
    assert not page.exception
    return " ".join(item.proto.body for item in page.get("html"))


def test_an_upload_shows_its_fixed_pair_as_text_and_leaves_nothing_on_disk(visit, tmp_path):
    html = shown(visit())
    assert "B fixes 1 and breaks 0" in html
    assert '<mark class="tl-first">burst</mark>' in html
    assert '<mark class="tl-second">arrived</mark>' in html
    assert "&lt;b&gt;&amp;w" in html and "Consistency" in html
    assert not (tmp_path / "cache").exists()


def test_the_link_restores_the_systems_the_start_and_the_topic(visit):
    page = visit(a="scripted, constrained", b="no such model", mentions="gold")
    assert page.selectbox(key="errors.system.0.scripted").value == "scripted, constrained"
    assert page.selectbox(key="errors.shown_start").value == "Given mentions"
    assert page.query_params.keys() == {"a", "mentions"}
    page = visit(topic="events")
    assert page.segmented_control(key="errors.topic").value.name == "EVENTS"
    assert page.query_params.keys() == {"topic"}


def test_a_tag_outlives_the_session(visit):
    assert visit().text_input[0].set_value(TAG).run().text_input[0].value == ""
    assert list(TagStore().tags().values()) == [(TAG,)]
    page = visit()
    assert page.multiselect[0].value == [TAG]
    page.multiselect[0].set_value([]).run()
    assert not TagStore().tags()


def test_imported_scores_stand_against_a_bundle(visit):
    page = visit()
    page.selectbox(key="errors.system.0.scripted").set_value("imported scores, baseline").run()
    table = ("other.csv", score_table().encode(), "text/csv")
    page.file_uploader(key="errors.tables").set_value([table]).run()
    html = shown(page)
    assert "Read 5 rows of scores" in html and "B fixes 1 and breaks 0" in html


def test_a_table_is_scored_against_its_own_gold_column(visit):
    page = visit()
    page.selectbox(key="errors.system.0.scripted").set_value("imported scores, baseline").run()
    rows = (
        "document,source,target,source_type,target_type,gold,p_BEFORE,p_AFTER,p_OVERLAP\n"
        "n,e1,e2,PROBLEM,TEST,BEFORE,0.6,0.1,0.3\nn,e3,e4,TEST,TEST,AFTER,0.6,0.1,0.3\n"
    )
    page.file_uploader(key="errors.tables").set_value([("t.csv", rows.encode(), "text/csv")]).run()
    html = shown(page)
    assert "t.csv, 1 document" in html and "both systems use its scores" in html
    assert "<td>Micro</td><td>2</td><td>50.0</td>" in html


def test_each_export_names_the_cases_that_it_holds(visit, monkeypatch):
    views = {}
    monkeypatch.setattr(explorer, "show_exports", lambda key, settings, own: views.update(own))
    visit()
    held = {name: (len(views[name].table().rows), views[name].selection) for name in views}
    assert (held["Cases"], held["Listed cases"]) == ((6, "all"), (1, "Fixed"))


def test_a_clinical_model_gets_the_clinical_samples_and_reads_agreement(tmp_path, monkeypatch):
    monkeypatch.setenv("TIMELOOM_HOME", str(tmp_path))
    monkeypatch.setenv("TIMELOOM_CACHE", str(tmp_path / "cache"))
    write_config(tmp_path / "bundles" / "scripted", {"labels": "clinical", "notice": "Research."})

    def always_overlap(self, documents, **options):
        pairs = tuple((link.source, link.target) for link in documents[0].relations)
        table = PairScores(CLINICAL, pairs, np.tile([0.1, 0.1, 0.8], (len(pairs), 1)))
        return [Scores(replace(documents[0], relations=(), tree=()), table)]

    monkeypatch.setattr(Scorer, "score_batch", always_overlap)
    page = AppTest.from_string(SCRIPT, default_timeout=60).run()
    html = shown(page)
    assert "3 documents, model-labelled" in html and "Research." in html
    assert "A agreement" in html and "accuracy" not in html.lower()
    assert "Tree edges" not in page.segmented_control(key="errors.topic").options
