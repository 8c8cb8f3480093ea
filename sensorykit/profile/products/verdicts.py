"""Whether the products differ on each attribute, by the test that the design calls for."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ...common.multiplicity import false_discovery
from ...common.parallel import Seed, root_seed
from ...errors import DataError, require_probability
from ...study import Profile, once
from ...study.answers import Permutations
from ..cells import Attribute, attributes
from ..designs.design import design_of
from ..designs.mixed import verdict_fits
from ..methods.permutation import N_RESAMPLES, counted_p, run_test
from ..methods.permutation_results import PermutationTest
from ..results import OTHER_DAYS, WITHIN_SESSIONS, analysis, row_per_attribute

DEFAULT = Permutations("cells", N_RESAMPLES, root_seed(0))


class Verdict(NamedTuple):
    F: float = np.nan
    p_value: float = np.nan
    p_source: str = "not tested"
    p_smallest: float = np.nan
    note: str = ""


@analysis
def verdicts(
    study: Profile,
    *,
    alpha: float = 0.05,
    test: PermutationTest | None = None,
    n_resamples: int | None = None,
    rng: Seed | Literal["study"] = "study",
) -> pd.DataFrame:
    """Test whether the products differ on each attribute.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    alpha : float
        The significance level.
    test : PermutationTest
        A `permutation_test` of this study to take the p-values from.
    n_resamples, rng : int, optional
        The number of permutations, and their seed. They are the study's: 9,999 and 0, unless
        `with_test` gave it others. With ``rng=None``, each call draws a new seed.

    Returns
    -------
    pandas.DataFrame
        Index attribute. `F` and its `p_value`, which is NaN where no test was made; `p_source`,
        one of "counted", "design limit", "Satterthwaite" and "not tested"; `p_smallest`, the least
        p that the design allows; `significant`; `p_adjusted`, for the false discovery rate over
        the attributes; `survives`, whether that is significant too; `note`, what was not compared.

    See Also
    --------
    model : Which test the design calls for.
    means, pairwise : Which products differ.

    Notes
    -----
    The test is the F of the conditional adjusted mixed assessor model (MAM-CA), with the products
    permuted within each assessor. For a CATA term it is the exact form of Cochran's Q. With b of B
    permutations as extreme as the data, p = (b + 1) / (B + 1), which is never extrapolated. Where
    factors, sessions or the serving order rule out permutation, it is a mixed model's F test.

    References
    ----------
    Großmann, Westerhuis, Næs and Smilde (2023), doi:10.1016/j.foodqual.2022.104792.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(12, 3, attributes=["Sweet"], effects=[0, 0, 5])
    >>> sk.profile.verdicts(study, n_resamples=999)["p_value"].tolist()
    [0.001]
    """
    require_probability(alpha)
    permutations = study.permutations or DEFAULT
    if n_resamples is not None:
        permutations = permutations._replace(n_resamples=n_resamples)
    if rng != "study":
        permutations = permutations._replace(seed=root_seed(rng))
    permuted = _permuted(study, permutations) if test is None else _taken_from(test, study)
    fits = verdict_fits(study)

    def row(name: str, data: Attribute) -> Verdict:
        if data.untested:
            return Verdict(note=data.untested)
        if name not in fits:
            return permuted[name]
        f_test = fits[name].product_test
        if np.isnan(f_test.p_value):
            return Verdict(note=OTHER_DAYS)
        note = WITHIN_SESSIONS if design_of(study, name).confounded else ""
        return Verdict(f_test.f, f_test.p_value, "Satterthwaite", 0.0, note)

    table = row_per_attribute(study, Verdict._fields[:-1], row)
    adjusted = false_discovery(table["p_value"])
    return table.drop(columns="note").assign(
        significant=table["p_value"] <= alpha,
        p_adjusted=adjusted,
        survives=adjusted <= alpha,
        note=table["note"],
    )


@analysis
def with_test(study: Profile, test: PermutationTest) -> Profile:
    """Give a study the scheme, the number of permutations and the seed of your own test.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    test : PermutationTest
        A `permutation_test` of this study that includes "mam_ca", or "raw" for CATA terms.

    Returns
    -------
    Profile
        The same study, whose verdicts are those of `test`. It keeps the settings as
        `study.permutations`, also through `select`, `without`, `renamed` and `anonymised`.

    See Also
    --------
    verdicts : Takes `test`, or `n_resamples` and `rng`, for a single call.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(effects=3)
    >>> test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=99, rng=7)
    >>> sk.profile.verdicts(sk.profile.with_test(study, test))["p_value"].tolist()
    [0.01]
    """
    rows = _taken_from(test, study)
    permutations = Permutations(test.scheme, test.n_resamples, test.seed)
    tested = replace(study, permutations=permutations)
    _kept(tested, permutations).update(rows)  # what running it again would give
    return tested


def _permuted(study: Profile, permutations: Permutations) -> dict[str, Verdict]:
    """The verdict of each attribute that takes a permutation test. The study keeps them."""
    kept = _kept(study.whole, permutations)
    wanted: dict[str, list[str]] = {}
    for name, data in attributes(study):
        if name not in kept and not data.untested and not design_of(study, name).mixed:
            wanted.setdefault(data.verdict_method, []).append(name)
    for method, names in wanted.items():
        part = study.select(names)
        kept |= _taken_from(run_test(part, [method], permutations, extrapolate=False), part)
    return kept


def _taken_from(test: PermutationTest, study: Profile) -> dict[str, Verdict]:
    """Each attribute's verdict, with its counted p-value. Refuses a test of other scores."""
    if not isinstance(test, PermutationTest):
        raise DataError(f"Expected a permutation_test, not {type(test).__name__}.")
    rows, taken = dict(zip(test.table.index, test.table.to_dict("records"), strict=True)), {}
    for name, data in attributes(study):
        if test.fingerprints.get(name) != data.fingerprint:
            raise DataError(
                f"This test was not made from this study's scores on {name}. "
                "Leave test= out, or run permutation_test on this study."
            )
        if data.untested:
            continue
        if not (row := rows.get((name, data.verdict_method))):
            raise DataError(f"A verdict needs a test that includes {data.verdict_method!r}.")
        p, source = counted_p(row["exceedances"], test.n_resamples, row["p_smallest"])
        taken[name] = Verdict(row["F"], p, source, row["p_smallest"])
    return taken


@once
def _kept(study: Profile, permutations: Permutations) -> dict[str, Verdict]:
    return {}
