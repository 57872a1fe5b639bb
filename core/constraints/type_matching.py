"""Match a constraint's types against those of mentions. ``*`` matches every event type."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from timeloom.core.document import DCT, ROOT

ANY_EVENT = "*"
# The type of both ends of a pinned pair that the model did not score. It counts in no share.
UNSCORED = "(pin)"
_NOT_EVENTS = ("TIME", DCT, ROOT, UNSCORED)


def matches(wanted: str, found: str) -> bool:
    return found not in _NOT_EVENTS if wanted == ANY_EVENT else found == wanted


def matching(wanted: str, found: NDArray[np.str_]) -> NDArray[np.bool_]:
    """Apply ``matches`` to an array of types."""
    mask: NDArray[np.bool_] = (
        ~np.isin(found, _NOT_EVENTS) if wanted == ANY_EVENT else found == wanted
    )
    return mask
