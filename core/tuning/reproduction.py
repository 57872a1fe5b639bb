"""Our version of the tables and the figure of Han et al. 2020, from any model's scores."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from timeloom.core.constraints.priors import Priors
from timeloom.core.constraints.settings import PAPER_CONSTRAINTS, Method, Settings
from timeloom.core.corpora.corpus import Corpus, ScoredCorpus
from timeloom.core.document import Kind
from timeloom.core.evaluation.tables import Table
from timeloom.core.metrics.alignment import AlignedPair, Match, align_pairs
from timeloom.core.metrics.awareness import pair_awareness
from timeloom.core.metrics.counts import Counts, total
from timeloom.core.metrics.labels import relabel
from timeloom.core.metrics.mentions import span_counts
from timeloom.core.metrics.relations import label_counts, relation_counts
from timeloom.core.relations.algebra import VAGUE
from timeloom.core.tuning import tables
from timeloom.core.tuning.analysis import Point, measure_effect, relax_threshold
from timeloom.core.tuning.grid import PAPER_GRID
from timeloom.core.tuning.labelled_pairs import LabelledPairs, Trial, label_pairs_with_gold
from timeloom.core.tuning.selection import SelectionRules, select
from timeloom.core.tuning.tables import percent

# Table 6.
_PAPER_NEWS = Settings(PAPER_CONSTRAINTS["news"], consistent=False)
_PAPER_CLINICAL = Settings(PAPER_CONSTRAINTS["clinical"], gamma=0.8, theta=0.02, consistent=False)


@dataclass(frozen=True)
class Reproduction:
    tables: tuple[Table, ...]
    curve: tuple[Point, ...]  # Figure 3; empty for the clinical half


def reproduce(dev_part: ScoredCorpus, test_part: ScoredCorpus, priors: Priors) -> Reproduction:
    """Select on dev by the paper's rules and grid, then score test with the result."""
    dev, test = (replace(label_pairs_with_gold([p]), fewest=1) for p in (dev_part, test_part))
    news = VAGUE in dev.labels.labels
    paper = _PAPER_NEWS if news else _PAPER_CLINICAL
    rules = SelectionRules(Method.GREEDY if news else Method.STABLE, grid=PAPER_GRID, careful=False)
    selection = select(dev, priors, paper, rules)
    chosen = selection.best.settings
    systems = {
        "Baseline": replace(chosen, constraints=()),
        f"Selected constraints ({len(chosen.constraints)}; {tables.step_sizes(chosen)})": chosen,
        "Selected constraints and consistency": replace(chosen, consistent=True),
        f"The paper's constraints (4; {tables.step_sizes(paper)})": paper,
    }
    trials = {name: test.run(priors, settings) for name, settings in systems.items()}
    candidates = tables.candidates_table(selection)
    ablation = tables.effect_table(measure_effect(test, priors, chosen))
    breakdown = _breakdown(
        test_part.corpus, test, test.baseline, test.run(priors, chosen), closure=not news
    )
    found = [
        replace(candidates, title=f"{'Table 1. ' * news}{candidates.title}, dev"),
        replace(tables.decisions_table(selection), title="Selection steps, dev"),
        _overall(test_part.corpus, test, trials),
        replace(ablation, title=f"Table {3 if news else 9}. {ablation.title}, test"),
        replace(breakdown, title=f"Table {4 if news else 8}. {breakdown.title}, test"),
    ]
    if not news:
        return Reproduction((*found[:3], found[4], found[3]), ())
    curve = relax_threshold(dev, test, priors, selection)
    figure = tables.curve_table(curve)
    return Reproduction((*found, replace(figure, title=f"Figure 3. {figure.title}")), curve)


def _overall(corpus: Corpus, test: LabelledPairs, trials: dict[str, Trial]) -> Table:
    events = total(
        span_counts(gold, layout.document, Kind.EVENT, Match.OVERLAP)
        for gold, layout in zip(corpus.documents, test.layouts, strict=True)
    )
    rows: list[list[str | int]] = []
    for name, trial in trials.items():
        changes = test.discordance(test.baseline, trial)
        compared: list[str | int] = [changes.fixed, changes.broken, f"{changes.p_value:.2g}"]
        rows.append(
            [
                name if trial.converged else f"{name}, not converged",
                percent(events.f1),
                *_figures(trial.counts),
                *(compared if rows else [""] * 3),
            ]
        )
    header = ["System", "Event F1", "P", "R", "F1", "Fixed", "Broken", "McNemar p"]
    return Table("Table 2. Events and relations from raw text, test", header, rows)


def _breakdown(
    corpus: Corpus, test: LabelledPairs, baseline: Trial, constrained: Trial, closure: bool
) -> Table:
    columns = []
    for trial in (baseline, constrained):
        by_document = list(_aligned(corpus, test, trial))
        pairs = [pair for document in by_document for pair in document]
        column = {**label_counts(pairs, test.labels), "Micro average": relation_counts(pairs)}
        if closure:
            column["TempEval"] = total(pair_awareness(item, test.labels) for item in by_document)
        columns.append(column)
    rows = [
        [name, *_figures(counts), *_figures(columns[1][name])]
        for name, counts in columns[0].items()
    ]
    header = ["Label", "Baseline P", "R", "F1", "Constrained P", "R", "F1"]
    return Table("Scores by label", header, rows)


def _aligned(corpus: Corpus, test: LabelledPairs, trial: Trial) -> Iterator[list[AlignedPair]]:
    for gold, predicted in zip(corpus.documents, test.documents(trial), strict=True):
        converted = relabel(gold, corpus.labels, test.labels)
        yield align_pairs(converted, predicted, test.labels, dense=corpus.dense)


def _figures(counts: Counts) -> list[str]:
    """As in the paper, a label that was never predicted has no figures."""
    values = (counts.precision, counts.recall, counts.f1)
    return [percent(value if counts.predicted else None) for value in values]
