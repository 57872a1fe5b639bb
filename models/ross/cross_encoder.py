"""Score a parent and child as a pair of pseudo-sentences, as BERT-FT does (section 3.2)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor, nn

from timeloom.models.backbone import load_backbone, load_tokenizer
from timeloom.models.ross.config import RossConfig
from timeloom.models.ross.example import RankingExample, RankingLayer
from timeloom.models.ross.pseudo_sentences import Pair, pseudo_sentences
from timeloom.models.system import Progress
from timeloom.models.training.features import cached_features

_CPU_BATCH, _GPU_BATCH = 16, 64


class _Tokenised(NamedTuple):
    tokens: Tensor  # [pair, token]
    segments: Tensor  # [pair, token]
    present: Tensor  # [pair, token]: false in the padding
    read: Tensor  # [pair, token]: true at [CLS], and at the two nodes if they are read
    order: Tensor  # [pair, vector]: each one's row among the tokens that are read


class CrossEncoder(nn.Module):
    """Runs BERT's sublayers on the tokens of all pairs end to end, so that padding is free."""

    centre: Tensor

    def __init__(self, config: RossConfig, progress: Progress | None = None) -> None:
        super().__init__()
        self.config = config
        self.tokenizer = load_tokenizer(config.backbone, progress)
        self.tokenizer.enable_truncation(config.window)
        self.backbone = load_backbone(config.backbone, config.layers, progress)
        layers = self.backbone.encoder.layer
        self._frozen = max(len(layers) - config.adapted_layers, 0) if config.rank else 0
        self._bfloat16 = False
        self._remembered: dict[Pair, Tensor] = {}
        if config.rank:
            from peft import LoraConfig, inject_adapter_in_model

            targets = ["query", "key", "value", "dense"]
            adapter = LoraConfig(r=config.rank, lora_alpha=2 * config.rank, target_modules=targets)
            inject_adapter_in_model(adapter, layers[self._frozen :])
        else:
            self.backbone.requires_grad_(True)
        size = self.backbone.config.hidden_size * (3 if config.read_nodes else 1)
        # [CLS] vectors are nearly alike, and their common part would swamp the gradient.
        self.register_buffer("centre", torch.zeros(size))
        self.dropout = nn.Dropout(config.dropout if config.read_nodes else 0)
        self.pair = nn.Linear(size, config.width, bias=False)
        nn.init.zeros_(self.pair.weight)
        self.ranking = RankingLayer(config.width)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.backbone.train(mode and not self.config.rank)
        return self

    def forward(self, example: RankingExample) -> Tensor:
        """[event, slot, label]"""
        offered = example.allowed.any(2)
        logits = self.centre.new_zeros(example.allowed.shape)
        logits[offered] = self.rank(self.candidates(example), example.features[offered])
        return logits

    def candidates(self, example: RankingExample) -> list[Pair]:
        """List every event's pairs with its candidate parents."""
        texts = pseudo_sentences(example, self.config.context)
        rows, slots = example.allowed.any(2).nonzero().unbind(1)
        parents, children = example.parents[rows, slots].tolist(), example.children[rows].tolist()
        return [(texts[a], texts[b]) for a, b in zip(parents, children, strict=True)]

    def rank(self, pairs: Sequence[Pair], features: Tensor) -> Tensor:
        """[pair, label]"""
        encoded = [self.pair(self.dropout(self.encode(batch))) for batch in self.batches(pairs)]
        logits: Tensor = self.ranking(features, torch.cat(encoded))
        return logits

    def batches(self, pairs: Sequence[Pair]) -> list[Sequence[Pair]]:
        size = _CPU_BATCH if self.centre.device.type == "cpu" else _GPU_BATCH
        return [pairs[start : start + size] for start in range(0, len(pairs), size)]

    def encode(self, pairs: Sequence[Pair]) -> Tensor:
        """[pair, width]: the vector of [CLS], and with ``read_nodes`` those of the two nodes."""
        batch = self._tokenise(pairs)
        *middle, last = self.backbone.encoder.layer[self._frozen :]
        with self._precision():
            if all(pair in self._remembered for pair in pairs):
                hidden = torch.cat([self._remembered[pair].to(self.centre) for pair in pairs])
            else:
                hidden = self._frozen_output(batch)
            for layer in middle:
                hidden = _run_layer(layer, hidden, batch.present, batch.present)
            hidden = _run_layer(last, hidden, batch.present, batch.read)
        return hidden[batch.order].flatten(1) - self.centre

    def remember(self, pairs: Sequence[Pair], *, persist: bool) -> None:
        """Keep the frozen layers' output for these pairs, so that an epoch runs only the rest."""
        batch = self._tokenise(pairs)
        key = f"pairs {self.config.backbone} {self._frozen} {batch.tokens.tolist()}"
        with self._precision():
            hidden = cached_features(key, lambda: self._frozen_output(batch), persist=persist)
        parts = torch.split(hidden, batch.present.sum(1).tolist())
        self._remembered.update(zip(pairs, parts, strict=True))

    def _tokenise(self, pairs: Sequence[Pair]) -> _Tokenised:
        encodings = [self.tokenizer.encode(parent.text, child.text) for parent, child in pairs]
        tokens, segments, present = (
            nn.utils.rnn.pad_sequence(
                [torch.tensor(getattr(encoding, name)) for encoding in encodings], batch_first=True
            )
            for name in ("ids", "type_ids", "attention_mask")
        )
        sides = (0, 1) if self.config.read_nodes else ()
        # [CLS] stands in for a node that the window cut off.
        places = torch.tensor(
            [
                [0, *(encoding.char_to_token(pair[side].node, side) or 0 for side in sides)]
                for pair, encoding in zip(pairs, encodings, strict=True)
            ]
        )
        read = torch.zeros_like(present).scatter(1, places, 1)
        order = read.flatten().cumsum(0).view_as(read).gather(1, places) - 1
        parts = tokens, segments, present.bool(), read.bool(), order
        return _Tokenised(*(part.to(self.centre.device) for part in parts))

    def _frozen_output(self, batch: _Tokenised) -> Tensor:
        """[token, width]"""
        embedded = self.backbone.embeddings(input_ids=batch.tokens, token_type_ids=batch.segments)
        hidden: Tensor = embedded[batch.present]
        for layer in self.backbone.encoder.layer[: self._frozen]:
            hidden = _run_layer(layer, hidden, batch.present, batch.present)
        return hidden

    def _precision(self) -> torch.autocast | nullcontext[None]:
        device = self.centre.device.type
        return torch.autocast(device, torch.bfloat16) if self._bfloat16 else nullcontext()

    @contextmanager
    def in_bfloat16(self) -> Iterator[None]:
        """Round the frozen maps once, as autocast would at every call, and restore them after."""
        maps = [module for module in self.backbone.modules() if isinstance(module, nn.Linear)]
        frozen = [w for module in maps for w in module.parameters() if not w.requires_grad]
        exact = [weight.data for weight in frozen]
        for weight in frozen:
            weight.data = weight.data.bfloat16()
        self._bfloat16 = True
        try:
            yield
        finally:
            self._bfloat16 = False
            for weight, data in zip(frozen, exact, strict=True):
                weight.data = data

    def trained_weights(self) -> dict[str, Tensor]:
        named = self.named_parameters()
        return {"centre": self.centre} | {name: w for name, w in named if w.requires_grad}

    def merge_adapter(self) -> None:
        """Fold LoRA into the backbone, so that inference pays nothing for it."""
        for module in self.backbone.modules():
            if hasattr(module, "lora_A"):
                module.merge()


def _run_layer(layer: Any, hidden: Tensor, present: Tensor, wanted: Tensor) -> Tensor:
    """Map the vectors [token, width] of the ``present`` tokens to those of the ``wanted`` ones."""
    part, asking = layer.attention.self, hidden[wanted[present]]

    def by_head(rows: Tensor, filled: Tensor) -> Tensor:
        padded = rows.new_zeros(*filled.shape, rows.shape[1]).index_put((filled,), rows)
        return padded.view(*filled.shape, part.num_attention_heads, -1).transpose(1, 2)

    context = nn.functional.scaled_dot_product_attention(
        by_head(part.query(asking), wanted),
        by_head(part.key(hidden), present),
        by_head(part.value(hidden), present),
        present[:, None, None],
        part.dropout.p * part.training,
    )
    attended = layer.attention.output(context.transpose(1, 2)[wanted].flatten(1), asking)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output
