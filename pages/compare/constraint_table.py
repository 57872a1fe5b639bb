"""Edit the constraints on pairs or on tree edges: one card each, and the tools beside them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from timeloom.core.bundle import Bundle
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.report import ConstraintOutcome, ConstraintStatus
from timeloom.core.constraints.settings import Constraint
from timeloom.core.constraints.type_matching import ANY_EVENT
from timeloom.core.constraints.vocabulary import Vocabulary
from timeloom.core.decode import Decoded
from timeloom.core.document import DCT, ROOT
from timeloom.core.errors import TimeloomError
from timeloom.core.files.messages import counted
from timeloom.core.formats.constraints_csv import constraints_to_csv, switched_from_csv
from timeloom.core.relations.algebra import TREE
from timeloom.core.trees.presets import commonest_preset
from timeloom.pages.compare.charts import constraint_name, types_name
from timeloom.pages.state import session
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.live import show_controls

_SCRIPT = Path(__file__).with_name("constraint_cards.js")


@dataclass(frozen=True)
class ConstraintTable:
    """``option`` is the field of Settings that it edits; ``ends`` names a link's two ends."""

    option: Literal["constraints", "tree_constraints"]
    ends: tuple[str, str]
    priors: Priors
    vocabulary: Vocabulary

    def show(self, decoded: Decoded | None) -> None:
        rows, on_tree = self._rows(), self.option == "tree_constraints"
        report = decoded and (decoded.tree_report if on_tree else decoded.report)
        outcomes = {item.constraint.triplet: item for item in (report.outcomes if report else ())}
        if rows:
            cards = [self._card(item, on, outcomes.get(item.triplet)) for item, on in rows.items()]
            show_controls(_SCRIPT, f"compare-{self.option}", {"cards": cards}, self._edit)
        elif on_tree and self.priors.counts:
            if st.button("Constrain the commonest edges", key="compare.commonest"):
                pool = session.current_pipeline().bundle.tree_pool
                preset = commonest_preset(session.current_settings(), self.priors, pool)
                session.choose("alpha", preset.alpha)
                self._store(preset.tree_constraints, ())
                st.rerun()
        else:
            messages.caption("There are no constraints. Add one, or choose Paper on the left.")

    def show_tools(self) -> None:
        rows = self._rows()
        self._show_adding()
        with st.popover("CSV", key=f"{self.option}.files"), st.container(width=340):
            st.file_uploader(
                "Load a file with the columns source_type, target_type, relation and prior",
                key=f"{self.option}.file",
                on_change=self._load,
            )
            st.download_button(
                "Save CSV",
                constraints_to_csv(
                    *([item for item in rows if rows[item] is on] for on in (True, False))
                ),
                f"{self.option}.csv",
                "text/csv",
                icon=":material/download:",
                key=f"{self.option}.save",
                on_click="ignore",
            )

    def show_fault(self) -> None:
        with st.container():
            if fault := st.session_state.pop(f"{self.option}.fault", None):
                messages.error(fault)

    def _card(
        self, constraint: Constraint, on: bool, outcome: ConstraintOutcome | None
    ) -> dict[str, Any]:
        trained = self.priors.share(*constraint.triplet)
        return {
            "id": ".".join(constraint.triplet),
            "name": constraint_name(constraint),
            "types": types_name(constraint),
            "label": constraint.relation,
            "on": on,
            "prior": (trained or 0) if constraint.prior is None else constraint.prior,
            "trained": None if constraint.prior is None else trained,
            "status": outcome.status.value if outcome else "" if on else "off",
            "result": _result(outcome) if outcome else "",
            "reason": outcome.reason if outcome else "",
        }

    def _edit(self, name: str, value: Any) -> None:
        """Apply a card's report, which is named "prior ID", "on ID" or "remove ID"."""
        action, _, card = name.partition(" ")
        for constraint, on in self._rows().items():
            if ".".join(constraint.triplet) == card:
                if action == "prior":
                    self._put(replace(constraint, prior=value), on)
                else:
                    self._put(constraint, bool(value) if action == "on" else None)

    def _show_adding(self) -> None:
        with st.popover("Add a constraint", key=f"{self.option}.new"), st.container(width=280):
            source, target = (
                st.selectbox(
                    f"{end} type",
                    (*self.vocabulary.types, ANY_EVENT),
                    format_func=lambda name: "* (any event)" if name == ANY_EVENT else name,
                    key=f"{self.option}.{end.lower()}",
                )
                for end in self.ends
            )
            label = st.selectbox("Label", self.vocabulary.labels, key=f"{self.option}.label")
            trained = self.priors.share(source, target, label)
            if trained is None:
                st.caption("The training data has no such links. The prior starts at 0.50.")
            else:
                total = self.priors.total(source, target)
                st.caption(f"The prior is {trained:.2f}, from {total:,} training links.")
            st.button("Add", type="primary", key=f"{self.option}.add", on_click=self._add)

    def _add(self) -> None:
        source, target, label = (
            st.session_state[f"{self.option}.{part.lower()}"] for part in (*self.ends, "label")
        )
        prior = 0.5 if self.priors.share(source, target, label) is None else None
        self._put(Constraint(source, target, label, prior), True)

    def _rows(self) -> dict[Constraint, bool]:
        """List each constraint and whether it is on, sorted so that a switch moves no card."""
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
        self._store(*(tuple(item for item in rows if rows[item] is n) for n in (True, False)))

    def _store(self, on: tuple[Constraint, ...], off: tuple[Constraint, ...]) -> None:
        session.choose(self.option, on)
        session.forget(f"{self.option}_off")
        if off:
            session.choose(f"{self.option}_off", off)

    def _load(self) -> None:
        if upload := st.session_state[f"{self.option}.file"]:
            try:
                self._store(*switched_from_csv(upload.getvalue(), upload.name, self.vocabulary))
            except TimeloomError as error:
                st.session_state[f"{self.option}.fault"] = str(error)


def table_for(bundle: Bundle, *, on_tree: bool) -> ConstraintTable:
    """Choose the table to edit. A model with no parser has constraints only on its pairs."""
    if not (on_tree and (bundle.tree_pool or bundle.settings.tree_constraints)):
        return ConstraintTable(
            "constraints", ("Source", "Target"), bundle.priors, bundle.vocabulary()
        )
    seen = (name for triplet in bundle.tree_priors.counts for name in triplet[:2])
    types = tuple(dict.fromkeys((*bundle.event_types, *seen, "TIME", DCT, ROOT)))
    return ConstraintTable(
        "tree_constraints", ("Child", "Parent"), bundle.tree_priors, Vocabulary(TREE.labels, types)
    )


def _result(outcome: ConstraintOutcome) -> str:
    before, after = outcome.before.value, outcome.after.value
    if outcome.status is ConstraintStatus.SKIPPED or before is None or after is None:
        return counted(outcome.after.pairs, "pair")
    return f"{before:.0%} → {after:.0%}, λ {outcome.multiplier:+.2f}"
