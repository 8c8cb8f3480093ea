"""The permutation test behind a study's verdicts, which is run once."""

from dataclasses import replace

import pandas as pd

from ...common.parallel import Seed
from ...errors import DataError
from ...study import Profile, once
from ..cells import attributes
from ..methods.permutation import N_RESAMPLES, PermutationTest, permutation_test


def with_test(study: Profile, test: PermutationTest) -> Profile:
    """The same study, with its verdicts taken from a test that has your own permutations or seed.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(effects=3)
    >>> study = with_test(study, permutation_test(study, n_resamples=99, rng=7))
    >>> sk.profile.verdicts(study)["p_value"].tolist()
    [0.01]
    """
    rows = rows_of(test, study)
    tested = replace(study)
    _kept(tested, N_RESAMPLES, 0).update(rows)
    return tested


def relabelled(study: Profile, n_resamples: int, rng: Seed) -> dict[str, pd.Series]:
    """Each attribute's row of the verdict's test. With a fixed seed, the study keeps them."""
    rows = _kept(study.whole, n_resamples, rng) if isinstance(rng, int) else {}
    wanted: dict[str, list[str]] = {}
    for name, data in attributes(study):
        if name not in rows:
            wanted.setdefault(data.verdict_method, []).append(name)
    for method, names in wanted.items():
        part = study.select(names)
        test = permutation_test(part, methods=method, n_resamples=n_resamples, rng=rng)
        rows.update(rows_of(test, part))
    return {name: rows[name] for name in study.attributes}


def rows_of(test: PermutationTest, study: Profile) -> dict[str, pd.Series]:
    """Each attribute's row for its verdict. Refuses a test of other scores."""
    rows = {}
    for name, data in attributes(study):
        if test.fingerprints.get(name) != data.fingerprint:
            raise DataError(
                f"This test was not made from this study's scores on {name}. "
                "Leave test= out, or run permutation_test on this study."
            )
        if (name, data.verdict_method) not in test.table.index:
            raise DataError(f"A verdict needs a test that includes {data.verdict_method!r}.")
        rows[name] = test.table.loc[(name, data.verdict_method), :]
    return rows


@once
def _kept(study: Profile, n_resamples: int, seed: int) -> dict[str, pd.Series]:
    return {}
