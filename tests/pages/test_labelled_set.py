"""The link names the labelled set of Tune and Errors."""

import pytest
import streamlit as st

from tests.pages.test_explore_and_compare import (  # noqa: F401  (two are fixtures)
    bundles,
    run,
    systems,
    turn_to,
    visit,
)
from timeloom.core.errors import TimeloomError
from timeloom.pages.widgets import labelled_set


@pytest.fixture
def opened(monkeypatch):
    """Each corpus and split that a page asks for. None is read."""
    asked = []

    def open_corpus(name, split, labels):
        asked.append((name, split))
        raise TimeloomError("Not read.")

    monkeypatch.setattr(labelled_set, "available_corpora", lambda: ["samples", "tdt", "matres"])
    monkeypatch.setattr(labelled_set, "open_corpus", open_corpus)
    st.cache_resource.clear()
    return asked


@pytest.mark.parametrize("page", ["tune", "errors"])
def test_the_link_restores_and_follows_the_corpus_and_the_split(opened, page):
    app = visit(page, corpus="matres", split="train")
    assert opened[-1] == ("matres", "train")
    run(app.selectbox(key=f"{page}.source").set_value("tdt"))
    assert (app.query_params["corpus"], app.query_params["split"]) == ("tdt", "train")
    turn_to(turn_to(app, "compare"), page)
    assert opened[-1] == ("tdt", "train") and app.query_params["corpus"] == "tdt"
    run(app.selectbox(key=f"{page}.source").set_value("samples"))
    assert not {"corpus", "split"} & app.query_params.keys()


def test_a_link_opens_no_path_and_gives_tune_no_test_split(opened, tmp_path):
    visit("errors", corpus=str(tmp_path))
    visit("tune", corpus="tdt", split="test")
    assert opened == [("samples", None), ("tdt", "dev")]
