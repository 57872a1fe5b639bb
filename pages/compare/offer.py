"""Find settings that change labels in a text where the visitor's change few or none."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from timeloom.core.constraints.pair_rows import pair_rows
from timeloom.core.constraints.presets import NARRATIVETIME, shifted_presets
from timeloom.core.constraints.report import Cause
from timeloom.core.constraints.settings import Scope, Settings, Solver
from timeloom.core.decode import Decoded, decode
from timeloom.core.files.messages import counted
from timeloom.pages.state import session
from timeloom.pages.state.decoding import Solved
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages

_TIGHT, _FEW = 0.01, 5
_SET = ("constraints", "alpha", "gamma", "theta", "solver")


@dataclass(frozen=True)
class Proposal:
    """``name`` goes on the button, and ``about`` in a sentence."""

    name: str
    about: str
    settings: Settings
    decoded: Decoded


def show_offer(solved: Solved) -> Decoded | None:
    """Say why the constraints do little, and offer settings that do more.

    Until the visitor sets anything, an empty list gives way to a preview, which is returned.
    """
    report = solved.decoded.report
    count = len(report.changed_by(Cause.CONSTRAINT))
    untouched = all(session.choice(name, None) is None for name in _SET)
    if not report.pairs or count >= (_FEW if untouched else 1):
        return None
    inputs = solved.scores, solved.settings, solved.bias
    offer = None
    if not session.is_dragging():
        offer = remember("compare.offer", inputs, partial(_find, solved, count, untouched))
    preview = offer.decoded if offer and untouched and not count else None
    whose = "The model’s own constraints" if untouched else "The constraints"
    words = f"{whose} change {counted(count, 'label') if count else 'no label'} here"
    words += "." if count else f": {report.why_idle}."
    if untouched and not solved.settings.constraints:
        words = "This model comes with no constraints."
    if offer:
        more = counted(len(offer.decoded.report.changed_by(Cause.CONSTRAINT)), "label")
        words += (
            f" Below is a preview of {offer.about}, which changes {more}."
            if preview
            else f" With {offer.about}, {more} would change."
        )
    with st.container(horizontal=True, vertical_alignment="center", key="compare-offer"):
        messages.info(words)
        # The sidebar must follow, which a run of the live part alone would not bring about.
        if offer and st.button(f"Use {offer.name}", type="primary", key="compare.offer"):
            _apply(solved.settings, offer.settings)
            st.rerun()
    return preview


def _find(solved: Solved, count: int, untouched: bool) -> Proposal | None:
    for name, about, wanted in _candidates(solved, untouched):
        settings = replace(solved.settings, **{key: getattr(wanted, key) for key in _SET})
        decoded = decode(solved.scores, solved.bundle, settings, timeline=False, bias=solved.bias)
        if decoded.report.converged and len(decoded.report.changed_by(Cause.CONSTRAINT)) > count:
            return Proposal(name, about, settings, decoded)
    return None


def _candidates(solved: Solved, untouched: bool) -> Iterator[tuple[str, str, Settings]]:
    """A visitor's own constraints, held more tightly, come before any others."""
    settings, scores = solved.settings, solved.scores
    if not untouched and settings.constraints and settings.theta > _TIGHT:
        name = f"θ = {_TIGHT}"
        yield name, name, replace(settings, theta=_TIGHT, solver=Solver.LAGRANGIAN)
    if scores.pairs is None:
        return
    table = solved.bundle.pool if settings.scope is Scope.REFERENCE else None
    table = table or pair_rows(scores.document, scores.pairs, (), None).table()
    for shifted in shifted_presets(scores.pairs.labels, table):
        label, prior = shifted.constraints[0].relation, shifted.constraints[0].prior
        held = f"{prior:.0%} {label} among pairs of events"
        if shifted.constraints == (NARRATIVETIME,):
            yield "this convention", f"the NarrativeTime corpus’s convention ({held})", shifted
        else:
            yield "this constraint", f"an example constraint ({held})", shifted


def _apply(current: Settings, wanted: Settings) -> None:
    """Constraints that the visitor chose are switched off, so that none is lost."""
    taken = {item.triplet for item in wanted.constraints}
    own = (*session.choice("constraints_off", ()), *session.choice("constraints", ()))
    session.forget("constraints_off")
    if off := tuple(item for item in own if item.triplet not in taken):
        session.choose("constraints_off", off)
    for name in _SET:
        if getattr(wanted, name) != getattr(current, name):
            session.choose(name, getattr(wanted, name))
