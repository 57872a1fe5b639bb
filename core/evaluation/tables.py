"""Write tables as text, Markdown, CSV and LaTeX, the files with the settings behind them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tabulate import tabulate

from timeloom.core.files.csv_writing import table_to_csv

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": "$<$",
        ">": "$>$",
        "|": r"\textbar{}",
        # After a row's end, LaTeX would read these as arguments.
        "[": "{[}",
        "*": "{*}",
        "–": "--",
        "−": "$-$",
        "→": r"$\rightarrow$",
        "·": r"$\cdot$",
        "α": r"$\alpha$",
        "γ": r"$\gamma$",
        "θ": r"$\theta$",
        "“": "``",
        "”": "''",
    }
)


@dataclass(frozen=True)
class Table:
    """The first ``names`` columns say what a row is, and the others hold figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | int]]
    names: int = 1

    def to_csv(self, settings: Mapping[str, str]) -> str:
        """The settings fill one cell of a last column, so that the file stays one plain table."""
        rows = [[*row, ""] for row in self.rows or [[""] * len(self.header)]]
        rows[0][-1] = settings_line(settings)
        return table_to_csv([*self.header, "Settings"], rows)

    def to_text(self) -> str:
        """For a terminal. Each word of a heading has its own line."""
        header = [name.replace(" ", "\n") for name in self.header]
        sides = ["left" if n < self.names else "right" for n in range(len(header))]
        return f"{self.title}\n{tabulate(self.rows, header, disable_numparse=True, colalign=sides)}"

    def to_markdown(self) -> str:
        """Padded, so that it reads as well in a terminal."""
        rows = [[str(cell).replace("|", r"\|") for cell in row] for row in self.rows]
        sides = ["left" if n < self.names else "right" for n in range(len(self.header))]
        return tabulate(
            rows, self.header, "pipe", disable_numparse=True, colalign=sides if rows else None
        )

    def to_latex(self, settings: Mapping[str, str]) -> str:
        """A table that needs no package."""
        columns = "l" * self.names + "r" * (len(self.header) - self.names)
        if self.names == len(self.header):
            columns = columns[:-1] + "p{7cm}"  # a table of words ends in its sentences
        header, *rows = (
            " & ".join(map(_escape, row)) + r" \\" for row in (self.header, *self.rows)
        )
        lines = [
            r"\begin{table}",
            r"\centering\small",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\hline",
            header,
            r"\hline",
            *rows,
            r"\hline",
            r"\end{tabular}",
            rf"\caption{{{_escape(self.title)}. {_escape(settings_line(settings))}.}}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"


def settings_line(settings: Mapping[str, str]) -> str:
    return "; ".join(f"{name}: {value}" for name, value in settings.items())


def _escape(cell: object) -> str:
    return " ".join(str(cell).split()).translate(_LATEX)
