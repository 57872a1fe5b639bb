import json
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

from tests.core.constraints import cases
from timeloom._scorer import Scorer
from timeloom.core.bundle import write_config, write_priors
from timeloom.core.constraints.priors import Priors, count_priors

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
    """The page with three uploaded stories, on which the model is always right."""
    monkeypatch.setenv("TIMELOOM_HOME", str(tmp_path))
    part = cases.labelled(range(3))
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


def test_a_simulated_bias_is_labelled_repaired_and_applied_in_one_click(page):
    assert page.metric[0].value == "100.0" and "Simulated" not in shown(page)
    page.toggle(key="tune.biased").set_value(True).run()
    assert "Simulated bias" in shown(page)
    assert [metric.label for metric in page.metric[:2]] == [
        "Dev F1 (simulated)",
        "Test F1 (simulated)",
    ]
    assert float(page.metric[1].delta) > 10
    assert page.get("download_button")[0].proto.disabled

    assert not page.session_state["seen"].constraints
    page.button(key="tune.apply").click().run()
    assert len(page.session_state["seen"].constraints) == 4
    assert page.button(key="tune.apply").label == "Applied"

    page.toggle(key="tune.own_priors").set_value(True).run()
    page.button(key="tune.apply").click().run()
    assert all(constraint.prior for constraint in page.session_state["seen"].constraints)

    page.number_input(key="tune.threshold").set_value(90.0).run()
    assert "No type pair has enough pairs" in shown(page)


def test_another_models_scores_are_tuned_but_cannot_be_applied(page):
    rows = [f"story0,e{n},e{n + 1},0.1,0.1,0.1,0.1,0.1,0.5\n" for n in range(49)]
    table = "document,source,target,b,a,i,ii,s,v\n" + "".join(rows)
    page.file_uploader(key="tune.scores").set_value(("mine.csv", table.encode(), "text/csv")).run()
    assert "Read 49 rows" in shown(page)
    assert page.button(key="tune.apply").disabled
