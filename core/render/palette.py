"""Colours that colour-blind readers can tell apart (Okabe and Ito's), on light and on dark.

A colour is a hex value that serves both themes, or a ``$name`` that the page looks up in its theme.
"""

from __future__ import annotations

import zlib

BLUE, ORANGE, GREEN, PINK = "#2b8fd0", "#e69f00", "#009e73", "#cc79a7"
VERMILION, SKY, OLIVE, GREY = "#d55e00", "#56b4e9", "#a89f1c", "#8892a0"

INK, MUTED, LINE, FAINT = "$ink", "$muted", "$line", "$faint"
PAPER, PANEL, ACCENT, CHANGED = "$paper", "$panel", "$accent", "$changed"
THEMES = {
    "light": {
        INK: "#1c2530",
        MUTED: "#566373",
        LINE: "#7c8999",
        FAINT: "#d8dee6",
        PAPER: "#ffffff",
        PANEL: "#f1f4f8",
        ACCENT: "#0b6aa8",
        CHANGED: "#b84f00",
    },
    "dark": {
        INK: "#e6ebf1",
        MUTED: "#a3afbd",
        LINE: "#8391a2",
        FAINT: "#303b48",
        PAPER: "#11161d",
        PANEL: "#1c242e",
        ACCENT: "#6cb8ee",
        CHANGED: "#ff9b52",
    },
}

TYPE_COLOURS = {
    "OCCURRENCE": BLUE,
    "REPORTING": ORANGE,
    "STATE": GREEN,
    "I_STATE": PINK,
    "I_ACTION": VERMILION,
    "ASPECTUAL": OLIVE,
    "PERCEPTION": SKY,
    "PROBLEM": VERMILION,
    "TEST": PINK,
    "TREATMENT": GREEN,
    "EVIDENTIAL": ORANGE,
    "CLINICAL_DEPT": OLIVE,
    **dict.fromkeys(("TIME", "DATE", "DURATION", "SET", "DCT", "ROOT", ""), GREY),
}
LABEL_COLOURS = {
    "BEFORE": BLUE,
    "AFTER": ORANGE,
    "INCLUDES": GREEN,
    "IS_INCLUDED": PINK,
    "SIMULTANEOUS": VERMILION,
    "OVERLAP": GREEN,
    "VAGUE": GREY,
    "DEPENDS_ON": GREY,
}
_SPARE = (BLUE, ORANGE, GREEN, PINK, VERMILION, SKY, OLIVE)


def type_colour(name: str) -> str:
    """For a mention's type. One that we do not know always gets the same colour."""
    return TYPE_COLOURS.get(name.upper()) or _spare(name)


def label_colour(name: str) -> str:
    """For a relation's or a tree edge's label."""
    return LABEL_COLOURS.get(name.upper()) or _spare(name)


def _spare(name: str) -> str:
    return _SPARE[zlib.crc32(name.encode(errors="replace")) % len(_SPARE)]
