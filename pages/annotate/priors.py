"""Count a project's reviewed relations, and offer them as the priors of the constraints."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd
import streamlit as st

from timeloom.core.annotation.store.gold import project_documents
from timeloom.core.annotation.store.project import Project
from timeloom.core.constraints.priors import count_priors
from timeloom.core.constraints.problem import MIN_PAIRS
from timeloom.pages.state import session
from timeloom.pages.state.memo import remember
from timeloom.pages.widgets import messages


def show_priors(project: Project) -> None:
    state = project.path, project.path.stat().st_mtime_ns
    priors = remember(
        "annotate.priors", state, lambda: count_priors(project_documents(project.path))
    )
    bundle, settings = session.current_pipeline().bundle, session.current_settings()
    constraints = settings.constraints or session.paper_constraints(bundle)
    totals = [priors.total(item.source_type, item.target_type) for item in constraints]
    updated = tuple(
        replace(item, prior=round(priors.share(*item.triplet) or 0, 4))
        if total >= MIN_PAIRS
        else item
        for item, total in zip(constraints, totals, strict=True)
    )
    rows = [
        {
            "Constraint": " · ".join(item.triplet),
            "Model's prior": bundle.priors.share(*item.triplet),
            "Project's": priors.share(*item.triplet),
            "Pairs": total,
        }
        for item, total in zip(constraints, totals, strict=True)
    ]
    share = st.column_config.NumberColumn(format="percent")
    config = dict.fromkeys(("Model's prior", "Project's"), share)
    st.dataframe(pd.DataFrame(rows), hide_index=True, column_config=config)
    st.caption(
        f"A constraint needs {MIN_PAIRS} reviewed pairs to take the project's share. Next asks "
        "about doubtful pairs first, so the shares are fair only once documents are finished."
    )
    if st.button(
        "Use these priors",
        disabled=max(totals, default=0) < MIN_PAIRS,
        on_click=session.apply_settings,
        args=(replace(settings, constraints=updated),),
    ):
        messages.success("Every page now uses them. Compare can save them as a constraints file.")
