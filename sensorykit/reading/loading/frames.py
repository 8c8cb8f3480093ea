"""The table in a DataFrame."""

import numpy as np
import pandas as pd

from ...description import Data
from ...study import limits
from ..column import Column, as_text
from ..table import RawTable, named_columns


def from_frame(frame: pd.DataFrame, options: Data) -> RawTable:
    """A DataFrame's columns, and any named levels of its index. Rows go by their index label."""
    limits.require_columns(frame.shape[1])
    limits.require_cells(len(frame), frame.size)
    index = frame.index
    levels = [k for k, name in enumerate(index.names) if name is not None and name not in frame]
    series = [index.get_level_values(k) for k in levels] + [cells for _, cells in frame.items()]
    headers = [_header(cells.name) for cells in series]
    columns = named_columns(headers, map(_column, series), range(len(series)))
    rows = np.arange(len(frame))
    # A row's label may be a person's name, and notes cite rows.
    plain = index.is_unique and pd.api.types.is_integer_dtype(index)
    label = (lambda row: str(index[row])) if plain else (lambda row: f"iloc[{row}]")
    orders = {
        column.name: list(map(as_text, cells.dtype.categories))
        for column, cells in zip(columns, series, strict=True)
        if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered
    }
    return RawTable(columns, rows, np.full(len(rows), len(columns)), options, label, orders=orders)


def _header(name: object) -> str:
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(filter(None, map(as_text, parts)))


def _column(cells: pd.Series | pd.Index) -> Column:
    if cells.dtype == object:
        cells = cells.map(lambda c: c if isinstance(c, str) else as_text(c), na_action="ignore")
    codes, distinct = pd.factorize(cells)
    # Missing values have the code -1, and so take the last text.
    return Column.of("", [*map(as_text, distinct), ""], codes)
