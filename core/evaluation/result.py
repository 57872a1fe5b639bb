"""Hold the result of an evaluation, and give it as text, JSON or a pandas table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from timeloom.core.constraints.settings import Settings
from timeloom.core.constraints.settings_file import settings_to_dict
from timeloom.core.corpora.corpus import Corpus
from timeloom.core.errors import TimeloomError
from timeloom.core.evaluation.reports import describe_settings, score_text, set_name
from timeloom.core.evaluation.scorecard import Scorecard

if TYPE_CHECKING:
    import pandas as pd

FORMAT = "timeloom-evaluation/1"
_COLUMNS = ("mentions", "measure", "title", "baseline", "constrained", "difference")


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """``cards`` has a scorecard from "predicted" mentions, one from "gold" mentions, or both."""

    model: str
    settings: Settings
    cards: Mapping[str, Scorecard]
    warnings: Sequence[str]

    def __post_init__(self) -> None:
        if not any(card.rows for card in self.cards.values()):
            raise TimeloomError(f"{self.model} predicts nothing that these documents label.")

    def __repr__(self) -> str:
        corpus, settings = self._corpus, describe_settings(self.settings)
        parts = [f"{self.model} on {set_name(corpus)}\nConstrained: {settings}"]
        given = "the annotation's mentions" if corpus.model_labelled else "gold mentions"
        parts += [
            f"From {given if start == 'gold' else 'raw text'}\n{score_text(card)}"
            for start, card in self.cards.items()
            if card.rows
        ]
        return "\n\n".join(parts)

    def to_dict(self) -> dict[str, Any]:
        corpus = self._corpus
        return {
            "format": FORMAT,
            "model": self.model,
            "corpus": corpus.name,
            "split": corpus.split,
            "documents": len(corpus.documents),
            "model_labelled": corpus.model_labelled,
            "settings": settings_to_dict(self.settings),
            "warnings": list(self.warnings),
            **{start: card.to_dict() for start, card in self.cards.items()},
        }

    def to_pandas(self) -> pd.DataFrame:
        """Give one row a measure, with values from 0 to 1."""
        import pandas as pd

        rows = [
            (start, key, row["title"], *(row.get(name, {}).get("value") for name in _COLUMNS[3:]))
            for start, card in self.cards.items()
            for key, row in card.to_dict().items()
        ]
        return pd.DataFrame(rows, columns=list(_COLUMNS))

    @property
    def _corpus(self) -> Corpus:
        return next(iter(self.cards.values())).corpus
