"""Show cases in their sentences, with gold beside both predictions and the user's tags."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from itertools import pairwise

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from timeloom.core.corpora.corpus import Corpus
from timeloom.core.errors import TimeloomError
from timeloom.core.evaluation.cases import Case, CaseLabel
from timeloom.core.evaluation.reports import reference_name
from timeloom.core.evaluation.tags import Address, TagStore
from timeloom.pages.widgets import messages
from timeloom.pages.widgets.controlled import controlled

PAGE_SIZE = 10
_ROLES = ("tl-first", "tl-second")


def show_cases(
    corpus: Corpus,
    cases: Sequence[Case],
    tags: Mapping[Address, Sequence[str]],
    view: object,
    head: DeltaGenerator,
) -> None:
    """``view`` names the list, so that another list starts on its first page.

    ``head`` is a row above the list with room for its page controls.
    """
    with st.container():
        if fault := st.session_state.pop("errors.tag_fault", None):
            messages.error(fault)
    if not cases:
        st.caption("Nothing falls in this group.")
        return
    last_view, page = st.session_state.get("errors.page", (None, 0))
    pages = math.ceil(len(cases) / PAGE_SIZE)
    page = min(page, pages - 1) if last_view == view else 0
    with head:
        _pager("head", view, page, len(cases))
    known = sorted({name for names in tags.values() for name in names}, key=str.casefold)
    for place, case in enumerate(cases[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]):
        with st.container(border=True):
            passage, answers, tagging = st.columns([5, 2.4, 2], gap="medium")
            passage.html(_passage(case))
            answers.html(_answers(corpus, case))
            with tagging:
                _tag_boxes(case, place, list(tags.get(case.address, ())), known)
    _pager("foot", view, page, len(cases))


def _tag_boxes(case: Case, place: int, own: list[str], known: Sequence[str]) -> None:
    # A list that takes new options would save its closest match in place of the typed words.
    st.text_input(
        "New tag",
        placeholder="Add a tag",
        label_visibility="collapsed",
        **controlled(
            f"errors.new_tag.{place}.{case.address}", "", lambda name: _tag(case, (), [name])
        ),
    )
    if known:
        st.multiselect(
            "Tags",
            known,
            placeholder="Your tags",
            filter_mode=None,
            select_all=False,
            wrap=True,
            label_visibility="collapsed",
            **controlled(f"errors.tags.{place}.{case.address}", own, partial(_tag, case, own)),
        )


def _pager(place: str, view: object, page: int, count: int) -> None:
    if count <= PAGE_SIZE:
        return
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        shown = min((page + 1) * PAGE_SIZE, count)
        st.caption(f"{page * PAGE_SIZE + 1:,} to {shown:,} of {count:,}", width="content")
        for label, target in (("Previous", page - 1), ("Next", page + 1)):
            st.button(
                label,
                key=f"errors.pager.{place}.{label}",
                disabled=not 0 <= target * PAGE_SIZE < count,
                on_click=st.session_state.update,
                args=({"errors.page": (view, target)},),
            )


def _tag(case: Case, old: Sequence[str], new: Sequence[str]) -> None:
    try:
        TagStore().change(
            case.address, [name for name in new if name not in old], set(old) - set(new)
        )
    except TimeloomError as error:
        st.session_state["errors.tag_fault"] = str(error)


def _passage(case: Case) -> str:
    roles = [*_ROLES[: len(case.subjects)], *["tl-parent"] * 3]
    marks = list(zip(case.mentions, roles, strict=False))
    passages = []
    for start, end in case.passages():
        edges = {edge for item, _ in marks for edge in (item.start, item.end) if start < edge < end}
        pieces = []
        for left, right in pairwise(sorted({start, end, *edges})):
            words = escape(case.document.text[left:right])
            role = next((role for item, role in marks if item.start <= left < item.end), None)
            pieces.append(f'<mark class="{role}">{words}</mark>' if role else words)
        passages.append("".join(pieces))
    shown = ("Kind of error", "Type pair", "Constraint")
    facts = [
        case.facets[name] for name in shown if not case.facets.get(name, "No ").startswith("No ")
    ]
    if case.document.date and "Basis of the date" in case.facets:
        facts.insert(0, f"written {case.document.date}")
    about = escape(" · ".join([case.document.id, *facts]))
    body = " […] ".join(passages)
    return f'<div class="tl-case">{body}<div class="tl-case-about">{about}</div></div>'


def _answers(corpus: Corpus, case: Case) -> str:
    def row(name: str, answer: CaseLabel, judged: bool = True) -> str:
        sign = '<i class="tl-yes">✓</i>' if answer.right else '<i class="tl-no">✗</i>'
        confidence = f"{answer.confidence:.2f}" if judged and answer.confidence is not None else ""
        cells = name, (sign if judged else "<i></i>") + escape(answer.wording), confidence
        return "".join(f"<span>{cell}</span>" for cell in cells)

    rows = (
        row(reference_name(corpus), case.gold, False),
        row("A", case.first, case.first.attempted),
        row("B", case.second, case.second.attempted),
    )
    return f'<div class="tl-answers">{"".join(rows)}</div>'
