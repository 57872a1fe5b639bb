"""Time this checkout against another, such as a release: warm on the samples, and from cold.

python -m timeloom._bench.release ../released
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

import timeloom
from timeloom.core.corpora.samples import samples
from timeloom.core.errors import TimeloomError

# Each line of input is a list of stories, and each line of output says that they are done.
_WORKER = """
import json, sys, timeloom
nlp = timeloom.load("news")
for line in sys.stdin:
    print(sum(len(nlp(text, date).events) for text, date in json.loads(line)), flush=True)
"""
_SENTENCE = "The dam burst on Sunday and towns flooded."
_PAUSE = 0.3  # seconds, for the other side's threads to stop spinning


def measure(other: Path, rounds: int) -> dict[str, float]:
    """Give median seconds, and the median of this checkout's time over the other's."""
    here = Path(timeloom.__file__).parent.parent
    with _warm(here) as ours, _warm(other) as theirs:
        figures = _in_turns("warm pipeline", ours, theirs, rounds)
    return figures | _in_turns("one sentence", lambda: _cold(here), lambda: _cold(other), rounds)


def _in_turns(
    name: str, ours: Callable[[], None], theirs: Callable[[], None], rounds: int
) -> dict[str, float]:
    """Time both in turns, so that a drifting machine treats them alike. The first round warms."""
    times = [(_seconds(ours), _seconds(theirs)) for _ in range(rounds + 1)][1:]
    return {
        f"{name}: this checkout, s": statistics.median(own for own, _ in times),
        f"{name}: the other, s": statistics.median(other for _, other in times),
        f"{name}: ratio": statistics.median(own / other for own, other in times),
    }


def _seconds(work: Callable[[], None]) -> float:
    time.sleep(_PAUSE)
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def _warm(checkout: Path) -> Iterator[Callable[[], None]]:
    """Keep a checkout's pipeline loaded, and give a function that runs it on the news samples."""
    stories = [(it.document.text, it.document.date) for it in samples() if it.model == "news"]
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _WORKER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=_importing(checkout),
        text=True,
    ) as worker:

        def run() -> None:
            print(json.dumps(stories), file=worker.stdin, flush=True)
            if not (worker.stdout and worker.stdout.readline()):
                raise TimeloomError(f"The pipeline in {checkout} stopped.")

        yield run


def _cold(checkout: Path) -> None:
    command = [sys.executable, "-P", "-m", "timeloom", "extract", "-", "--date", "2024-05-14"]
    subprocess.run(
        command, input=_SENTENCE, env=_importing(checkout), text=True, capture_output=True
    ).check_returncode()


def _importing(checkout: Path) -> dict[str, str]:
    if not (checkout / "timeloom" / "__init__.py").is_file():
        raise typer.BadParameter(f"{checkout} is not a checkout of Timeloom.")
    return {**os.environ, "PYTHONPATH": str(checkout.resolve())}


def main(
    other: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="Another checkout.")],
    rounds: Annotated[int, typer.Option(min=1, help="How often each is timed.")] = 9,
) -> None:
    """Time the warm pipeline and a one-sentence extract, here and in another checkout."""
    for label, figure in measure(other, rounds).items():
        typer.echo(f"{label:<44}{figure:>10,.2f}")


if __name__ == "__main__":
    typer.run(main)
