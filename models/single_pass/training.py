"""Train a single-pass bundle from a recipe, or further from another bundle."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from timeloom.core.constraints.priors import Priors, count_priors, count_tree_priors
from timeloom.core.corpora.samples import samples
from timeloom.core.document import Document
from timeloom.core.errors import TimeloomError
from timeloom.core.relations.algebra import LABEL_SETS
from timeloom.models.backbone import pick_device
from timeloom.models.recipe import Recipe, checked
from timeloom.models.single_pass import system
from timeloom.models.single_pass.config import ModelConfig
from timeloom.models.single_pass.data import Data, gather, load_corpora
from timeloom.models.single_pass.examples import Example
from timeloom.models.single_pass.network import Network
from timeloom.models.single_pass.objective import example_loss
from timeloom.models.single_pass.plan import Plan, Task
from timeloom.models.single_pass.validation import Validation
from timeloom.models.training.finish import finish_bundle, read_weights, save_model
from timeloom.models.training.loop import Schedule, console, fit
from timeloom.models.training.run import TrainingRun

ARCHITECTURE = "single-pass"


def train(recipe: Recipe, run: TrainingRun) -> None:
    if run.base and run.base.config["architecture"] != ARCHITECTURE:
        raise TimeloomError(f"{run.base.name} is not a {ARCHITECTURE} bundle, as --from needs.")
    plan = checked(Plan, recipe)
    config = checked(
        ModelConfig, {**(run.base.config if run.base else {}), **recipe.get("model", {})}
    )
    corpora = load_corpora(plan, config, run)
    torch.manual_seed(run.seed)
    device = pick_device()
    network = Network(config, persist=run.corpus is None, bfloat16=_quick_in_bfloat16(device))
    network.to(device).eval()
    if run.base:
        network.load_state_dict(read_weights(run.base), strict=False)
    data = gather(plan, corpora, network, run)
    fit_network(network, plan, data, run)

    validation = Validation(network, data.validation)
    if data.validation:
        config = config.model_copy(
            update={"calibration": validation.calibration(config.calibration)}
        )
        console.print(f"calibration: {config.calibration}")
    if run.fold:
        return
    notice = recipe.get("notice") or (run.base and run.base.notice)
    stored = {"architecture": ARCHITECTURE, "notice": notice, **config.model_dump()}
    bundle = save_model(run, stored, network.learned(), data.seen)
    console.print("Scoring the reference pool")
    held_out = system.load(bundle, None).score(_pool_documents(data, config, data.seen), False)
    # A base bundle has already counted the documents that it was trained on.
    pairs, trees = (
        [d for d in data.taught.get(task, ()) if not (run.base and run.base.trained_on(d))]
        for task in (Task.RELATIONS, Task.TREE)
    )
    priors, tree_priors = count_priors(pairs), count_tree_priors(trees)
    finish_bundle(
        run,
        recipe,
        priors=_added(priors, run.base.priors if run.base else None),
        tree_priors=_added(tree_priors, run.base.tree_priors if run.base else None),
        held_out=held_out,
        validation=validation.figures(),
        settings=run.base.settings if run.base else None,
    )


def fit_network(network: Network, plan: Plan, data: Data, run: TrainingRun) -> None:
    labels = LABEL_SETS[network.config.labels]

    def loss(example: Example) -> Tensor:
        return example_loss(network(example), example, plan.weights, labels)

    for stage in plan.stages:
        examples = data.by_stage[stage.name]
        network.set_frozen(not stage.adapter_rate)
        if stage is plan.stages[0] and not run.base:
            _measure_features(network, examples)
        dating = stage.head_rate if stage.dating_rate is None else stage.dating_rate
        wanted = {
            "heads.daters.": dating,
            "heads.": stage.head_rate,
            "encoder.": stage.adapter_rate,
        }
        rates = {prefix: rate for prefix, rate in wanted.items() if rate}
        schedule = Schedule(stage.epochs, rates, averaging=plan.averaging, stage=stage.name)
        fit(
            network,
            examples,
            loss,
            schedule,
            run,
            lambda: Validation(network, data.validation).figures(),
        )


def _quick_in_bfloat16(device: torch.device) -> bool:
    """Whether this is a CPU with bfloat16 instructions. On any other it is emulated, and slower."""
    has = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(has.get("avx512_bf16") or has.get("amx_bf16"))


def _measure_features(network: Network, examples: Sequence[Example]) -> None:
    with torch.no_grad():
        words = [network.read(example)[0] for example in examples[:: len(examples) // 12 + 1]]
    if words:
        network.heads.mean.copy_(torch.cat(words).float().mean(0))
        network.heads.spread.copy_(torch.cat(words).float().std(0, correction=0) + 1e-3)


def _pool_documents(data: Data, config: ModelConfig, seen: Sequence[Document]) -> list[Document]:
    """The validation texts. A user's corpus may have none, and then the samples serve."""
    documents = [
        example.document for example in data.validation if not example.dates or len(example.pairs)
    ]
    if not documents:
        trained = {document.text for document in seen}
        domain = [sample.document for sample in samples() if sample.model == config.labels]
        documents = [document for document in domain if document.text not in trained]
    return [replace(document, mentions=(), relations=(), tree=()) for document in documents]


def _added(own: Priors, base: Priors | None) -> Priors:
    counts = dict(base.counts) if base else {}
    return Priors(counts | {key: n + counts.get(key, 0) for key, n in own.counts.items()})
