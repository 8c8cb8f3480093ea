"""What the views of every kind of study share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...errors import DataError
from ...report import (
    Answer,
    Settings,
    answer_of,
)

MOST_MAP_CELLS, MOST_MAP_LABELS = 1000, 60
OF_ASSESSORS = ("Assessors", "Repeatability")  # the views that name assessors
VERDICT = "The report's verdict"


class Selection(NamedTuple):
    """What the controls above a plot are set to. `method` and `assessor` may be empty."""

    attribute: str
    method: str
    assessor: str
    view: str


class Table(NamedTuple):
    caption: str
    frame: pd.DataFrame


# Sentences and tables, and at most one plot. A DataError says why the rest cannot be shown.
Parts = Iterator[str | Table | Axes | Figure]
View = Callable[[Selection], Parts]


@dataclass(frozen=True)
class Views(ABC):
    """What every kind of study has. A subclass adds the plots and tables of its statistics."""

    study: Any
    settings: Settings

    @cached_property
    def answer(self) -> Answer:
        return answer_of(self.study, self.settings)

    @property
    def alpha(self) -> float:
        return self.settings.alpha

    @property
    def methods(self) -> dict[str, str]:
        """The title of each method that can be set beside the verdict."""
        return {}

    @property
    def views(self) -> dict[str, View]:
        return {"Products": self.products}

    @property
    def assessors(self) -> tuple[str, ...]:
        """Those who can be picked out."""
        return self.study.assessors

    def one_attribute(self, chosen: Selection) -> Parts:
        yield from self.verdict(chosen)
        if chosen.assessor:
            yield from self.one_assessor(chosen)
        yield from self.views[chosen.view](chosen)

    def all_attributes(self) -> Parts:
        yield from (self.answer.headline, *self.answer.details, *self.answer.caveats)
        yield from self.overview()

    def all_assessors(self) -> Parts:
        yield from self.answer.for_panel
        yield from self.performance()

    @abstractmethod
    def verdict(self, chosen: Selection) -> Parts:
        """What the report finds for one attribute."""

    @abstractmethod
    def products(self, chosen: Selection) -> Parts:
        """The plot of the products on one attribute."""

    def one_assessor(self, chosen: Selection) -> Parts:
        yield from ()

    def overview(self) -> Parts:
        yield from ()

    def performance(self) -> Parts:
        raise DataError("The report of this kind of study evaluates no assessor.")

    def _require_room(self) -> None:
        sizes = len(self.study.products), len(self.study.attributes)
        if sizes[0] * sizes[1] > MOST_MAP_CELLS or max(sizes) > MOST_MAP_LABELS:
            raise DataError("This study is too large for one picture. The report has it in pages.")
