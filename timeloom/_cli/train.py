"""``timeloom train``."""

import hashlib
import json
import re
import shutil
from pathlib import Path
from typing import Annotated

import typer

from timeloom.core.errors import TimeloomError
from timeloom.core.files.paths import cache_folder, home_folder
from timeloom.core.files.replacing import write_output


def command(
    recipe: Annotated[
        str | None, typer.Argument(help="A shipped recipe (news, clinical, ...) or a TOML file.")
    ] = None,
    base: Annotated[
        str | None, typer.Option("--from", help="Go on training this bundle, on --corpus.")
    ] = None,
    corpus: Annotated[
        str | None, typer.Option(help="Your labelled folder, file or project, to train on.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The bundle's folder. By default, one that the app lists.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    fold: Annotated[
        str | None, typer.Option(help="As 1/3: cross-validate on that fold, and write no bundle.")
    ] = None,
) -> None:
    """Train a bundle. Run the same command again to resume an interrupted run."""
    from timeloom.core.bundle import CONFIG, open_bundle
    from timeloom.models.recipe import read_recipe, shipped_recipes
    from timeloom.models.system import architecture_module

    start = open_bundle(base) if base else None
    if not recipe and not start:
        raise TimeloomError(f"Name a recipe ({', '.join(shipped_recipes())}), or use --from.")
    plan = read_recipe(recipe or "fine-tune")
    if start and not corpus and len(plan.get("data", ())) <= 1:
        from timeloom.core.annotation.store.gold import default_project

        corpus = str(default_project())
    if (start or fold) and plan.get("architecture") != "single-pass":
        raise TimeloomError("--from and --fold work with single-pass recipes only.")
    if plan.get("architecture") == "merging":
        if corpus or not out:
            raise TimeloomError("A merging head is no bundle: give --out, and no --corpus.")
        from timeloom.models.merging.training import train

        train(plan, out, seed)
        print(out)
        return
    source = Path(corpus).stem if corpus else "own"
    out = out or _unused(
        home_folder() / "bundles", f"{start.name if start else plan['name']}-{source}"
    )
    if out.exists() and not (out / CONFIG).is_file() and (out.is_file() or any(out.iterdir())):
        raise TimeloomError(f"{out} holds something other than a bundle. Choose another --out.")

    from timeloom.models.training.run import TrainingRun

    identity = [plan, seed, fold, start and start.fingerprint, corpus and _stamp(Path(corpus))]
    work = cache_folder() / "runs" / hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    words = [
        "timeloom train",
        recipe and Path(recipe).name,
        f"--from {start.name}" if start else None,
    ]
    words += [corpus and f"--corpus {Path(corpus).name}", f"--seed {seed}"]
    # The bundle is assembled beside the checkpoints, so a failed run leaves an old one whole.
    run = TrainingRun(
        work / "bundle", work, " ".join(filter(None, words)), seed, corpus, start, _parse_fold(fold)
    )
    architecture_module(plan.get("architecture"), "training").train(plan, run)
    if not fold:
        try:
            for file in sorted(run.out.iterdir()):
                write_output(out / file.name, file.read_bytes())
        except (OSError, TimeloomError) as error:
            raise TimeloomError(
                f"Cannot write {out}: {error}. The bundle is in {run.out}."
            ) from None
        print(out)
    shutil.rmtree(work, ignore_errors=True)


def _parse_fold(fold: str | None) -> tuple[int, int] | None:
    if fold is None:
        return None
    match = re.fullmatch(r"(\d+)/(\d+)", fold)
    if not match or not 1 <= int(match[1]) <= int(match[2]) or int(match[2]) < 2:
        raise TimeloomError(f"--fold is {fold!r}. Give a fold and the number of folds, as 1/3.")
    return int(match[1]), int(match[2])


def _unused(parent: Path, name: str) -> Path:
    number = 1
    while (path := parent / (f"{name}-{number}" if number > 1 else name)).exists():
        number += 1
    return path


def _stamp(corpus: Path) -> list[str]:
    """Changes when the data does, so that an old checkpoint is not resumed on new data."""
    files = sorted(corpus.rglob("*")) if corpus.is_dir() else corpus.parent.glob(f"{corpus.name}")
    return [str(corpus), *(f"{path} {path.stat().st_mtime_ns}" for path in files)]
