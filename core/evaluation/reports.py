"""Write scores, matrices, slices and cases as tables of text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from timeloom.core.constraints.settings import Constraint, Settings
from timeloom.core.corpora.corpus import ALL, Corpus
from timeloom.core.evaluation.cases import Case, CaseOutcome
from timeloom.core.evaluation.date_measures import RULE_OUTCOMES, RULES, date_groups
from timeloom.core.evaluation.measures import Form, Section, worded
from timeloom.core.evaluation.scorecard import Row, Score, Scorecard
from timeloom.core.evaluation.slices import CaseFilter, Cell
from timeloom.core.evaluation.tables import Table
from timeloom.core.evaluation.tags import Address
from timeloom.core.metrics.dates import DateOutcome
from timeloom.core.metrics.significance import Interval

_HEADLINES = {
    "dates.right": "Dates of events",
    "timeline.rows_in_order": "Rows in order",
    "events.span": "Events",
    "main_events.span": "Main events",
    "times.value": "Time values",
    "relations": "Relations between events",
    "relations.event_time": "Events to times",
    "relations.event_dct": "Events to the date",
    "tree.labelled": "Tree edges",
}


def percent(value: float, sign: str = "") -> str:
    # A true minus sign also keeps a spreadsheet from reading the cell as a formula.
    rounded = round(100 * value, 1)
    return f"{rounded:{sign}.1f}".replace("-", "−") if rounded else "0.0"


def interval_text(interval: Interval | None, sign: str = "") -> str:
    return f"{percent(interval.low, sign)} to {percent(interval.high, sign)}" if interval else ""


def p_text(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else f"{p:.4f}" if p < 0.1 else f"{p:.2f}"


def reference_name(corpus: Corpus) -> str:
    return "Annotation" if corpus.model_labelled else "Gold"


def set_name(corpus: Corpus) -> str:
    name = f"{corpus.name}, {corpus.split}" if corpus.split != ALL else corpus.name
    count = len(corpus.documents)
    return f"{name}, {count:,} document{'s' * (count != 1)}" + (
        ", model-labelled" if corpus.model_labelled else ""
    )


def constraint_name(constraint: Constraint) -> str:
    name = f"{constraint.source_type}, {constraint.target_type}, {constraint.relation}"
    return name if constraint.prior is None else f"{name}, prior {constraint.prior:g}"


def describe_settings(settings: Settings) -> str:
    """All that decoding depends on."""
    parts = [
        f"{what} " + (" ".join(f"({constraint_name(item)})" for item in constraints) or "none")
        for what, constraints in (
            ("constraints", settings.constraints),
            ("tree constraints", settings.tree_constraints),
        )
    ]
    if settings.constraints or settings.tree_constraints:
        parts += [f"α {settings.alpha:g}", f"γ {settings.gamma:g}", f"θ {settings.theta:g}"]
        parts += [f"{settings.iterations} iterations", f"scope {settings.scope}"]
    parts += [f"solver {settings.solver}", f"{settings.tree_decoder} tree decoder"]
    parts += [f"consistency {'on' if settings.consistent else 'off'}"]
    return ", ".join(parts + ["day first"] * settings.day_first)


def describe_selection(selection: CaseFilter, corpus: Corpus) -> list[str]:
    reference = reference_name(corpus)
    cells = zip("AB", selection.cells, strict=True)
    said = [f"{reference} {cell[0]} and {side} {cell[1]}" for side, cell in cells if cell]
    said += [f"{facet}: {value}" for facet, value in selection.slices.items()]
    return said + ([selection.outcome.worded(corpus.model_labelled)] if selection.outcome else [])


def headlines(card: Scorecard) -> dict[str, Sequence[Score | None]]:
    return {name: row.scores for key, name in _HEADLINES.items() if (row := card.row(key))}


def verdict(card: Scorecard, second: str = "B") -> list[str]:
    """For dates, relations and trees, whether the second system differs from the first."""
    sentences = []
    for key, items in (
        ("dates.right", "dates"),
        ("relations", "pairs of events"),
        ("tree.labelled", "tree edges"),
    ):
        row = card.row(key)
        if not (row and row.difference and (changes := row.discordance)):
            continue
        if not changes.fixed + changes.broken:
            sentences.append(f"On {items}, {second} fixes none and breaks none.")
            continue
        gap, p = row.difference, p_text(changes.p_value)
        spread = f" ({interval_text(gap.interval, '+')})" if gap.interval else ""
        test = (f"p {p}" if "<" in p else f"p = {p}").replace(" ", "\u00a0")
        reading = "is unlikely to be chance" if changes.p_value < 0.05 else "may well be chance"
        sentences.append(
            f"On {items}, {second} fixes {changes.fixed:,} and breaks {changes.broken:,}: "
            f"{percent(gap.value, '+')} points{spread}. By McNemar's exact test that "
            f"{reading} ({test})."
        )
    return sentences


def score_table(card: Scorecard) -> Table:
    """For two systems, in per cent. A share or an error has no precision or recall."""
    agreement = card.corpus.model_labelled
    header = ["Task", "Measure", "Items"]
    for name in "AB":
        header += [f"{name} {part}" for part in ("P", "R", "agreement" if agreement else "score")]
        header.append(f"{name} 95%")
    header += ["B − A", "B − A 95%", "Fixed", "Broken", "McNemar p"]
    rows = []
    for row in card.rows:
        cells = [str(row.measure.section), row.measure.worded(agreement), items_text(row)]
        for score in row.scores:
            cells += score_cells(score, row.measure.form)
        rows.append(cells + _difference_cells(row))
    return Table(f"{'Agreement' if agreement else 'Scores'} in per cent", header, rows, names=2)


def date_table(card: Scorecard) -> Table | None:
    """The outcomes of dating, beside the two rules. Systems that score alike share their rows."""
    agreement = card.corpus.model_labelled
    keys = [*DateOutcome, *(f"rules.{rule}.{key}" for rule in RULES for key in RULE_OUTCOMES)]
    tables: dict[str, list[list[str]]] = {}
    for side, name in enumerate(card.names):
        for group in date_groups(card.corpus.documents):
            found = [card.row(f"{group.key}.{key}") for key in keys]
            scores = [score for row in found if row and (score := row.scores[side])]
            if found[0] and scores:
                cells = [group.title, items_text(found[0]), *(percent(s.value) for s in scores)]
                tables.setdefault(name, []).append(cells)
    if not tables:
        return None
    alike = len(tables) == len(set(card.names)) and len(set(map(str, tables.values()))) == 1
    rows = [
        [title if alike else f"{title} ({name})", *figures]
        for name, own in list(tables.items())[: 1 if alike else None]
        for title, *figures in own
    ]
    words = {outcome: worded(outcome, agreement) for outcome in DateOutcome}
    header = ["Events", "Items", *map(str.capitalize, words.values())]
    header += [f"{rule}: {words[outcome]}" for rule in RULES.values() for outcome in RULE_OUTCOMES]
    return Table("Dates of events in per cent", header, rows)


def score_text(card: Scorecard) -> str:
    """For a terminal."""
    agreement = card.corpus.model_labelled

    def line(title: str, items: str, scores: Iterable[Sequence[str]], gap: str) -> str:
        columns = "".join(
            f"  {p:>5} {r:>5} {value:>5} {spread:<12}" for p, r, value, spread in scores
        )
        return f"{title:<{width}} {items:>6}{columns} {gap:>6}".rstrip()

    listed = [row for row in card.rows if row.measure.section is not Section.DATES]
    width = max((len(row.measure.worded(agreement)) for row in listed), default=0) + 2
    names = "".join(f"  {f'{name} agreement' if agreement else name:^30}" for name in card.names)
    lines = [f"{'':<{width + 7}}{names}".rstrip()]
    lines.append(line("", "items", [("P", "R", "F1", "95%")] * len(card.results), "change"))
    for section, rows in groupby(listed, key=lambda row: row.measure.section):
        lines.append(section)
        for row in rows:
            cells = [score_cells(score, row.measure.form) for score in row.scores]
            scores = [[*own[:3], own[3].replace(" to ", "–")] for own in cells]
            gap = percent(row.difference.value, "+") if row.difference else ""
            lines.append(line(f"  {row.measure.worded(agreement)}", items_text(row), scores, gap))
    if dates := date_table(card):
        lines = [dates.to_text(), "", *(lines if listed else ())]
    return "\n".join([*lines, *verdict(card, f"the {card.names[-1]} system")])


def items_text(row: Row) -> str:
    """How many gold items the last system's score rests on."""
    return next((str(s.counts.gold) for s in reversed(row.scores) if s and s.counts), "")


def score_cells(score: Score | None, form: Form) -> list[str]:
    """Precision, recall, the score and its interval."""
    if score is None:
        return [""] * 4
    counts = score.counts if form is Form.F1 else None
    parts = [percent(counts.precision), percent(counts.recall)] if counts else ["", ""]
    return [*parts, percent(score.value), interval_text(score.interval)]


def matrix_table(title: str, rows_name: str, axis: Sequence[str], cells: Counter[Cell]) -> Table:
    rows: list[list[str | int]] = [[gold, *(cells[gold, own] for own in axis)] for gold in axis]
    return Table(title, [rows_name, *axis], rows)


def slice_table(
    corpus: Corpus,
    facet: str,
    slices: Mapping[str, Counter[CaseOutcome]],
    attempted: Sequence[bool] = (True, True),
) -> Table:
    """With each kind of outcome's share by slice, this is Han et al. 2020, Table 5."""
    word = "agreement" if corpus.model_labelled else "accuracy"
    header = [facet, "Items", *(outcome.worded(corpus.model_labelled) for outcome in CaseOutcome)]
    broken = sum(counts[CaseOutcome.BROKEN] for counts in slices.values())
    rows: list[list[str | int]] = [
        [
            name,
            counts.total(),
            *(counts[outcome] for outcome in CaseOutcome),
            percent(counts[CaseOutcome.BROKEN] / broken) if broken else "",
            *(
                percent((counts[CaseOutcome.RIGHT] + counts[own]) / counts.total()) if tried else ""
                for own, tried in zip(
                    (CaseOutcome.BROKEN, CaseOutcome.FIXED), attempted, strict=True
                )
            ),
        ]
        for name, counts in slices.items()
    ]
    header += ["% of broken", f"A {word}", f"B {word}"]
    return Table(f"Outcomes by {facet.lower()}", header, rows)


def case_table(
    corpus: Corpus, cases: Sequence[Case], tags: Mapping[Address, Sequence[str]]
) -> Table:
    facets = [name for name in cases[0].facets if name != "Document"] if cases else []
    header = ["Document", "Item", "Words", reference_name(corpus), "A", "B", "Outcome", "Tags"]
    rows = [
        [
            case.document.id,
            case.address[1],
            " / ".join(mention.text for mention in case.subjects),
            *(answer.wording for answer in (case.gold, case.first, case.second)),
            case.outcome.worded(corpus.model_labelled),
            "; ".join(tags.get(case.address, ())),
            *(case.facets[name] for name in facets),
            " … ".join(" ".join(case.document.text[a:b].split()) for a, b in case.passages()),
        ]
        for case in cases
    ]
    header += [*facets, "Sentences"]
    return Table("Cases", header, rows, names=len(header))


def _difference_cells(row: Row) -> list[str]:
    gap, changes = row.difference, row.discordance
    cells = [percent(gap.value), interval_text(gap.interval)] if gap else ["", ""]
    if changes is None:
        return [*cells, "", "", ""]
    return [*cells, str(changes.fixed), str(changes.broken), p_text(changes.p_value)]
