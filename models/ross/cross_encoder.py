"""Score a parent and child as a pair of pseudo-sentences, as BERT-FT does (section 3.2)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Self

import torch
from torch import Tensor, nn

from timeloom.core.document import Kind
from timeloom.core.text.sentences import plain, sentence_index
from timeloom.models.backbone import load_backbone, load_tokenizer
from timeloom.models.ross.config import RossConfig
from timeloom.models.ross.example import RankingExample, RankingLayer
from timeloom.models.system import Progress

Pair = tuple[str, str]

_ROOT_AND_DCT = ["root ROOT :", "document creation time TIMEX :"]
_CPU_BATCH, _GPU_BATCH = 4, 64


def pseudo_sentences(example: RankingExample) -> list[str]:
    """Table 1, for each node and then for ROOT and the DCT: words, label, a colon, the sentence."""
    found = []
    for node in example.nodes:
        start, end = (example.sentences or [(0, 0)])[sentence_index(example.sentences, node.start)]
        label = "EVENT" if node.kind is Kind.EVENT else "TIMEX"
        words = plain(f"{node.text} {label} : {example.document.text[start:end]}").split()
        found.append(" ".join(words).encode(errors="replace").decode())
    return found + _ROOT_AND_DCT


class CrossEncoder(nn.Module):
    centre: Tensor

    def __init__(self, config: RossConfig, progress: Progress | None = None) -> None:
        super().__init__()
        self.tokenizer = load_tokenizer(config.backbone, progress)
        self.tokenizer.enable_truncation(config.window)
        self.backbone = load_backbone(config.backbone, progress=progress)
        self._lora, self._bfloat16 = bool(config.rank), False
        if self._lora:
            from peft import LoraConfig, inject_adapter_in_model

            targets = ["query", "key", "value", "dense"]
            adapter = LoraConfig(r=config.rank, lora_alpha=2 * config.rank, target_modules=targets)
            inject_adapter_in_model(adapter, self.backbone.encoder.layer[-config.adapted_layers :])
        else:
            self.backbone.requires_grad_(True)
        size = self.backbone.config.hidden_size
        # [CLS] vectors are nearly alike, and their common part would swamp the gradient.
        self.register_buffer("centre", torch.zeros(size))
        self.pair = nn.Linear(size, config.width, bias=False)
        nn.init.zeros_(self.pair.weight)
        self.ranking = RankingLayer(config.width)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.backbone.train(mode and not self._lora)
        return self

    def forward(self, example: RankingExample) -> Tensor:
        """[event, slot, label]"""
        texts = pseudo_sentences(example)
        rows, slots = example.allowed.any(2).nonzero().unbind(1)
        ends = zip(
            example.parents[rows, slots].tolist(), example.children[rows].tolist(), strict=True
        )
        logits = self.centre.new_zeros(example.allowed.shape)
        logits[rows, slots] = self.rank(
            [(texts[parent], texts[child]) for parent, child in ends], example.features[rows, slots]
        )
        return logits

    def rank(self, pairs: Sequence[Pair], features: Tensor) -> Tensor:
        """[pair, label]"""
        order = sorted(range(len(pairs)), key=lambda place: sum(map(len, pairs[place])))
        size = _CPU_BATCH if self.centre.device.type == "cpu" else _GPU_BATCH
        encoded = [
            self.pair(self.encode([pairs[place] for place in order[start : start + size]]))
            for start in range(0, len(order), size)
        ]
        logits: Tensor = self.ranking(features, torch.cat(encoded)[torch.tensor(order).argsort()])
        return logits

    def encode(self, pairs: Sequence[Pair]) -> Tensor:
        """[pair, width]: the vector of [CLS]."""
        encodings = [self.tokenizer.encode(*pair) for pair in pairs]
        tokens, segments, present = (
            nn.utils.rnn.pad_sequence(
                [torch.tensor(getattr(encoding, name)) for encoding in encodings], batch_first=True
            ).to(self.centre.device)
            for name in ("ids", "type_ids", "attention_mask")
        )
        rounding = torch.autocast(tokens.device.type, torch.bfloat16) if self._bfloat16 else None
        with rounding or nullcontext():
            output = self.backbone(tokens, attention_mask=present, token_type_ids=segments)
        first: Tensor = output.last_hidden_state[:, 0]
        return first - self.centre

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
