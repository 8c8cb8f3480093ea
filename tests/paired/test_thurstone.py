import numpy as np
import pytest
from hypothesis import given, strategies as st

import sensorykit as sk


@given(st.floats(-6, 6))
def test_the_inverse_undoes_the_psychometric_function(dprime):
    share = sk.paired.psychometric(dprime)
    assert sk.paired.inverse_psychometric(share) == pytest.approx(dprime, abs=1e-8)
    assert share + sk.paired.psychometric(-dprime) == pytest.approx(1)


def test_it_is_the_chance_that_one_normal_sensation_exceeds_another():
    control, test = np.random.default_rng(0).normal([[0], [1.3]], size=(2, 200_000))
    assert sk.paired.psychometric(1.3) == pytest.approx((test > control).mean(), abs=0.003)


def test_tables_keep_their_labels(skin_cream):
    table = sk.paired.psychometric(sk.paired.dprime(skin_cream))
    assert (tuple(table.index), tuple(table.columns)) == (
        skin_cream.products,
        skin_cream.attributes,
    )


def test_percentages_and_profiles_are_refused():
    with pytest.raises(sk.DataError, match="divide by 100"):
        sk.paired.inverse_psychometric(65.2)
    with pytest.raises(sk.DataError, match="paired study"):
        sk.paired.proportions(sk.simulate.profile())
