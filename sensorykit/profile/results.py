"""Result tables with a block of rows for each attribute."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .. import messages
from ..common.arrays import Mask
from ..common.parallel import one_blas_thread
from ..messages import message
from ..study import Profile, require_kind
from .cells import Attribute, attributes
from .designs.design import design_of

TEST = ["F", "df", "df_denominator", "p_value"]
NO_ERROR = message("Without replicates there is no error to test against.")
NOT_SCORED = message("Nobody scored this product.")
NOT_ALL_SCORED = message("Nobody scored one of these products.")
OTHER_DAYS = message("Not compared: the products are confounded with their sessions.")
WITHIN_SESSIONS = message("Only products from the same session were compared.")
IGNORES_DESIGN = message("This test ignores the design, which calls for a mixed model.")
TOO_LARGE = message("The study is too large for this test.")

P = ParamSpec("P")
R = TypeVar("R")


def analysis(
    function: Callable[Concatenate[Profile, P], R],
) -> Callable[Concatenate[Profile, P], R]:
    """What every public function does: refuse another kind of study, and limit BLAS's threads."""

    @wraps(function)
    def checked(study: Profile, *args: P.args, **kwargs: P.kwargs) -> R:
        require_kind(study, Profile)
        with one_blas_thread():
            return function(study, *args, **kwargs)

    return checked


def ignored_design(study: Profile, attribute: str) -> str:
    """The note for a test that takes the products to be interchangeable, where they are not."""
    return IGNORES_DESIGN if design_of(study, attribute).mixed else ""


def notes_where(size: int, *cases: tuple[ArrayLike, str]) -> NDArray[np.object_]:
    """For each of `size` rows, the note of the first case that applies to it.

    NumPy's `where` and `select` would turn the messages into plain strings.
    """
    notes = np.full(size, "", dtype=object)
    for applies, note in reversed(cases):
        notes[np.broadcast_to(np.asarray(applies, dtype=bool), size)] = note
    return notes


def spread_out(present: Mask, columns: Mapping[str, Any], reason: str) -> dict[str, Any]:
    """The columns of those rows that are `present`, with the others blank for a `reason`."""
    spread: dict[str, Any] = {}
    for name, values in columns.items():
        blank = {"f": np.nan, "b": False}.get(values.dtype.kind, "")
        spread[name] = np.full(len(present), blank, dtype=values.dtype)
        spread[name][present] = values
    spread["note"][~present] = reason
    return spread


def row_per_attribute(
    study: Profile, columns: Sequence[str], row: Callable[[str, Attribute], Sequence[Any]]
) -> pd.DataFrame:
    """One `row(name, data)` for each attribute, which ends with its `note`."""
    rows = [row(name, data) for name, data in attributes(study)]
    index = pd.Index(study.attributes, name="attribute")
    table = pd.DataFrame([values[:-1] for values in rows], index, list(columns))
    return table.assign(note=messages.column((values[-1] for values in rows), index))


def block_per_attribute(
    study: Profile,
    rows: pd.Index,
    columns: Sequence[str],
    block: Callable[[str, Attribute], Mapping[str, Any]],
) -> pd.DataFrame:
    """Stack `block(name, data)` for each attribute. Columns that a block leaves out are NaN.

    A last column, `note`, gives the reason: the block's, or else why the attribute is untested.
    """
    blocks = [{"note": data.untested, **block(name, data)} for name, data in attributes(study)]
    index = stacked_index(study.attributes, rows)
    notes = np.empty((len(blocks), len(rows)), dtype=object)
    for place, part in zip(notes, blocks, strict=True):
        place[:] = part["note"]
    values = {
        column: np.concatenate([np.broadcast_to(b.get(column, np.nan), len(rows)) for b in blocks])
        for column in columns
    }
    return pd.DataFrame(values, index).assign(note=messages.column(notes.ravel(), index))


def product_index(levels: Mapping[str, Sequence[str]]) -> pd.MultiIndex:
    """Every combination of these levels, in the order given."""
    places = np.indices([len(labels) for labels in levels.values()]).reshape(len(levels), -1)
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
