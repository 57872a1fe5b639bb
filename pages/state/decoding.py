"""Decode for a page when a setting has moved, and say what the move did."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import partial

import streamlit as st

from timeloom.core.bundle import Bundle, text_digest
from timeloom.core.constraints.advice import advise
from timeloom.core.constraints.bias import Bias
from timeloom.core.constraints.report import ConstraintOutcome, ConstraintStatus, Report
from timeloom.core.constraints.settings import Settings
from timeloom.core.decode import Decoded, Redecoder, resolve
from timeloom.core.files.messages import counted
from timeloom.core.scores import Scores
from timeloom.core.timeline.build import with_timeline
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.state.model_runs import InputText, scores_of
from timeloom.pages.widgets import messages

_SYMBOLS = {"alpha": "α", "gamma": "γ", "theta": "θ"}
_NOT_ABOUT_LABELS = ("day_first", "reference", "tree_constraints", "tree_decoder")


@dataclass(frozen=True, eq=False)
class Solved:
    bundle: Bundle
    source: InputText
    settings: Settings
    bias: Bias | None
    scores: Scores
    decoded: Decoded
    decoder: Redecoder
    move: str = ""
    has_timeline: bool = False
    has_rows: bool = False  # the timeline's, for files; they wait until a slider rests

    @property
    def subject(self) -> str:
        """Changes when the mentions do, so that a view knows when to forget its zoom."""
        digest = text_digest(self.source.document.text)
        return f"{self.bundle.fingerprint}-{digest}-{self.source.keep_mentions}"

    def moved_to(self, settings: Settings) -> Solved:
        """Decode under other settings, with a timeline. This needs no session."""
        if settings == self.settings:
            return self
        decoded = self.decoder.add_timeline(self.decoder.decode(settings))
        move = _move(self, settings, self.bias, decoded)
        return replace(self, settings=settings, decoded=decoded, move=move, has_rows=False)


def solve(
    slot: str, source: InputText, *, bias: Bias | None = None, timeline: bool = True
) -> Solved:
    """Decode the source with the visitor's model and settings. Each ``slot`` keeps one result."""
    pipeline, settings = session.current_pipeline(), session.current_settings()
    scores = scores_of(pipeline, source)
    state, latest, rested = st.session_state, f"{slot}.solved", f"{slot}.rested"
    # A move is told from where its slider last came to rest.
    last, start = (
        item if item and (item.scores, item.source) == (scores, source) else None
        for item in (state.get(latest), state.get(rested))
    )
    inputs = scores, pipeline.bundle, bias
    decoder = remember(f"{slot}.decoder", inputs, partial(Redecoder, *inputs))
    solved: Solved | None = last
    if not solved or (solved.settings, solved.bias) != (settings, bias):
        decoded = decoder.decode(settings)
        move = _move(start, settings, bias, decoded) if start else ""
        solved = Solved(pipeline.bundle, source, settings, bias, scores, decoded, decoder, move)
    if timeline and not solved.has_timeline:
        solved = replace(solved, decoded=decoder.add_timeline(solved.decoded), has_timeline=True)
    document = solved.decoded.document
    if timeline and not solved.has_rows and not session.is_dragging():
        listed = replace(solved.decoded, document=with_timeline(document, document.timeline))
        solved = replace(solved, decoded=listed, has_rows=True)
    state[latest] = solved
    if not session.is_dragging():
        state[rested] = solved
    return solved


def show_notes(solved: Solved, *, on_dates: bool = True) -> None:
    """Show what a reader must know. A view with no dates leaves out the notes on those."""
    document = solved.decoded.document
    # What a move can change goes in the summary, so that the panes stay still under a slider.
    omitted = _shortfalls(solved.decoded.report)
    omitted += () if on_dates else resolve(solved.scores, solved.settings).notes
    with st.container(gap="xsmall", key="notes"):
        if solved.bundle.notice:
            messages.warning(solved.bundle.notice)
        if notes := [note for note in document.notes if note not in omitted]:
            messages.info("\n".join(notes))


def show_summary(solved: Solved) -> None:
    words, warns = summary(solved)
    with st.container(key="summary"):
        (messages.warning if warns else messages.info)(words)


def summary(solved: Solved) -> tuple[str, bool]:
    """Say what the constraints and the last move did, and whether that calls for a warning."""
    if solved.scores.pairs is None:
        return "This model builds a tree only. It has no pair labels to constrain.", False
    report = solved.decoded.report
    unmet = [f"{item.constraint}: {item.reason}" for item in _unmet(report)[:1]]
    words = " ".join(filter(None, (report.summary, *unmet, _hint(report), solved.move)))
    return words, bool(unmet) or not report.converged


def _shortfalls(report: Report) -> tuple[str, ...]:
    """Pick the warnings about unmet constraints, which the summary tells in its own words."""
    return tuple(
        warning
        for warning in report.warnings
        if warning.startswith("The constraints did not converge")
        or any(item.reason in warning for item in _unmet(report))
    )


def _unmet(report: Report) -> list[ConstraintOutcome]:
    short = ConstraintStatus.NOT_MET, ConstraintStatus.INFEASIBLE
    return [item for item in report.outcomes if item.status in short]


def _hint(report: Report) -> str:
    if any(item.status is ConstraintStatus.INFEASIBLE for item in report.outcomes):
        return "No step size can meet an infeasible constraint."
    return "" if report.converged else advise(report.trace, report.theta)


def _move(last: Solved, settings: Settings, bias: Bias | None, decoded: Decoded) -> str:
    moved = [
        _describe(name, getattr(last.settings, name), getattr(settings, name))
        for name in (item.name for item in fields(Settings))
        if getattr(last.settings, name) != getattr(settings, name) and name not in _NOT_ABOUT_LABELS
    ]
    moved += ["simulated bias"] if bias != last.bias else []
    if not moved or not decoded.report.pairs:
        return ""
    before, after = last.decoded.document.relations, decoded.document.relations
    flips = sum(old.label != new.label for old, new in zip(before, after, strict=True))
    lead = f"Your last move ({', '.join(moved)}) changed"
    if flips:
        return f"{lead} {counted(flips, 'label')}."
    return f"{lead} no label: {_why_not(last.decoded.report, decoded.report)}."


def _describe(name: str, old: object, new: object) -> str:
    if name in _SYMBOLS:
        return f"{_SYMBOLS[name]} {old:g} → {new:g}"
    return "consistency" if name == "consistent" else name.replace("_", " ")


def _why_not(before: Report, after: Report) -> str:
    if not before.outcomes and not after.outcomes:
        return "no constraint is on"
    old, new = (
        {item.constraint.triplet: item.multiplier for item in report.outcomes if item.multiplier}
        for report in (before, after)
    )
    if old == new:
        return "the multipliers came out as before" if new else "every multiplier is still zero"
    return "the multipliers moved, but overturned nothing more in this text"
