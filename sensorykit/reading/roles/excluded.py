"""What a description excludes must raise no question, so its cells are not read.

Its labels stay in the study, because `study.described` checks them, leaves them out and says why.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...common.arrays import Array, occurrence
from ...description import Description
from ..column import Column
from ..table import DESIGN, RawTable


def labels(description: Description) -> dict[str, set[str]]:
    """The excluded labels by role, as the file has them. They may be given as they are shown."""
    gone = {"assessor": set(description.exclude.assessors)}
    for role in ("product", "attribute"):
        given, shown = getattr(description.exclude, f"{role}s"), getattr(description, f"{role}s")
        gone[role] = {label for label in shown if shown[label] in given}
        gone[role] |= {label for label in given if label in shown or label not in shown.values()}
    return gone


def drop_repeats(table: RawTable) -> None:
    if (rows := table.excluded_rows()).any():
        table.keep(~rows | (occurrence(table.group(*DESIGN)) == 0))


def blanked(table: RawTable, columns: Sequence[Column]) -> list[Column]:
    """The columns of answers, with NA in every excluded cell."""
    rows, cleared = table.excluded_rows(), list(columns)
    for k, column in enumerate(columns):
        cells = rows | (column.name in table.gone["attribute"])
        if cells.any():
            cleared[k] = column.with_texts([*column.texts, "NA"], np.where(cells, -1, column.codes))
    return cleared


def with_stand_ins(
    table: RawTable, keys: pd.DataFrame, values: Array
) -> tuple[pd.DataFrame, Array]:
    """The servings, and a stand-in for each excluded assessor and product."""
    more = [
        keys[:1].assign(**{role: label})
        for role in ("assessor", "product")
        if table.gone[role]
        for label in table.gone[role].intersection(table.labels(role).texts)
    ]
    if not more:
        return keys, values
    filler = np.nan if table.options.kind == "ranking" else 0
    values = np.pad(values, ((0, len(more)), (0, 0)), constant_values=filler)
    return pd.concat([keys, *more], ignore_index=True), values
