"""How a fit presents itself in a terminal and in a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

from ..words import NO_MATHS, number

TITLES = {
    "glm": "pooled model (GLM)",
    "assessor": "mixed model with assessor effects",
    "interaction": "mixed model with assessor effects and interaction",
}
KINDS = {"wald": "95% Wald intervals", "adjusted": "95% intervals, adjusted for the panel's size"}
METHODS = {"exact": "exact", "laplace": "Laplace"}


@dataclass(frozen=True)
class Card:
    title: str
    lines: Sequence[str]
    table: pd.DataFrame | None
    notes: Sequence[str]

    def as_text(self) -> str:
        body = [] if self.table is None else [*self.lines, _printed(self.table).to_string()]
        return "\n".join([self.title, *body, *self.notes])

    def as_html(self) -> str:
        parts = [f"<p><strong>{escape(self.title)}</strong></p>"]
        if self.table is not None:
            parts.append(f"<p>{'<br>'.join(map(escape, self.lines))}</p>")
            parts.append(_printed(self.table).to_html())
        if self.notes:
            parts += ["<ul>", *(f"<li>{escape(note)}</li>" for note in self.notes), "</ul>"]
        return f"<div {NO_MATHS}>{''.join(parts)}</div>"


def title(attribute: str, model: str, method: str) -> str:
    likelihood = "" if model == "glm" else f", {METHODS[method]} likelihood"
    return f"{attribute}: {TITLES[model]}{likelihood}"


def figures(
    sizes: Mapping[str, float], quality: Mapping[str, float], n_answers: int, interval: str
) -> list[str]:
    lines = [", ".join(f"{k} {number(v)}" for k, v in part.items()) for part in (sizes, quality)]
    return [*lines, f"Answers: {n_answers:,}; {KINDS[interval]}"]


def _printed(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(number).rename_axis(index=None, columns="product")
