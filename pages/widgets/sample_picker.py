"""The choice of a sample, which brings along the model that suits it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import streamlit as st

from timeloom.core.bundle import available_bundles
from timeloom.core.corpora.samples import FICTION_NOTE, Sample, samples
from timeloom.pages.state import session
from timeloom.pages.state.model_runs import InputText
from timeloom.pages.widgets.controlled import controlled

OWN_TEXT = "own"


def chosen_sample(parameter: str, default: str) -> Sample:
    """The sample named in the link, or else one for the current model: ``default`` if it suits."""
    by_name = {sample.name: sample for sample in samples()}
    domain = session.current_pipeline().bundle.labels.name
    suited = next((s for s in (by_name[default], *samples()) if s.model == domain), None)
    return by_name.get(session.choice(parameter, ""), suited or by_name[default])


def pick_sample(parameter: str, default: str, *, own_text: bool = False) -> bool:
    """Draw the list. With ``own_text`` it offers Explore's text too, and says if that is chosen."""
    titles = {OWN_TEXT: "Your text, from Explore"} if own_text else {}
    titles |= {sample.name: sample.title for sample in samples()}
    own = own_text and session.choice(parameter, "") == OWN_TEXT
    st.selectbox(
        "Sample" if not own_text else "Text",
        list(titles),
        format_func=titles.__getitem__,
        width=330,
        help=FICTION_NOTE,
        **controlled(
            f"picker.{parameter}",
            OWN_TEXT if own else chosen_sample(parameter, default).name,
            partial(_choose, parameter),
        ),
    )
    return own


def sample_source(sample: Sample) -> InputText:
    return InputText(replace(sample.document, notes=(), extra={}), sample=True)


def _choose(parameter: str, name: str) -> None:
    model = next((sample.model for sample in samples() if sample.name == name), None)
    if model in available_bundles() and model != session.current_pipeline().bundle.labels.name:
        session.choose_model(model)
    session.choose(parameter, name)
