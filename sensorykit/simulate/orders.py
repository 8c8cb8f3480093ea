"""Simulated rankings, and paired comparisons among all the products."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from ..common.arrays import Array
from ..common.parallel import Seed
from ..errors import DataError
from ..ranking import Pairs, Ranking
from ..study import KEYS, TIE
from ..study.notes import SIMULATED
from .drawing import Draw, Setting, design_shape, kept_at_random, labelled


def ranking(
    assessors: int = 20,
    products: int | Sequence[str] = 4,
    replicates: int = 1,
    *,
    attributes: int | Sequence[str] = 1,
    dprime: Setting = 0.0,
    sd_interaction: Setting = 0.0,
    threshold: Setting = 0.0,
    block: int | None = None,
    rng: Seed = 0,
) -> Ranking:
    """Simulate a ranking test, in which rank 1 is the product with the most of an attribute.

    Parameters
    ----------
    assessors : int
        The number of assessors.
    products : int or list of str
        The number of products, or their names.
    replicates : int
        How many rankings each assessor makes.
    attributes : int or list of str
        The number of attributes, or their names. Every setting from `dprime` to `threshold` may be
        a dict with a value for each attribute.
    dprime : float or list of float
        Each product's place on the d′ scale for a typical assessor, or one number for all.
    sd_interaction : float
        The SD of the assessor × product interaction: how much tastes differ, on the same scale.
    threshold : float
        Neighbours in a ranking that are perceived as closer than this are tied.
    block : int, optional
        How many products each ranking holds, chosen at random. By default, all of them.
    rng : int or numpy.random.Generator
        The seed. The same seed gives the same study.

    Returns
    -------
    Ranking
        A study whose notes say that it is simulated.

    See Also
    --------
    pairs : The same model, with two products at a time.

    Notes
    -----
    An assessor perceives d′ + interaction + standard normal noise, and ranks by that (Thurstone's
    case V). The d′ of the whole panel is dprime / √(1 + sd_interaction²).

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(5, ["A", "B", "C"], dprime=[0, 20, 10])
    >>> study.scores("Attribute 1")[0].ravel().tolist()
    [3.0, 1.0, 2.0]
    """
    generator = np.random.default_rng(rng)
    labels, names = labelled(products, "P"), labelled(attributes, "Attribute ")
    shape = design_shape(assessors, labels, replicates)
    if block is not None and not 2 <= block <= len(labels):
        raise DataError(f"block is a number of products, from 2 to {len(labels)}; got {block}.")
    served = generator.random(shape).argsort(axis=1) < (block or len(labels))
    columns = []
    for name in names:
        draw = Draw(generator, name)
        perceived = _tastes(draw, dprime, sd_interaction, shape)[..., None]
        perceived = np.where(served, perceived + generator.standard_normal(shape), np.nan)
        columns.append(_ranked(perceived, draw.distance(threshold, "threshold"))[served])
    levels = [labelled(assessors, ""), labels, labelled(replicates, "")]
    keys = pd.MultiIndex.from_product(levels, names=KEYS).to_frame(index=False)[served.ravel()]
    return Ranking.from_rows(keys, np.column_stack(columns), names, notes=[SIMULATED])


def pairs(
    assessors: int = 20,
    products: int | Sequence[str] = 4,
    replicates: int = 1,
    *,
    attributes: int | Sequence[str] = 1,
    dprime: Setting = 0.0,
    sd_interaction: Setting = 0.0,
    threshold: Setting = 0.0,
    missing: float = 0.0,
    rng: Seed = 0,
) -> Pairs:
    """Simulate paired comparisons in which each assessor compares every two products.

    Parameters
    ----------
    assessors : int
        The number of assessors.
    products : int or list of str
        The number of products, or their names.
    replicates : int
        How often each assessor has each pair.
    attributes : int or list of str
        The number of attributes, or their names. Every setting from `dprime` to `threshold` may be
        a dict with a value for each attribute. Call one "Preference" for a preference test.
    dprime : float or list of float
        Each product's place on the d′ scale for a typical assessor, or one number for all.
    sd_interaction : float
        The SD of the assessor × product interaction: how much tastes differ, on the same scale.
    threshold : float
        The perceived difference below which the answer is a tie.
    missing : float
        The proportion of the trials that are left out, at random.
    rng : int or numpy.random.Generator
        The seed. The same seed gives the same study.

    Returns
    -------
    Pairs
        A study whose notes say that it is simulated.

    See Also
    --------
    paired : Each product against one control.
    ranking : The same model, with several products at a time.

    Notes
    -----
    An assessor perceives d′ + interaction + standard normal noise, and chooses the higher of the
    two (Thurstone's case V). The d′ of the whole panel is dprime / √(1 + sd_interaction²).

    Examples
    --------
    >>> import sensorykit as sk
    >>> len(sk.simulate.pairs(10, 4).to_frame())
    60
    """
    generator = np.random.default_rng(rng)
    labels, names = labelled(products, "P"), labelled(attributes, "Attribute ")
    shape = design_shape(assessors, labels, replicates)
    if len(labels) < 2:
        raise DataError("Paired comparisons need at least two products.")
    every_pair = np.array(list(combinations(range(len(labels)), 2)))
    assessor, pair, replicate = np.indices((assessors, len(every_pair), replicates)).reshape(3, -1)
    first, second = every_pair[pair].T
    columns = []
    for name in names:
        draw = Draw(generator, name)
        tastes = _tastes(draw, dprime, sd_interaction, shape)
        noise = np.sqrt(2) * generator.standard_normal(len(pair))
        difference = tastes[assessor, first] - tastes[assessor, second] + noise
        is_tie = np.abs(difference) < draw.distance(threshold, "threshold")
        columns.append(np.where(is_tie, TIE, difference > 0))
    design = {
        "assessor": (assessor + 1).astype(str),
        "replicate": (replicate + 1).astype(str),
        "first": np.array(labels)[first],
        "second": np.array(labels)[second],
    }
    kept = kept_at_random(len(pair), missing, generator)
    trials, outcomes = pd.DataFrame(design)[kept], np.column_stack(columns)[kept]
    return Pairs.from_trials(trials, outcomes, names, notes=[SIMULATED])


def _tastes(draw: Draw, dprime: Setting, sd_interaction: Setting, shape: tuple[int, ...]) -> Array:
    """Assessors × products: where each person places each product, on average."""
    typical = draw.given(dprime, "dprime", shape[1])
    return typical + draw.noise(sd_interaction, "sd_interaction", shape[:2])


def _ranked(perceived: Array, threshold: float) -> Array:
    """Ranks along the products, from the highest, with close neighbours at their mean rank."""
    from scipy.stats import rankdata  # slow to load

    order = np.argsort(-perceived, axis=1)  # products that were not served come last
    steps = np.diff(np.take_along_axis(perceived, order, axis=1), axis=1, prepend=np.inf)
    in_order = rankdata(np.cumsum(~(-steps < threshold), axis=1), axis=1)
    return np.take_along_axis(in_order, order.argsort(axis=1), axis=1)
