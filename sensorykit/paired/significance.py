"""Tests of the interaction, the assessors and the products."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..common import parallel
from ..errors import require_count
from ..study import Paired, require_kind
from . import relabelling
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
    """The likelihood ratio tests of Linander et al. (2019), each with a calibrated p-value.

    Parameters
    ----------
    n_resamples
        Relabellings behind the products' p_value; 0 skips them.

    Returns
    -------
    DataFrame
        Indexed by attribute and effect. "interaction" tests model (6) against (5), and "assessor"
        (5) against (3). "product" asks whether the test products differ from one another under
        model (5), and "product_pooled" under model (3).

        statistic, df, p_chi2
            The paper's test.
        p_value
            The one to use. For an SD it allows for 0 being a boundary. For both product rows it
            comes from relabelling each assessor's products, and is valid under an interaction.
        note
            Why a result is missing or needs care.
    """
    require_kind(study, Paired)
    require_count(n_resamples, "n_resamples", least=0)
    seed, rows = parallel.root_seed(rng), []
    for attribute in parallel.progress(study.attributes, "Tests"):
        relabel = partial(
            relabelling.p_value, n_resamples=n_resamples, seed=seed, n_jobs=n_jobs, label=attribute
        )
        rows += attribute_rows(
            models_of(study, attribute, method), relabel if n_resamples else None
        )
    index = pd.MultiIndex.from_product([study.attributes, TESTED], names=["attribute", "effect"])
    return pd.DataFrame(rows, index=index)


def attribute_rows(models: Models, relabel: Callable[[Counts], float] | None) -> list[_Row]:
    """One attribute's part of `tests`, in the order of `TESTED`."""
    if reason := why_no_variation(models.counts):
        return [_Row(note=reason)] * len(TESTED)
    interaction = _sd_row(why_no_interaction, models, "interaction", "assessor")
    assessor = _sd_row(why_no_assessor_effect, models, "assessor", "glm")
    if max(interaction.p_value, assessor.p_value) < KEEP_INTERACTION and not assessor.note:
        assessor = assessor._replace(note="The interaction alone can make this test significant.")
    return [interaction, assessor, *_product_rows(models, relabel)]


def _sd_row(why_not: Callable[[Counts], str], models: Models, larger: str, smaller: str) -> _Row:
    if reason := why_not(models.counts):
        return _Row(note=reason)
    pair = models.optimum(larger), models.optimum(smaller)
    statistic = likelihood_ratio(*pair)
    return _Row(statistic, 1.0, chdtrc(1, statistic), boundary_p_value(statistic), _caveat(*pair))


def _product_rows(models: Models, relabel: Callable[[Counts], float] | None) -> list[_Row]:
    counts = models.counts
    df = counts.assessed.sum() - 1.0
    if df < 1:
        return [_Row(note="There is only one test product, so there are none to compare.")] * 2
    reason = relabelling.why_not(counts) if relabel else "No relabellings were asked for."
    p_value = relabel(counts) if relabel and not reason else np.nan
    equal = models.equal_products
    rows = []
    for pair in ((models.assessor, equal.assessor), (models.glm, equal.glm)):
        statistic = likelihood_ratio(*pair)
        rows.append(_Row(statistic, df, chdtrc(df, statistic), p_value, reason or _caveat(*pair)))
    return rows


def _caveat(*optima: Optimum) -> str:
    statuses = {optimum.status for optimum in optima}
    if "failed" in statuses:
        return "A fit did not converge, so there is no likelihood ratio."
    if "unbounded" in statuses:
        return "Assessors differ too much to measure, so the statistic is approximate."
    return ""
