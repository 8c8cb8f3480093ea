"""Tests of the interaction, the assessors and the products."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..common import parallel
from ..errors import require_count
from ..messages import column, message
from ..study import Paired, require_kind
from . import permutation
from .analysis import KEEP_INTERACTION
from .counts import Counts, why_no_assessor_effect, why_no_interaction, why_no_variation
from .models import Models, boundary_p_value, likelihood_ratio, models_of
from .optimiser import Optimum

TESTED = ("interaction", "assessor", "product", "product_pooled")


class _Row(NamedTuple):
    statistic: float = np.nan
    df: float = np.nan
    p_chi2: float = np.nan
    p_value: float = np.nan
    note: str = ""


def tests(
    study: Paired,
    *,
    method: str = "exact",
    n_resamples: int = 9999,
    rng: parallel.Seed = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Test the assessor × product interaction, the assessors and the products, for each attribute.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.
    method : {"exact", "laplace"}
        The likelihood, as in `fit`.
    n_resamples : int
        The number of permutations behind the products' p_value; 0 skips them.
    rng : int or numpy.random.Generator
        The seed. One seed gives one p-value, on any number of cores.
    n_jobs : int
        The number of cores to use; -1 is all.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and effect. statistic, df and p_chi2 are the paper's likelihood ratio
        test. p_value is the one to use. note says why a result is missing or needs care.

    See Also
    --------
    verdicts : Compare each product with the control, which the product test does not.

    Notes
    -----
    The effect "interaction" tests model (6) against (5), which is hypothesis (7) of the paper, and
    "assessor" tests (5) against (3). Their p_value allows for an SD of 0 being a boundary.
    "product" asks whether the test products differ from one another under model (5), and
    "product_pooled" under model (8). Their p_value comes from a within-assessor permutation test,
    which stays valid under an interaction and with absences.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> sk.paired.tests(study, n_resamples=99).loc["Silky 5 min", "df"].tolist()
    [1.0, 1.0, 7.0, 7.0]
    """
    require_kind(study, Paired)
    require_count(n_resamples, "n_resamples", least=0)
    seed, rows = parallel.root_seed(rng), []
    for attribute in parallel.progress(study.attributes, "Tests"):
        permute = partial(
            permutation.p_value, n_resamples=n_resamples, seed=seed, n_jobs=n_jobs, label=attribute
        )
        rows += attribute_rows(
            models_of(study, attribute, method), permute if n_resamples else None
        )
    index = pd.MultiIndex.from_product([study.attributes, TESTED], names=["attribute", "effect"])
    return pd.DataFrame(rows, index).assign(note=column((row.note for row in rows), index))


def attribute_rows(models: Models, permute: Callable[[Counts], float] | None) -> list[_Row]:
    """One attribute's part of `tests`, in the order of `TESTED`."""
    if reason := why_no_variation(models.counts):
        return [_Row(note=reason)] * len(TESTED)
    interaction = _sd_row(why_no_interaction, models, "interaction", "assessor")
    assessor = _sd_row(why_no_assessor_effect, models, "assessor", "glm")
    if max(interaction.p_value, assessor.p_value) < KEEP_INTERACTION and not assessor.note:
        assessor = assessor._replace(
            note=message("The interaction alone can make the test of the assessors significant.")
        )
    return [interaction, assessor, *_product_rows(models, permute)]


def _sd_row(why_not: Callable[[Counts], str], models: Models, larger: str, smaller: str) -> _Row:
    if reason := why_not(models.counts):
        return _Row(note=reason)
    pair = models.optimum(larger), models.optimum(smaller)
    statistic = likelihood_ratio(*pair)
    return _Row(statistic, 1.0, chdtrc(1, statistic), boundary_p_value(statistic), _caveat(*pair))


def _product_rows(models: Models, permute: Callable[[Counts], float] | None) -> list[_Row]:
    counts = models.counts
    df = counts.assessed.sum() - 1.0
    if df < 1:
        return [
            _Row(note=message("There is only one test product, so there are none to compare."))
        ] * 2
    reason = permutation.why_not(counts) if permute else "No permutations were asked for."
    p_value = permute(counts) if permute and not reason else np.nan
    equal = models.equal_products
    rows = []
    for pair in ((models.assessor, equal.assessor), (models.glm, equal.glm)):
        statistic = likelihood_ratio(*pair)
        rows.append(_Row(statistic, df, chdtrc(df, statistic), p_value, reason or _caveat(*pair)))
    return rows


def _caveat(*optima: Optimum) -> str:
    statuses = {optimum.status for optimum in optima}
    if "failed" in statuses:
        return message("A fit did not converge, so there is no likelihood ratio.")
    if "unbounded" in statuses:
        return message("Assessors differ too much to measure, so the statistic is approximate.")
    return ""
