"""Make the tables of a selection, for the terminal and the Tune page alike."""

from __future__ import annotations

from collections.abc import Mapping

from timeloom.core.constraints.settings import Constraint, Method, Settings
from timeloom.core.evaluation.tables import Table
from timeloom.core.files.messages import counted
from timeloom.core.tuning.adaptation import Adaptation
from timeloom.core.tuning.analysis import Effect, Point
from timeloom.core.tuning.selection import Selection, SelectionStep
from timeloom.core.tuning.verdict import SettingsScores

_BLANK = "–"
# Table 1 shows this many type pairs below the threshold.
_BELOW = 3


def percent(value: float | None) -> str:
    return _BLANK if value is None else f"{100 * value:.1f}"


def signed(value: float | None) -> str:
    return _BLANK if value is None else f"{round(value, 2) + 0.0:+.2f}"


def triplet_name(constraint: Constraint) -> str:
    return ", ".join(constraint.triplet)


def step_sizes(settings: Settings) -> str:
    return f"α {settings.alpha:g}, γ {settings.gamma:g}, θ {settings.theta:g}"


def choice_sentence(settings: Settings) -> str:
    if not settings.constraints:
        return "No constraint was selected."
    return f"Selected {counted(len(settings.constraints), 'constraint')} at {step_sizes(settings)}."


def verdict_table(sets: Mapping[str, SettingsScores], measure: str = "F1") -> Table:
    """Give a column to each labelled set."""
    names = {
        "unconstrained": "No constraints",
        "current": "Current settings",
        "chosen": "Chosen settings",
        "corrected": "Plain prior correction",
    }
    rows = [
        [name, *(percent(getattr(scores, field)) for scores in sets.values())]
        for field, name in names.items()
        if any(getattr(scores, field) is not None for scores in sets.values())
    ]
    header = ["Decoding", *(f"{name} {measure}" for name in sets)]
    return Table("The chosen settings against the alternatives", header, rows)


def recipes_table(adaptation: Adaptation, measure: str = "F1") -> Table:
    rows = [
        [
            trial.recipe.value,
            "chosen"
            if trial is adaptation.best
            else ""
            if trial.converged
            else "does not converge",
            f"{trial.settings.theta:g}" if trial.settings.constraints else _BLANK,
            percent(trial.f1),
        ]
        for trial in adaptation.trials
    ]
    rows.append(["Plain prior correction", "", _BLANK, percent(adaptation.corrected_f1)])
    header = ["Priors", "Decision", "θ", f"Cross-validated {measure}"]
    return Table("Ways to set the priors, each scored on documents left out", header, rows, names=2)


def candidates_table(selection: Selection) -> Table:
    shown = sum(candidate.passes for candidate in selection.candidates) + _BELOW
    rows: list[list[str | int]] = [
        [
            f"{item.source_type}, {item.target_type}",
            "yes" if item.passes else "no",
            item.pairs,
            percent(item.share),
        ]
        for item in selection.candidates[:shown]
    ]
    total = sum(candidate.pairs for candidate in selection.candidates)
    title = f"Type pairs among {total:,} predicted event pairs"
    return Table(title, ["Type pair", "Candidate", "Pairs", "%"], rows, names=2)


def decisions_table(selection: Selection, measure: str = "F1") -> Table:
    greedy = selection.rules.method is Method.GREEDY
    figures = [f"Best {measure}", "At"] if greedy else ["Fold deviation", "Bound"]

    def row(item: SelectionStep) -> list[str]:
        if greedy:
            cell = item.cell
            last = [f"{100 * cell.f1:.2f}", step_sizes(cell.settings)] if cell else [_BLANK] * 2
        else:
            last = [_BLANK if v is None else f"{v:.4f}" for v in (item.deviation, item.bound)]
        shares = map(percent, (item.prior, item.predicted))
        return [triplet_name(item.constraint), item.verdict.value, *shares, *last]

    header = ["Constraint", "Decision", "Prior %", "Predicted %", *figures]
    return Table("Selection steps", header, [row(item) for item in selection.decisions], names=2)


def effect_table(effect: Effect, measure: str = "F1") -> Table:
    rows = [
        [
            triplet_name(item.constraint),
            *map(percent, (item.prior, item.before, item.after)),
            signed(item.gap_change),
            signed(100 * item.gain),
        ]
        for item in effect.contributions
    ]
    rows.append(["Combined", "", "", "", "", signed(100 * effect.gain)])
    header = ["Constraint", "Prior %", "Before %", "After %", "Gap change", f"Gain in {measure}"]
    return Table("Each constraint's share of the gain", header, rows)


def curve_table(points: tuple[Point, ...]) -> Table:
    rows = [
        [
            f"Top {point.top}" if point.candidate else "Baseline",
            f"{item.source_type}, {item.target_type}" if item else "",
            ("kept" if point.kept else "not kept") if item else "",
            percent(item.share) if item else "",
            percent(point.dev),
            percent(point.test),
        ]
        for point in points
        for item in [point.candidate]
    ]
    header = ["Candidates", "Last type pair", "Decision", "% of pairs", "Dev F1", "Test F1"]
    return Table("Dev against test as the threshold is relaxed", header, rows, names=3)
