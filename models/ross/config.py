"""Configure one of Ross et al.'s systems. A recipe sets this and a bundle stores it."""

from __future__ import annotations

from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field


class Variant(StrEnum):
    PREVIOUS_NODE = "previous-node"
    RULES = "rules"
    BILSTM = "bilstm"
    BILSTM_GLOVE = "bilstm-glove"
    BILSTM_BERT = "bilstm-bert"
    BERT_FT = "bert-ft"

    @property
    def learned(self) -> bool:
        return self not in (Variant.PREVIOUS_NODE, Variant.RULES)


class RossConfig(BaseModel):
    model_config = ConfigDict(extra="forbid")

    variant: Variant
    mentions_from: str = "news"  # the bundle that finds the nodes in raw text
    backbone: str = "none"
    window: int = Field(384, ge=32, le=510)  # tokens
    vocabulary: int = Field(8192, gt=1)
    embedding: int = Field(32, gt=0)  # follows the GloVe file or the backbone, if there is one
    hidden: int = Field(32, gt=0)
    width: int = Field(64, gt=0)
    dropout: float = Field(0.3, ge=0, lt=1)
    layers: int | None = Field(None, gt=0)  # BERT-FT keeps this many of the backbone's, or all
    context: int | None = Field(None, gt=0)  # words on each side of a node, or its whole sentence
    read_nodes: bool = False  # BERT-FT ranks by the two nodes' vectors as well as by [CLS]'s
    adapted_layers: int = Field(4, gt=0)
    rank: int = Field(0, ge=0)  # of LoRA on the top ``adapted_layers``; 0 trains every weight
