"""Proportions, and the psychometric function that turns them into d-primes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..errors import DataError
from ..study import TIE, Paired, require_kind
from .inference import Inference
from .models import models_of
from .parameters import SCALE


def psychometric(dprime: Any, threshold: float = 0) -> Any:
    """Turn a d-prime into the probability that the test product is chosen.

    Parameters
    ----------
    dprime : float, array or table
        The Thurstonian distance from the control; negative where the product is weaker.
    threshold : float
        The perceived difference below which the answer is "no difference", if that is allowed.

    Returns
    -------
    float, array or table
        Φ((d′ − threshold) / √2), in the shape of `dprime`.

    See Also
    --------
    inverse_psychometric : The way back.

    Notes
    -----
    With no threshold this is equation (1) of the paper, the psychometric function of the 2-AFC.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> print(sk.paired.psychometric([0, 1]).round(3))
    [0.5  0.76]
    """
    return ndtr(np.subtract(dprime, threshold) / SCALE)


def inverse_psychometric(proportion: Any) -> Any:
    """Turn the proportion of times that the test product is chosen into a d-prime.

    Parameters
    ----------
    proportion : float, array or table
        From 0 to 1.

    Returns
    -------
    float, array or table
        √2 Φ⁻¹(proportion), which is equation (2) of the paper. It is infinite at 0 and at 1.

    See Also
    --------
    dprime : The same for every product and attribute of a study.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> print(sk.paired.inverse_psychometric([0, 0.5, 0.76]).round(2))
    [-inf   0.   1.]
    """
    values = np.asarray(proportion, dtype=float)
    if ((values < 0) | (values > 1)).any():
        raise DataError("A proportion lies from 0 to 1. If these are percentages, divide by 100.")
    return SCALE * ndtri(proportion)


def proportions(study: Paired) -> pd.DataFrame:
    """Count how often each product was chosen over the control, as in Table 2 of the paper.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.

    Returns
    -------
    pandas.DataFrame
        Products × attributes, from 0 to 1; NaN where a product has no answers. Assessors and
        replicates are pooled, and "no difference" counts among the answers.

    See Also
    --------
    ties : How often the answer was "no difference".
    dprime : The same proportions on the d-prime scale.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> float(sk.paired.proportions(sk.datasets.skin_cream()).loc["G", "Silky 0 min"])
    0.125
    """
    return _proportions(study, 1)


def ties(study: Paired) -> pd.DataFrame:
    """Count how often the answer was "no difference".

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.

    Returns
    -------
    pandas.DataFrame
        Products × attributes, from 0 to 1; NaN where a product has no answers.

    See Also
    --------
    proportions : How often the test product was chosen.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.paired(30, 2, attributes=["Sweet"], threshold=0.6)
    >>> bool(sk.paired.ties(study)["Sweet"].gt(0).all())
    True
    """
    return _proportions(study, TIE)


def _proportions(study: Paired, answer: float) -> pd.DataFrame:
    require_kind(study, Paired)
    given = np.where(np.isnan(study.values), np.nan, study.values == answer)
    answers = pd.DataFrame(given, columns=pd.Index(study.attributes, name="attribute"))
    table = answers.groupby(study.keys[:, 1]).mean().reindex(range(len(study.products)))
    return table.set_axis(pd.Index(study.products, name="product"))


def dprime(study: Paired) -> pd.DataFrame:
    """Estimate each product's panel-wide d-prime from its pooled answers (the paper's Table 3).

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control, from `sensorykit.read`.

    Returns
    -------
    pandas.DataFrame
        Products × attributes. A product that was never or always chosen is −inf or inf.

    See Also
    --------
    fit : The d-prime of a typical assessor, with intervals.

    Notes
    -----
    These are the estimates of model (3), with a threshold if there are ties. Where assessors
    differ, a panel-wide d-prime lies nearer to 0 than that of a typical assessor.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> round(float(sk.paired.dprime(sk.datasets.skin_cream()).loc["G", "Silky 0 min"]), 2)
    -1.63
    """
    require_kind(study, Paired)
    columns = {
        a: SCALE * Inference(models_of(study, a, "exact"), "glm").effects for a in study.attributes
    }
    return pd.DataFrame(columns, study.products).rename_axis(index="product", columns="attribute")
