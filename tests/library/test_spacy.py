"""The spaCy component, in a blank pipeline."""

import importlib
import tomllib
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

TEXT = "The roof fell on Sunday, and the school closed."


@pytest.fixture(scope="module")
def nlp(news):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    module, name = project["project"]["entry-points"]["spacy_factories"]["timeloom"].split(":")
    component = importlib.import_module(module)
    assert callable(getattr(component, name))
    blank = spacy.blank("en")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(component, "load", lambda model, settings: news)  # loaded already
        blank.add_pipe("timeloom", config={"date": "14 May 2024"})
    return blank


def test_spans_and_the_document(nlp, news):
    doc = nlp(TEXT)
    found = doc._.timeloom
    assert found.to_dict() == news(TEXT, "2024-05-14").to_dict()
    assert [(s.id_, s.text, s.label_) for s in doc.spans["events"]] == [
        (event.id, event.text, event.type) for event in found.events
    ]
    assert [found.by_id[span.id_].value for span in doc.spans["times"]] == ["2024-05-12"]


def test_a_batch_with_its_own_dates_can_be_stored(nlp):
    dated = nlp.make_doc(TEXT)
    dated._.timeloom_date = "2020-01-01"
    stored = DocBin(docs=nlp.pipe([dated, "", "\ufeff" + TEXT]), store_user_data=True).to_bytes()
    docs = list(DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab))
    values = [[time.value for time in doc._.timeloom.times] for doc in docs]
    assert values == [["2019-12-29"], [], ["2024-05-12"]]
    assert [span.text for span in docs[2].spans["times"]] == ["Sunday"]
