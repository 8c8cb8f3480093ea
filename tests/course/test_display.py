import re

import numpy as np
import pandas as pd
import pytest

from sensorykit.course.display import as_html


def cells(table):
    return re.findall(r"<td>(.*?)</td>", as_html(table))


@pytest.mark.parametrize(
    ("name", "values", "printed"),
    [
        ("share", [2 / 3, 0.5], ["0.667", "0.500"]),
        ("dprime", [4 / 3, -np.inf, np.nan], ["1.33", "−∞", "NaN"]),
        ("df", [13.0, 143.0], ["13", "143"]),
        ("rounded", [-271.2188, 1.0], ["−271.2188", "1.0000"]),
        ("p_value", [1e-9, 0.0216], ["&lt; 0.001", "0.022"]),
        ("p_source", ["counted"], ["counted"]),
        ("label", ["<b>A</b>"], ["&lt;b&gt;A&lt;/b&gt;"]),
    ],
)
def test_a_column_is_printed_for_reading(name, values, printed):
    assert cells(pd.Series(values, name=name)) == printed


def test_the_values_keep_their_digits():
    table = pd.DataFrame({"x": [1 / 3]})
    as_html(table)
    assert table.loc[0, "x"] == 1 / 3


def test_odd_tables_are_shown_too():
    assert cells(pd.DataFrame()) == []
    assert cells(pd.DataFrame([[1.5, 2]], columns=["x", "x"])) == ["1.5", "2"]
    assert cells(pd.Series([1, None], dtype="Int64")) == ["1", "NaN"]
