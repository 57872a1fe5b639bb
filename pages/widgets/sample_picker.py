"""Pick a sample, which brings along the model that suits it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import streamlit as st

from timeloom.core.corpora.samples import FICTION_NOTE, Sample, samples
from timeloom.pages.state import session
from timeloom.pages.state.model_runs import InputText
from timeloom.pages.widgets.controlled import controlled


def chosen_sample(parameter: str, default: str) -> Sample:
    """The sample named in the link, or else one for the current model: ``default`` if it suits."""
    by_name = {sample.name: sample for sample in samples()}
    domain = session.current_pipeline().bundle.labels.name
    suited = next((s for s in (by_name[default], *samples()) if s.model == domain), None)
    return by_name.get(session.choice(parameter, ""), suited or by_name[default])


def pick_sample(parameter: str, default: str) -> None:
    titles = {sample.name: sample.title for sample in samples()}
    st.selectbox(
        "Sample",
        list(titles),
        format_func=titles.__getitem__,
        width=330,
        help=FICTION_NOTE,
        **controlled(
            f"picker.{parameter}",
            chosen_sample(parameter, default).name,
            partial(_choose, parameter),
        ),
    )


def sample_source(sample: Sample) -> InputText:
    """Leave out the sample's own links, which a prediction would say that it replaces."""
    document = replace(sample.document, relations=(), tree=(), notes=(), extra={})
    return InputText(document, sample=True)


def _choose(parameter: str, name: str) -> None:
    model = next((sample.model for sample in samples() if sample.name == name), "")
    if model in session.models() and model != session.current_pipeline().bundle.labels.name:
        session.choose_model(model)
    session.choose(parameter, name)
