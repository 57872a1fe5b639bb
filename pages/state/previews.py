"""Answer a dragged slider over HTTP, without running the page.

A run of any part of a page makes Streamlit render all of it in the browser, several times. That
takes longer than decoding does, so a view can offer to draw other settings by itself.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from timeloom.core.constraints.settings import Settings
from timeloom.core.errors import TimeloomError
from timeloom.pages.state import session

# Gives new data for each part of the page, by its key. It runs outside Streamlit.
Draw = Callable[[Settings], Mapping[str, Any]]
_SLIDERS = ("alpha", "gamma", "theta")
_PATH, _KEPT = "timeloom-preview", "live.preview"


@dataclass(frozen=True, eq=False)
class _Preview:
    draw: Draw
    settings: Settings
    choose: Callable[[str, object], None]
    token: str = field(default_factory=secrets.token_urlsafe)

    def respond(self, values: Mapping[str, float]) -> Response:
        changes: dict[str, Any] = dict(values)
        parts = self.draw(replace(self.settings, **changes))
        for name, value in values.items():
            self.choose(name, value)
        return JSONResponse(parts, headers={"Cache-Control": "no-store"})


# Only its session holds a preview, so it ends with that session, or with the page's next run.
_OPEN: WeakValueDictionary[str, _Preview] = WeakValueDictionary()


def offer(draw: Draw | None) -> dict[str, Any] | None:
    """Replace this visitor's preview, and tell the browser how to ask for it."""
    if last := st.session_state.pop(_KEPT, None):
        del _OPEN[last.token]
    if draw is None:
        return None
    preview = _Preview(draw, session.current_settings(), session.chooser())
    _OPEN[preview.token] = st.session_state[_KEPT] = preview
    return {"path": _PATH, "token": preview.token, "sliders": _SLIDERS}


async def _answer(request: Request) -> Response:
    """On a refusal the browser runs the page instead, which explains any fault."""
    if (preview := _OPEN.get(request.headers.get("X-Preview", ""))) is None:
        return Response(status_code=410)
    query = request.query_params
    try:
        values = {name: float(query[name]) for name in _SLIDERS if name in query}
        return await run_in_threadpool(preview.respond, values)
    except (ValueError, TimeloomError):
        return Response(status_code=422)


ROUTE = Route(f"/{_PATH}", _answer, methods=["POST"])
