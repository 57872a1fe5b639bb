"""The editable table of constraints, on pairs or on tree edges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import streamlit as st

from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.report import ConstraintOutcome, ConstraintStatus
from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.errors import TimeloomError
from timeloom.core.formats.constraints_csv import constraints_from_csv, constraints_to_csv
from timeloom.pages.compare.charts import constraint_name
from timeloom.pages.state import session
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

_COLUMNS = (4.2, 3.2, 3.4, 1)
_BADGES = {
    ConstraintStatus.MET: ":green-badge[:material/check: met]",
    ConstraintStatus.NOT_MET: ":orange-badge[:material/priority_high: not met]",
    ConstraintStatus.SKIPPED: ":gray-badge[skipped]",
    ConstraintStatus.INFEASIBLE: ":red-badge[:material/block: infeasible]",
}


@dataclass(frozen=True)
class ConstraintTable:
    """``option`` is the field of Settings that it edits; ``ends`` names a link's two ends."""

    option: Literal["constraints", "tree_constraints"]
    ends: tuple[str, str]
    priors: Priors
    vocabulary: Vocabulary

    def show(self, outcomes: Sequence[ConstraintOutcome]) -> None:
        by_triplet = {outcome.constraint.triplet: outcome for outcome in outcomes}
        with st.container(gap="xsmall", key=f"rows-of-{self.option}"):
            for constraint, on in (rows := self._rows()).items():
                self._show_row(constraint, on, by_triplet.get(constraint.triplet))
            if not rows:
                st.caption("There are no constraints yet.")
        with st.container(horizontal=True):
            self._show_adding()
            with st.popover("Load CSV", icon=":material/upload:", key=f"{self.option}.load"):
                st.file_uploader(
                    "Columns: source_type, target_type, relation, prior",
                    key=f"{self.option}.file",
                    on_change=self._load,
                )
            st.download_button(
                "Save CSV",
                constraints_to_csv([constraint for constraint, on in rows.items() if on]),
                f"{self.option}.csv",
                "text/csv",
                icon=":material/download:",
                key=f"{self.option}.save",
                on_click="ignore",
            )
        with st.container():
            if fault := st.session_state.pop(f"{self.option}.fault", None):
                messages.error(fault)

    def _show_row(
        self, constraint: Constraint, on: bool, outcome: ConstraintOutcome | None
    ) -> None:
        key = ".".join((self.option, *constraint.triplet))
        name = messages.literal(constraint_name(constraint))
        counted = self.priors.share(*constraint.triplet)
        prior = constraint.prior if constraint.prior is not None else counted
        switch, slider, result, buttons = st.columns(_COLUMNS, vertical_alignment="center")
        switch.toggle(name, **controlled(f"{key}.on", on, partial(self._put, constraint)))
        slider.slider(
            f"Prior of {name}",
            0.0,
            1.0,
            step=0.01,
            format="prior %.2f",
            disabled=not on,
            label_visibility="collapsed",
            **controlled(
                f"{key}.prior",
                round(float(prior or 0), 2),
                lambda value: self._put(replace(constraint, prior=round(value, 2)), True),
            ),
        )
        if outcome:
            result.markdown(_result(outcome), help=messages.literal(outcome.reason) or None)
        with buttons.container(horizontal=True, gap="xsmall", horizontal_alignment="right"):
            if constraint.prior is not None and counted is not None:
                st.button(
                    ":material/undo:",
                    help=f"Go back to the prior of the training data, {counted:.2f}",
                    type="tertiary",
                    key=f"{key}.undo",
                    on_click=self._put,
                    args=(replace(constraint, prior=None), on),
                )
            st.button(
                ":material/delete:",
                help="Remove",
                type="tertiary",
                key=f"{key}.remove",
                on_click=self._put,
                args=(constraint, None),
            )

    def _show_adding(self) -> None:
        with st.popover("Add a constraint", icon=":material/add:", key=f"{self.option}.new"):
            source, target = (
                st.selectbox(
                    f"{end} type", self.vocabulary.types, key=f"{self.option}.{end.lower()}"
                )
                for end in self.ends
            )
            label = st.selectbox("Label", self.vocabulary.labels, key=f"{self.option}.label")
            counted = self.priors.share(source, target, label)
            if counted is None:
                st.caption("The training data has no such links. The prior starts at 0.50.")
            else:
                total = self.priors.total(source, target)
                st.caption(f"The prior is {counted:.2f}, from {total:,} training links.")
            st.button(
                "Add",
                type="primary",
                key=f"{self.option}.add",
                on_click=self._add,
                args=(0.5 if counted is None else None,),
            )

    def _add(self, prior: float | None) -> None:
        source, target, label = (
            st.session_state[f"{self.option}.{part.lower()}"] for part in (*self.ends, "label")
        )
        self._put(Constraint(source, target, label, prior), True)

    def _rows(self) -> dict[Constraint, bool]:
        """Each constraint and whether it is on. Sorted, so that a switch does not move its row."""
        off = session.choice(f"{self.option}_off", ())
        rows = {item.triplet: (item, False) for item in off}
        rows |= {
            item.triplet: (item, True) for item in getattr(session.current_settings(), self.option)
        }
        return dict(rows[triplet] for triplet in sorted(rows))

    def _put(self, constraint: Constraint, on: bool | None) -> None:
        """Add or replace a row, or with None remove it."""
        rows = {
            item: was for item, was in self._rows().items() if item.triplet != constraint.triplet
        }
        if on is not None:
            rows[constraint] = on
        session.choose(self.option, tuple(item for item in rows if rows[item]))
        session.forget(f"{self.option}_off")
        if off := tuple(item for item in rows if not rows[item]):
            session.choose(f"{self.option}_off", off)

    def _load(self) -> None:
        if upload := st.session_state[f"{self.option}.file"]:
            try:
                loaded = constraints_from_csv(upload.getvalue(), upload.name, self.vocabulary)
            except TimeloomError as error:
                st.session_state[f"{self.option}.fault"] = str(error)
            else:
                session.choose(self.option, loaded)
                session.forget(f"{self.option}_off")


def _result(outcome: ConstraintOutcome) -> str:
    before, after = outcome.before.value, outcome.after.value
    if outcome.status is ConstraintStatus.SKIPPED or before is None or after is None:
        return f"{_BADGES[outcome.status]} :small[{outcome.after.pairs:,} pairs]"
    return (
        f"{_BADGES[outcome.status]} :small[{before:.0%} → {after:.0%}, "
        f"λ = {outcome.multiplier:+.2f}]"
    )
