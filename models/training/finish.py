"""Turning trained weights into a bundle."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from timeloom.core import bundle as layout
from timeloom.core.bundle import Bundle, text_digest, write_config, write_pool, write_priors
from timeloom.core.constraints.pool import pool_pairs, pool_trees
from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import Settings
from timeloom.core.constraints.settings_file import write_settings
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically
from timeloom.core.scores import Scores
from timeloom.models.backbone import backbone_digest
from timeloom.models.recipe import Recipe
from timeloom.models.training.run import TrainingRun


def save_model(
    run: TrainingRun,
    config: Mapping[str, Any],
    weights: Mapping[str, Tensor],
    seen: Iterable[Document],
) -> Bundle:
    """Write the weights in half precision, and the config, which must name the architecture."""
    half = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).detach().cpu().contiguous()
        for name, tensor in weights.items()
    }
    write_atomically(run.out / layout.WEIGHTS, safetensors.torch.save(half))
    texts = {text_digest(document.text) for document in seen}
    texts.update(run.base.config.get("training_texts", ()) if run.base else ())
    if (backbone := config.get("backbone", "none")) != "none":
        config = {**config, "backbone_digest": backbone_digest(backbone)}
    return write_config(run.out, {**config, "training_texts": sorted(texts)})


def read_weights(bundle: Bundle) -> dict[str, Tensor]:
    path = bundle.folder / layout.WEIGHTS
    try:
        return safetensors.torch.load(path.read_bytes())
    except (OSError, SafetensorError) as error:
        raise TimeloomError(f"Cannot read the weights in {path}: {error}.") from None


def finish_bundle(
    run: TrainingRun,
    recipe: Recipe,
    *,
    priors: Priors,
    tree_priors: Priors,
    held_out: Sequence[Scores],
    validation: Mapping[str, float],
    settings: Settings | None = None,
) -> Bundle:
    """Add the priors, the default settings, the card, and the pool made of ``held_out``."""
    write_priors(run.out, priors, tree_priors)
    pool = pool_pairs(held_out)
    write_pool(run.out, pool, pool_trees(held_out))
    write_settings(run.out / layout.SETTINGS, settings or Settings())
    bundle = layout.open_bundle(run.out)
    facts = {
        "Trained by": f"`{run.command}`",
        "Seed": run.seed,
        "Architecture": bundle.config["architecture"],
        "Backbone": bundle.config.get("backbone", "none"),
        "Training documents": len(bundle.config["training_texts"]),
        "Pairs in the reference pool": 0 if pool is None else len(pool.probabilities),
    } | {f"Validation: {name}": f"{figure:.3f}" for name, figure in validation.items()}
    sections = [
        f"# {recipe.get('name', bundle.name)}",
        str(recipe.get("description", "")).strip(),
        bundle.notice,
        "\n".join(
            ["| | |", "|---|---|", *(f"| {key} | {value} |" for key, value in facts.items())]
        ),
        "Validation figures come from the documents that guided training, so they flatter it.",
        f"## Recipe\n\n```json\n{json.dumps(recipe, indent=1)}\n```",
    ]
    write_atomically(run.out / layout.CARD, "\n\n".join(filter(None, sections)) + "\n")
    return bundle
