"""Frozen contextual word vectors, which both papers feed to a BiLSTM."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from timeloom.core.bundle import Bundle
from timeloom.core.document import Document, Mention
from timeloom.core.errors import TimeloomError
from timeloom.models.backbone import load_backbone, load_tokenizer, pick_device
from timeloom.models.system import Progress
from timeloom.models.training.features import cached_features
from timeloom.models.training.finish import read_weights
from timeloom.models.windows import Layout, Window, lay_out

_MIXED_LAYERS = 4
# A BiLSTM starts afresh after this many words, which bounds its memory on a long text.
_STRETCH = 4096


class FrozenBackbone:
    """Loads the backbone only when a window is not in the cache."""

    def __init__(
        self, name: str, window: int, *, persist: bool, progress: Progress | None = None
    ) -> None:
        self._name, self._window, self._persist, self._progress = name, window, persist, progress
        self._tokenizer = load_tokenizer(name, progress)

    @cached_property
    def _model(self) -> Any:
        return load_backbone(self._name, progress=self._progress).to(pick_device())

    def read(self, text: str) -> tuple[Layout, Tensor]:
        """[word, width] in half precision: the last four layers' mean at a word's first token."""
        layout = lay_out(Document(text), self._tokenizer, self._window)
        parts = [self._words(window) for window in layout.windows]
        return layout, torch.cat(parts) if parts else torch.zeros(0, 0)

    def _words(self, window: Window) -> Tensor:
        places = window.first[window.own - window.start :]

        def compute() -> Tensor:
            tokens = torch.from_numpy(window.tokens)[None].to(self._model.device)
            layers = self._model(tokens, output_hidden_states=True).hidden_states
            return torch.stack(layers[-_MIXED_LAYERS:]).mean(0)[0, places]

        key = f"words {self._name} {window.tokens.tolist()} {places.tolist()}"
        return cached_features(key, compute, persist=self._persist)


class Context(nn.Module):
    """A BiLSTM over a whole document: [word, inputs] to [word, 2 * hidden]."""

    def __init__(self, inputs: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, hidden, bidirectional=True, batch_first=True)
        self.dropout = dropout

    def forward(self, vectors: Tensor) -> Tensor:
        parts = []
        for part in torch.split(vectors, _STRETCH):
            # One mask for all the words: drawing one for each costs more than the LSTM does.
            mask = self.lstm.get_parameter("weight_ih_l0").new_ones(part.shape[1])
            mask = nn.functional.dropout(mask, self.dropout, self.training)
            parts.append(self.lstm((part.to(mask.device) * mask)[None])[0][0])
        return torch.cat(parts)


def word_spans(document: Document, mentions: Sequence[Mention], layout: Layout) -> Tensor:
    """[mention, 2]: its first and last word."""
    if mentions and not layout.words:
        raise TimeloomError(f"Document {document.id!r} has mentions, but no words.")
    spans = [layout.word_range(mention.start, mention.end) for mention in mentions]
    return torch.tensor(spans, dtype=torch.long).view(-1, 2)


def restore(model: nn.Module, wanted: Mapping[str, Tensor], bundle: Bundle) -> None:
    """Load a bundle's weights, which must be the ``wanted`` ones in name and shape."""
    weights = read_weights(bundle)
    shapes = [{name: tensor.shape for name, tensor in side.items()} for side in (weights, wanted)]
    if shapes[0] != shapes[1]:
        raise TimeloomError(
            f"The weights in {bundle.folder} do not fit its config or its backbone."
        )
    model.load_state_dict(weights, strict=False)
