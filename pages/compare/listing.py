"""Show a list of pairs or nodes, one of which is chosen by a click or the arrow keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from timeloom.core.render.palette import label_colour

MOST_ROWS = 300
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


class ListedChange(NamedTuple):
    id: str
    name: str
    before: str
    after: str
    marked: bool = False


def show_list(
    key: str,
    rows: Iterable[ListedChange],
    count: int,
    selected: str | None,
    select: Callable[[str], None],
    *,
    empty: str,
) -> None:
    """``count`` is the number of rows, of which only the first are drawn."""

    def report() -> None:
        if picked := st.session_state[key].get("picked"):
            select(picked)

    shown = list(islice(rows, MOST_ROWS))
    labels = {label for row in shown for label in (row.before, row.after)}
    note = f"These are the first {MOST_ROWS} of {count:,}." if count > MOST_ROWS else ""
    data = {
        "rows": shown,
        "colours": {label: label_colour(label.removeprefix("not ")) for label in sorted(labels)},
        "selected": selected,
        "note": note if shown else empty,
    }
    component = st.components.v2.component("timeloom_list", js=_SCRIPT, isolate_styles=False)
    component(key=key, data=data, on_picked_change=report)
