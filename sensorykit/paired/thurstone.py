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
    """The chance that the test product is chosen, Φ(d′ / √2): Linander et al., equation (1).

    Takes a number, an array or a table, and returns the same. Where "no difference" is allowed,
    the `threshold` comes off d′.

    >>> print(psychometric([0, 1]).round(3))
    [0.5  0.76]
    """
    return ndtr(np.subtract(dprime, threshold) / SCALE)


def inverse_psychometric(proportion: Any) -> Any:
    """The d-prime at which the test product is chosen this often: Linander et al., equation (2).

    >>> print(inverse_psychometric([0, 0.5, 0.76]).round(2))
    [-inf   0.   1.]
    """
    shares = np.asarray(proportion, dtype=float)
    if ((shares < 0) | (shares > 1)).any():
        raise DataError("A proportion lies from 0 to 1. If these are percentages, divide by 100.")
    return SCALE * ndtri(proportion)


def proportions(study: Paired) -> pd.DataFrame:
    """How often each product was chosen over the control, from 0 to 1: products × attributes.

    Assessors and replicates are pooled, and "no difference" counts among the answers. A product
    with no answers for an attribute is NaN.
    """
    return _shares(study, 1)


def ties(study: Paired) -> pd.DataFrame:
    """How often the answer was "no difference", from 0 to 1: products × attributes."""
    return _shares(study, TIE)


def _shares(study: Paired, answer: float) -> pd.DataFrame:
    require_kind(study, Paired)
    given = np.where(np.isnan(study.values), np.nan, study.values == answer)
    answers = pd.DataFrame(given, columns=pd.Index(study.attributes, name="attribute"))
    shares = answers.groupby(study.keys[:, 1]).mean().reindex(range(len(study.products)))
    return shares.set_axis(pd.Index(study.products, name="product"))


def dprime(study: Paired) -> pd.DataFrame:
    """The d-prime of each product's pooled answers: products × attributes.

    A product that was never or always chosen is −inf or inf. These are the estimates of the
    GLM, with a threshold if there are ties; `fit` allows for differences between assessors, and
    gives intervals.
    """
    require_kind(study, Paired)
    columns = {
        a: SCALE * Inference(models_of(study, a, "exact"), "glm").effects for a in study.attributes
    }
    return pd.DataFrame(columns, study.products).rename_axis(index="product", columns="attribute")
