"""The training loop: seeded, with progress, and resumable at any step."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import safetensors.torch
import torch
from rich.console import Console
from rich.progress import Progress
from torch import Tensor, nn

from timeloom.core.errors import TimeloomError
from timeloom.core.files.atomic import write_atomically
from timeloom.models.training.run import TrainingRun

_Batch = TypeVar("_Batch")
_CHECKPOINT_SECONDS = 60
console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


@dataclass(frozen=True)
class Schedule:
    """``rates`` maps a prefix of parameter names to a peak learning rate; others are left alone.

    With ``averaging`` above 0, the result is a moving average of the weights with that decay.
    """

    epochs: int
    rates: Mapping[str, float]
    weight_decay: float = 0.01
    averaging: float = 0.0
    stage: str = "training"


def fit(
    model: nn.Module,
    batches: Sequence[_Batch],
    loss: Callable[[_Batch], Tensor],
    schedule: Schedule,
    run: TrainingRun,
    validate: Callable[[], Mapping[str, float]] | None = None,
) -> None:
    """AdamW with warm-up and linear decay, one batch a step, in a new order each epoch.

    Torch is seeded afresh at each step, so a resumed run equals an unbroken one as long as ``loss``
    takes its randomness from torch.
    """
    if not batches:
        raise TimeloomError("There is nothing to train on: the training split has no labels.")
    state = _State(model, schedule, run.work / f"{schedule.stage}.safetensors")
    steps = schedule.epochs * len(batches)
    step = state.restore()
    if step:
        console.print(f"{schedule.stage}: resuming at step {step} of {steps}")
    saved = time.monotonic()
    with Progress(console=console, transient=True) as progress:
        bar = progress.add_task(schedule.stage, total=steps, completed=step)
        for epoch in range(step // len(batches), schedule.epochs):
            order = random.Random(f"{run.seed} {epoch}").sample(range(len(batches)), len(batches))
            losses = []
            model.train()
            for index in order[step % len(batches) :]:
                torch.manual_seed(run.seed * 1_000_003 + step)
                value = loss(batches[index])
                state.update(value, step, steps)
                losses.append(value.item())
                step += 1
                progress.advance(bar)
                if time.monotonic() - saved > _CHECKPOINT_SECONDS:
                    state.save(step)
                    saved = time.monotonic()
            state.save(step)
            model.eval()
            state.swap_average()
            with torch.no_grad():
                figures = {"loss": sum(losses) / len(losses), **(validate() if validate else {})}
            state.swap_average()
            report = "  ".join(f"{name} {figure:.3f}" for name, figure in figures.items())
            console.print(f"{schedule.stage} {epoch + 1}/{schedule.epochs}: {report}")
    state.swap_average()
    model.eval()


class _State:
    """The weights being trained, their optimiser and their average."""

    def __init__(self, model: nn.Module, schedule: Schedule, path: Path) -> None:
        self.model, self.schedule, self.path = model, schedule, path
        self.weights: dict[str, nn.Parameter] = {}
        groups = []
        for prefix, rate in schedule.rates.items():
            named = {
                name: weight
                for name, weight in model.named_parameters()
                if weight.requires_grad and name.startswith(prefix) and name not in self.weights
            }
            self.weights |= named
            groups += [{"params": list(named.values()), "peak": rate}] * bool(named)
        self.optimiser = torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=True)
        averaged = self.weights if schedule.averaging else {}
        self.average = {name: weight.detach().clone() for name, weight in averaged.items()}

    def update(self, loss: Tensor, step: int, steps: int) -> None:
        if not loss.requires_grad:
            return
        for group in self.optimiser.param_groups:
            group["lr"] = group["peak"] * min((step + 1) / (0.06 * steps), 1 - step / steps)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.weights.values(), 2.0)
        self.optimiser.step()
        self.model.zero_grad()
        decay = min(self.schedule.averaging, step / (step + 9))
        for name, average in self.average.items():
            average.lerp_(self.weights[name].detach(), 1 - decay)

    def swap_average(self) -> None:
        for name, average in self.average.items():
            self.average[name], self.weights[name].data = self.weights[name].data, average

    def save(self, step: int) -> None:
        tensors = {"step": torch.tensor(step)}
        for name, weight in self.weights.items():
            tensors[f"weight/{name}"] = weight.detach()
            for key, value in self.optimiser.state.get(weight, {}).items():
                tensors[f"{key}/{name}"] = value
        tensors |= {f"average/{name}": average for name, average in self.average.items()}
        tensors = {key: tensor.cpu().clone().contiguous() for key, tensor in tensors.items()}
        write_atomically(self.path, safetensors.torch.save(tensors))

    def restore(self) -> int:
        if not self.path.exists():
            return 0
        tensors = safetensors.torch.load(self.path.read_bytes())
        step = int(tensors.pop("step"))
        for key, tensor in tensors.items():
            part, _, name = key.partition("/")
            weight = self.weights[name]
            if part == "weight":
                weight.data.copy_(tensor)
            elif part == "average":
                self.average[name].copy_(tensor)
            else:
                self.optimiser.state[weight][part] = tensor.to(weight.device).clone()
        return step
