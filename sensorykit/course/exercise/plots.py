"""Exercises in which the learner draws a plot, with pandas, seaborn or matplotlib."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .marks import Mark, wrong

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class Plot:
    """A plot of these values, on labelled axes.

    A column may be drawn as bars, dots or a line. A table is an interaction plot, which needs a
    line for each of its columns, or else for each of its rows.
    """

    values: pd.Series | pd.DataFrame
    hint: str

    def mark(self, given: Any) -> Mark:
        panels = _axes_of(given)
        if not panels:
            return wrong("Put the call that draws the plot after answer =.", self.hint)
        right = [ax for ax in panels if self._is_drawn(ax)]
        if not right:
            return wrong("The plot does not show the values in the way asked for.", self.hint)
        if not any(ax.get_xlabel() and ax.get_ylabel() for ax in right):
            return wrong("The values are right. Now say what each axis shows.", self.hint)
        return Mark("correct")

    def _is_drawn(self, ax: "Axes") -> bool:
        if isinstance(self.values, pd.DataFrame):
            joined = [line for line in ax.lines if line.get_linestyle() != "None"]
            lines = [along for line in joined for along in np.transpose(line.get_xydata())]
            rows = self.values.to_numpy()
            return any(all(_among(row, lines) for row in table) for table in (rows, rows.T))
        return _among(self.values, _series(ax))


def _axes_of(given: Any) -> list["Axes"]:
    """The axes of what a plotting call returned: axes, a figure, a seaborn grid, bars or lines."""
    from matplotlib.axes import Axes

    if isinstance(given, list | tuple) and given:
        given = given[0]
    if isinstance(ax := getattr(given, "axes", None), Axes):
        return [ax]
    return list(getattr(getattr(given, "figure", None), "axes", []))


def _series(ax: "Axes") -> Iterator[ArrayLike]:
    """The values of each line, and of each set of bars or dots, in both directions."""
    bars = [group.datavalues for group in ax.containers if hasattr(group, "datavalues")]
    dots = [np.asarray(group.get_offsets()) for group in ax.collections]
    # Seaborn makes a set for each colour, so the sets are also taken together.
    yield from [*bars, np.concatenate([[], *bars])]
    all_dots = np.concatenate([np.empty((0, 2)), *dots])
    for points in (*dots, all_dots, *(line.get_xydata() for line in ax.lines)):
        yield from np.transpose(points)


def _among(values: ArrayLike, drawn: Iterable[ArrayLike]) -> bool:
    """Whether one of the series drawn has just these values, in any order."""
    wanted = np.sort(values)
    series = (np.sort(one) for one in drawn)
    return any(one.shape == wanted.shape and np.allclose(one, wanted, atol=0.005) for one in series)
