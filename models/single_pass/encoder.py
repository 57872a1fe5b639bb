"""The backbone as a frozen lower part and an upper part that LoRA adapts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

_MIXED_LAYERS = 3
LORA_SCALE = 2


class Encoder(nn.Module):
    """Runs a BERT-like model's own sublayers, to stop between layers and to keep the attention.

    Which words attend to which is a free stand-in for a parse, and the pair heads read it.
    """

    def __init__(self, backbone: Any, frozen_layers: int) -> None:
        super().__init__()
        self.embeddings = backbone.embeddings
        self.frozen = backbone.encoder.layer[:frozen_layers]
        self.adapted = backbone.encoder.layer[frozen_layers:]
        self.heads: int = backbone.config.num_attention_heads
        self.width: int = backbone.config.hidden_size
        self.maps: int = self.heads * len(self.adapted)
        # RoBERTa numbers positions from after its padding token.
        self._first_position: int = getattr(self.embeddings, "padding_idx", -1) + 1

    def forward(self, tokens: Tensor, padding: Tensor | None = None) -> tuple[Tensor, Tensor]:
        return self.upper(self.lower(tokens, padding), padding)

    def lower(self, tokens: Tensor, padding: Tensor | None = None) -> Tensor:
        """[window, token] to [window, token, width]. ``padding`` is true past the end."""
        table = self.embeddings
        positions = torch.arange(tokens.shape[1], device=tokens.device) + self._first_position
        hidden: Tensor = table.LayerNorm(
            table.word_embeddings(tokens)
            + table.position_embeddings(positions)
            + table.token_type_embeddings.weight[0]
        )
        for layer in self.frozen:
            hidden, _ = self._layer(layer, hidden, padding)
        return hidden

    def upper(self, hidden: Tensor, padding: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Features [window, token, width], and attention [window, map, from token, to token]."""
        outputs, maps = [], []
        for layer in self.adapted:
            hidden, attention = self._layer(layer, hidden, padding)
            outputs.append(hidden)
            maps.append(attention)
        return torch.stack(outputs[-_MIXED_LAYERS:]).mean(0), torch.cat(maps, 1)

    def add_adapter(self, rank: int) -> None:
        from peft import LoraConfig, inject_adapter_in_model

        targets = ["query", "key", "value", "dense"]
        config = LoraConfig(r=rank, lora_alpha=LORA_SCALE * rank, target_modules=targets)
        inject_adapter_in_model(config, self.adapted)

    def store_in_bfloat16(self) -> None:
        """Convert the adapted layers' frozen matrices once, as autocast would at each step."""
        for name, weight in self.adapted.named_parameters():
            if ".base_layer." in name:
                weight.data = weight.data.bfloat16()

    def merge_adapter(self, weights: Mapping[str, Tensor]) -> None:
        """Fold stored LoRA factors into the backbone, so that inference pays nothing for them."""
        for key, down in weights.items():
            if ".lora_A." in key:
                up = weights[key.replace(".lora_A.", ".lora_B.")]
                linear = self.get_submodule(key.partition(".lora_A.")[0])
                assert isinstance(linear, nn.Linear)
                linear.weight.data = linear.weight + LORA_SCALE * up.float() @ down.float()

    def _layer(self, layer: Any, hidden: Tensor, padding: Tensor | None) -> tuple[Tensor, Tensor]:
        part, size = layer.attention.self, self.width // self.heads
        query, key, value = (
            project(hidden).reshape(hidden.shape[0], -1, self.heads, size).transpose(1, 2)
            for project in (part.query, part.key, part.value)
        )
        logits = (query * size**-0.5) @ key.transpose(2, 3)
        if padding is not None:
            logits = logits.masked_fill(padding[:, None, None], float("-inf"))
        attention = logits.softmax(-1)
        context = (attention @ value).transpose(1, 2).reshape(hidden.shape[0], -1, self.width)
        hidden = layer.attention.output(context, hidden)
        return layer.output(layer.intermediate(hidden), hidden), attention
