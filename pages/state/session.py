"""Hold one visitor's model, settings and document, shared by all the pages.

A visitor's choices are kept apart from the model's defaults, so that the URL carries just those.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.navigation.page import Page

from timeloom._pipeline import Pipeline
from timeloom.core.bundle import CONFIG, Bundle, available_bundles
from timeloom.core.constraints.settings import PAPER_CONSTRAINTS, Constraint, Settings
from timeloom.core.errors import TimeloomError
from timeloom.pages.state import link
from timeloom.pages.state.model_runs import InputText

_SETTINGS = tuple(item.name for item in fields(Settings))
# What still makes sense after a change of model.
_PORTABLE = (
    *("scope", "solver", "consistent", "day_first", "reference"),
    *("origin", "sample", "compared"),
)


@dataclass
class _Visit:
    choices: dict[str, Any] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    page: str = ""
    pages: Mapping[str, Page] = field(default_factory=dict)
    source: InputText | None = None
    # The choices that were left behind with each set of labels and types.
    set_aside: dict[object, dict[str, Any]] = field(default_factory=dict)
    # Looked up once in each run of the whole page.
    bundles: Mapping[str, Path] = field(default_factory=dict)
    pipelines: dict[str, Pipeline] = field(default_factory=dict)
    dragging: bool = False


def begin(page: str, pages: Mapping[str, Page]) -> None:
    visit = _visit()
    visit.page, visit.pages = page, pages
    visit.bundles, visit.pipelines, visit.dragging = {}, {}, False


def go_to(page: str) -> None:
    """Leave for "explore", "compare", "errors", "tune" or "annotate". Not for callbacks."""
    visit = _visit()
    st.switch_page(visit.pages[page.lower()], query_params=link.write_query(visit.choices))


def models() -> Mapping[str, Path]:
    """List the installed bundles by name."""
    visit = _visit()
    visit.bundles = visit.bundles or available_bundles()
    return visit.bundles


def current_model() -> str:
    known = models()
    if not known:
        raise TimeloomError("No model is installed. Reinstall Timeloom, or run `timeloom train`.")
    model: str = choice("model", "")
    return model if model in known else next(iter(known))


def choose_model(model: str) -> None:
    """Switch models. Edited constraints go along if they fit, and else wait for a switch back."""
    visit = _visit()
    kept = {name: value for name, value in visit.choices.items() if name in _PORTABLE}
    own = {name: value for name, value in visit.choices.items() if name not in _PORTABLE}
    # A damaged bundle must not stand in the way of leaving it, nor of the message that names it.
    with contextlib.suppress(TimeloomError):
        visit.set_aside[_scheme()] = own
    visit.choices = {**kept, "model": model}
    with contextlib.suppress(TimeloomError):
        visit.choices = visit.set_aside.get(_scheme(), {}) | visit.choices


def _scheme() -> object:
    vocabulary = current_pipeline().bundle.vocabulary()
    return vocabulary.labels, frozenset(vocabulary.types)


def current_pipeline() -> Pipeline:
    pipelines, model = _visit().pipelines, current_model()
    if model not in pipelines:
        pipelines[model] = pipeline_for(model)
    return pipelines[model]


def pipeline_for(model: str | Path) -> Pipeline:
    """The one pipeline of a bundle that all visitors share. Its weights load on first use."""
    folder = models().get(str(model), Path(model))
    with contextlib.suppress(OSError):
        return _shared_pipeline(str(folder), (folder / CONFIG).stat().st_mtime_ns)
    return Pipeline(model)


@st.cache_resource(max_entries=4, show_spinner=False)
def _shared_pipeline(folder: str, written: int) -> Pipeline:
    """``written`` is part of the key, so that a bundle trained again is loaded again."""
    return Pipeline(Path(folder))


def current_settings() -> Settings:
    visit, bundle = _visit(), current_pipeline().bundle
    chosen = {name: visit.choices[name] for name in _SETTINGS if name in visit.choices}
    return replace(bundle.settings, **chosen)


def apply_settings(settings: Settings) -> None:
    """Make these the settings of every page. Best called from a widget's callback."""
    defaults = current_pipeline().bundle.settings
    reset_settings()
    for name in _SETTINGS:
        if name == "constraints" or getattr(settings, name) != getattr(defaults, name):
            choose(name, getattr(settings, name))


def reset_settings() -> None:
    forget(*_SETTINGS, "constraints_off", "tree_constraints_off", "bias")


def paper_constraints(bundle: Bundle) -> tuple[Constraint, ...]:
    """Those of Han et al. for the bundle's label set."""
    return PAPER_CONSTRAINTS.get(bundle.labels.name, ())


def choice(name: str, default: Any) -> Any:
    return _visit().choices.get(name, default)


def choose(name: str, value: object) -> None:
    """Record one of ``link.PARAMETERS``."""
    _visit().choices[name] = value


def chooser() -> Callable[[str, object], None]:
    """Give a ``choose`` that also works outside a run of the page."""
    return _visit().choices.__setitem__


def forget(*names: str) -> None:
    for name in names:
        _visit().choices.pop(name, None)


def current_source() -> InputText | None:
    return _visit().source


def set_source(source: InputText | None) -> None:
    _visit().source = source


def start_dragging() -> None:
    """Note that a slider is held. The next run of the whole page ends that."""
    _visit().dragging = True


def is_dragging() -> bool:
    return _visit().dragging


def report_error(message: str) -> None:
    """Leave a message for the sidebar's next run: a callback has nowhere to put one."""
    _visit().errors.append(message)


def take_errors() -> list[str]:
    visit = _visit()
    taken, visit.errors = visit.errors, []
    return taken


def write_link() -> None:
    wanted = link.write_query(_visit().choices)
    for name in link.PARAMETERS:
        if name in st.query_params and name not in wanted:
            del st.query_params[name]
    if any(st.query_params.get(name) != value for name, value in wanted.items()):
        st.query_params.update(wanted)


def write_place(**parameters: str | None) -> None:
    """Put a page's own view or selection in the URL, or with None take it out."""
    for name, value in parameters.items():
        if value and st.query_params.get(name) != value:
            st.query_params[name] = value
        elif not value and name in st.query_params:
            del st.query_params[name]


def _visit() -> _Visit:
    if "visit" not in st.session_state:
        choices, errors = link.read_query(st.query_params.to_dict())
        if "model" in choices and choices["model"] not in available_bundles():
            errors.append(f"There is no model {choices.pop('model')[:80]!r} on this machine.")
        st.session_state["visit"] = _Visit(choices, errors)
    visit: _Visit = st.session_state["visit"]
    return visit
