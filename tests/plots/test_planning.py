import pandas as pd
import pytest
from matplotlib.figure import Figure

import sensorykit as sk

PLANS = pd.MultiIndex.from_product([[20, 10], [1, 3]], names=["assessors", "replicates"])
TABLE = pd.DataFrame({"power": [0.5, 0.9, 0.25, 0.6], "se": 0.02}, index=PLANS)


def test_a_line_for_each_number_of_replicates_and_the_target():
    given = Figure().add_subplot()
    ax = sk.plots.power(TABLE, target=0.9, ax=given)
    lines = {line.get_label(): line.get_xydata().tolist() for line in ax.lines}
    assert ax is given
    assert lines["1 replicate"] == [[10, 25], [20, 50]]
    assert lines["3 replicates"] == [[10, 60], [20, 90]]
    assert lines["Target 90%"][0][1] == 90
    assert ax.collections[0].get_segments()[0].tolist() == [[10, 23], [10, 27]]


@pytest.mark.parametrize("table", [TABLE["power"], TABLE.reset_index(), TABLE[["power"]]])
def test_part_of_a_table_is_refused(table):
    with pytest.raises(sk.DataError, match="whole table"):
        sk.plots.power(table)


def test_a_target_in_percent_is_refused():
    with pytest.raises(sk.DataError, match="target"):
        sk.plots.power(TABLE, target=80)
