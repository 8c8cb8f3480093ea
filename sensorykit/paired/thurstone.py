"""Proportions, and the psychometric function that turns them into d-primes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..errors import DataError
from ..study import Paired, require_kind

# The difference of two unit-variance sensations has this SD: d-prime = probit × SCALE.
SCALE = np.sqrt(2)


def psychometric(dprime: Any) -> Any:
    """The chance that the test product is chosen, Φ(d′ / √2): Linander et al., equation (1).

    Takes a number, an array or a table, and returns the same.

    >>> print(psychometric([0, 1]).round(3))
    [0.5  0.76]
    """
    return ndtr(np.divide(dprime, SCALE))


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

    Assessors and replicates are pooled. A product with no answers for an attribute is NaN.
    """
    require_kind(study, Paired)
    answers = pd.DataFrame(study.values, columns=pd.Index(study.attributes, name="attribute"))
    shares = answers.groupby(study.keys[:, 1]).mean().reindex(range(len(study.products)))
    return shares.set_axis(pd.Index(study.products, name="product"))


def dprime(study: Paired) -> pd.DataFrame:
    """The d-prime of each pooled proportion: products × attributes.

    A product that was never or always chosen is −inf or inf. These are the estimates of the
    GLM; `fit` allows for differences between assessors, and gives intervals.
    """
    return inverse_psychometric(proportions(study))
