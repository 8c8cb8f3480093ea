"""How results look in a lesson. Only the display changes: every value keeps all its digits."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import words
from ..errors import DataError

MOST_DECIMALS = 4
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def start() -> None:
    """Set a notebook up for a lesson: short numbers, tidy tables and plots in the kit's style.

    Only the display changes, and every value keeps all its digits. A `DataError` is shown as its
    message alone, without the code that raised it. Outside a notebook, nothing happens.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.course.start()
    """
    import matplotlib
    from IPython import get_ipython
    from matplotlib.axes import Axes

    from ..plots.style import RC

    shell = get_ipython()
    if shell is None:
        return
    shell.set_custom_exc((DataError,), lambda *_, **__: shell.showtraceback(exception_only=True))
    np.set_printoptions(precision=3, suppress=True, legacy="1.25")
    shell.run_line_magic("matplotlib", "inline")
    matplotlib.rcParams.update(RC)
    matplotlib.rcParams.update(
        {
            "figure.figsize": (5.5, 2.6),
            "figure.dpi": 120,
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    )
    shown = shell.display_formatter
    shown.ipython_display_formatter.for_type(Axes, lambda _: None)
    for kind in (float, np.float64):
        shown.formatters["text/plain"].for_type(kind, lambda x, out, _: out.text(short(x)))
    for kind in (pd.DataFrame, pd.Series):
        shown.formatters["text/html"].for_type(kind, as_html)


def peek(path: str | Path, rows: int = 8) -> None:
    """Print the top of a text file, or of each sheet of a workbook, with nothing interpreted.

    Parameters
    ----------
    path : str or Path
        The file.
    rows : int
        How many rows to print.

    See Also
    --------
    sensorykit.read : Read the file as a study.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.course.peek(sk.course.practice_file("soups.csv"), rows=1)
    Assessor,Product,Replicate,Day,Salty,Thick
    """
    from charset_normalizer import from_path

    path = Path(path)
    if not path.is_file():
        raise DataError(f"There is no file {path}. Drag it into the list of files on the left.")
    if path.suffix.lower() in WORKBOOKS:
        sheets = pd.read_excel(path, None, header=None, nrows=rows, engine="calamine", dtype=str)
        for name, sheet in sheets.items():
            print(f"Sheet {name}:\n{sheet.fillna('').to_string(header=False, index=False)}\n")
    else:
        text = from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        print("\n".join(str(text or "This is not a text file.").splitlines()[:rows]))


def short(value: float) -> str:
    """Four significant digits, as Python would accept them typed.

    >>> short(30 / 46), short(12345.678), short(0.1 + 0.2)
    ('0.6522', '12346', '0.3')
    """
    return f"{value:.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def as_html(table: pd.DataFrame | pd.Series) -> str | None:
    """A table with few decimals, or None for one so large that pandas had better cut it."""
    frame = table.to_frame(table.name or "") if isinstance(table, pd.Series) else table
    if frame.size > 20_000:
        return None
    columns = [frame.iloc[:, place] for place in range(frame.shape[1])]
    sizes = frame.select_dtypes("float").abs().replace(np.inf, np.nan)
    decimals = 2 if (sizes > 1).any(axis=None) else 3
    printed = pd.DataFrame(
        {n: list(map(_printer(column, decimals), column)) for n, column in enumerate(columns)},
        index=frame.index,
    )
    printed.columns = frame.columns
    if frame.columns.nlevels == 1 and any(frame.index.names):
        # One row of headers, where pandas would give the index's name a row of its own.
        printed.columns.name = None
    return printed.to_html(max_rows=pd.options.display.max_rows, show_dimensions="truncate")


def _printer(column: pd.Series, decimals: int) -> Callable[[Any], str]:
    """A column that was rounded keeps its decimals, and a column of p-values never shows 0."""
    name = str(column.name)
    values = np.array([x for x in column if isinstance(x, float) and np.isfinite(x)])
    is_p = name.startswith("p_") and bool(((values >= 0) & (values <= 1)).all())
    exact = (d for d in range(MOST_DECIMALS + 1) if np.allclose(values, values.round(d), 0, 1e-10))
    decimals = next(exact, decimals)

    def printed(value: Any) -> str:
        if value is pd.NA or (isinstance(value, float) and np.isnan(value)):
            return "NaN"
        if not isinstance(value, float):
            return str(value)
        return words.p_value(value) if is_p else words.number(value, decimals)

    return printed
