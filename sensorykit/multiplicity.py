"""Adjusting p-values for the number of tests. Missing ones stay missing and are not counted."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's adjustment, which bounds the chance of even one false finding.

    >>> holm([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.06, 0.06]
    """
    adjusted, order = _ranked(p_values)
    scaled = adjusted.flat[order] * np.arange(len(order), 0, -1)
    adjusted.flat[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def false_discovery(p_values: ArrayLike) -> NDArray[np.float64]:
    """Benjamini and Hochberg's adjustment, which bounds the share of findings that are false.

    >>> false_discovery([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.04, 0.04]
    """
    adjusted, order = _ranked(p_values)
    scaled = adjusted.flat[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted.flat[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted


def _ranked(p_values: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    p = np.array(p_values, dtype=float)
    return p, np.argsort(p, axis=None)[: np.isfinite(p).sum()]
