import json
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from tests.core.constraints import cases
from timeloom._scorer import Scorer
from timeloom.core.bundle import open_bundle, write_config, write_priors
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.priors import Priors, count_priors
from timeloom.core.constraints.settings import Constraint
from timeloom.core.decode import decode
from timeloom.core.metrics.alignment import align_pairs
from timeloom.core.metrics.counts import Counts
from timeloom.core.relations.algebra import NEWS

LEANING = Bias(2)
SCRIPT = """
import streamlit as st
from timeloom.pages.tune import page as tune
from timeloom.pages.state import session

session.choose("model", "scripted")
tune.show()
st.session_state["seen"] = session.current_settings()
"""


@pytest.fixture
def page(tmp_path, monkeypatch):
    """The page with three uploaded stories, on which the model leans towards VAGUE."""
    monkeypatch.setenv("TIMELOOM_HOME", str(tmp_path))
    part = cases.labelled(range(3), bias=LEANING)
    corpus, collection = part.corpus, part.scores
    folder = tmp_path / "bundles" / "scripted"
    write_priors(folder, count_priors(corpus.documents), Priors())
    write_config(folder, {})
    scored = {scores.document.id: scores for scores in collection}
    monkeypatch.setattr(Scorer, "score", lambda self, document, **_: scored[document.id])
    lines = [json.dumps(replace(d, text=f"{d.text} {d.id}").to_dict()) for d in corpus.documents]

    page = AppTest.from_string(SCRIPT, default_timeout=60)
    page.session_state["tune.source"] = "upload"
    page.run()
    file = ("stories.jsonl", "\n".join(lines).encode(), "application/json")
    page.file_uploader(key="tune.files").set_value([file]).run()
    assert not page.exception
    return page


def shown(page):
    assert not page.exception
    return " ".join(item.proto.body for item in page.get("html"))


def test_settings_tuned_on_a_simulated_bias_are_labelled_and_cannot_be_applied(page):
    page.selectbox(key="tune.method").set_value("greedy").run()
    assert page.metric[0].label == "Dev F1" and "Simulated" not in shown(page)
    page.toggle(key="tune.biased").set_value(True).run()
    assert "Simulated bias" in shown(page) and page.query_params["method"] == "greedy"
    assert [metric.label for metric in page.metric[:2]] == [
        "Dev F1 (simulated)",
        "Test F1 (simulated)",
    ]
    assert float(page.metric[1].delta) > 5
    assert page.get("download_button")[0].proto.disabled and page.button(key="tune.apply").disabled
    page.number_input(key="tune.threshold").set_value(90.0).run()
    assert "No type pair has enough pairs" in shown(page)


@pytest.mark.parametrize("method", ["adapt", "greedy"])
def test_the_figures_are_those_of_what_apply_sets_against_the_current_settings(page, method):
    def decoded_f1():
        part = cases.labelled(range(2), bias=LEANING)
        bundle, settings = open_bundle("scripted"), page.session_state["seen"]
        counts = Counts()
        for gold, scores in zip(part.corpus.documents, part.scores, strict=True):
            found = decode(scores, bundle, settings, timeline=False).document
            pairs = align_pairs(gold, found, NEWS, dense=True)
            counts += Counts.share(sum(pair.right for pair in pairs), len(pairs))
        return 100 * counts.f1

    page.session_state["visit"].choices["constraints"] = (Constraint("*", "*", "VAGUE", 0.9),)
    page.selectbox(key="tune.method").set_value(method).run()
    promised, gain, before = float(page.metric[0].value), float(page.metric[0].delta), decoded_f1()
    page.button(key="tune.apply").click().run()
    assert page.button(key="tune.apply").label == "Applied" and gain > 0
    assert promised == pytest.approx(decoded_f1(), abs=0.051)
    assert gain == pytest.approx(decoded_f1() - before, abs=0.051)
    assert ("Plain prior correction" in str(page.dataframe[0].value)) == (method == "adapt")


def test_another_models_scores_are_tuned_but_cannot_be_applied(page):
    page.selectbox(key="tune.method").set_value("greedy")
    rows = [f"story0,e{n},e{n + 1},0.1,0.1,0.1,0.1,0.1,0.5\n" for n in range(49)]
    table = "document,source,target,b,a,i,ii,s,v\n" + "".join(rows)
    page.file_uploader(key="tune.scores").set_value(("mine.csv", table.encode(), "text/csv")).run()
    assert "Read 49 rows" in shown(page)
    assert page.button(key="tune.apply").disabled
