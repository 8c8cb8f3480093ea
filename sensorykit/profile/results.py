"""Result tables with a block of rows for each attribute."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..study import Profile
from .cells import Attribute, attributes

TEST = ["F", "df", "df_denominator", "p_value"]
NO_ERROR = "Without replicates there is no error to test against."
NOT_SCORED = "Nobody scored this product."
OTHER_DAYS = "A difference between these products cannot be told from one between their sessions."


def row_per_attribute(
    study: Profile, columns: Sequence[str], row: Callable[[str, Attribute], Sequence[Any]]
) -> pd.DataFrame:
    """One `row(name, data)` for each attribute, which ends with its `note`."""
    rows = [row(name, data) for name, data in attributes(study)]
    return pd.DataFrame(rows, pd.Index(study.attributes, name="attribute"), [*columns, "note"])


def block_per_attribute(
    study: Profile,
    rows: pd.Index,
    columns: Sequence[str],
    block: Callable[[str, Attribute], Mapping[str, Any]],
) -> pd.DataFrame:
    """Stack `block(name, data)` for each attribute. Columns that a block leaves out are NaN.

    A last column, `note`, gives the reason: the block's own, or else the attribute's obstacle.
    """
    blocks = [{"note": data.obstacle, **block(name, data)} for name, data in attributes(study)]
    return pd.DataFrame(
        {
            column: np.concatenate(
                [np.broadcast_to(b.get(column, np.nan), len(rows)) for b in blocks]
            )
            for column in [*columns, "note"]
        },
        index=stacked_index(study.attributes, rows),
    )


def product_index(levels: Mapping[str, Sequence[str]]) -> pd.MultiIndex:
    """Every combination of these levels, in the order given."""
    places = np.indices([len(own) for own in levels.values()]).reshape(len(levels), -1)
    return pd.MultiIndex(list(levels.values()), list(places), names=list(levels))


def stacked_index(names: Sequence[str], rows: pd.Index) -> pd.MultiIndex:
    """Attribute × rows, with levels in our order, which pandas then counts as sorted."""
    if not isinstance(rows, pd.MultiIndex):
        rows = pd.MultiIndex(levels=[rows], codes=[np.arange(len(rows))], names=[rows.name])
    outer = np.repeat(np.arange(len(names)), len(rows))
    return pd.MultiIndex(
        levels=[list(names), *rows.levels],
        codes=[outer, *(np.tile(codes, len(names)) for codes in rows.codes)],
        names=["attribute", *rows.names],
    )
