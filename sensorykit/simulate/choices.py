"""Simulated paired comparisons against a control, and discrimination tests."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import betaincinv, ndtr

from ..common.arrays import Array
from ..common.parallel import Seed
from ..discrimination import protocols
from ..errors import DataError
from ..study import LONE_ATTRIBUTE, LONE_PRODUCT, TIE, Discrimination, Paired
from .drawing import Draw, Setting, as_study, design_shape, labelled


def paired(
    assessors: int = 25,
    products: int | Sequence[str] = 4,
    replicates: int = 2,
    *,
    attributes: int | Sequence[str] = 1,
    dprime: Setting = 0.0,
    sd_assessor: Setting = 0.0,
    sd_interaction: Setting = 0.0,
    threshold: Setting = 0.0,
    missing: float = 0.0,
    rng: Seed = 0,
) -> Paired:
    """Simulate paired comparisons of test products against a control.

    Parameters
    ----------
    assessors : int
        The number of assessors.
    products : int or list of str
        The number of products, or their names.
    replicates : int
        How often each assessor has each product.
    attributes : int or list of str
        The number of attributes, or their names. Every setting from `dprime` to `threshold` may be
        a dict with a value for each attribute.
    dprime : float or list of float
        The true d′ of each product for a typical assessor, or one number for all.
    sd_assessor, sd_interaction : float
        The SDs of the random assessor effect and of the assessor × product interaction, on the d′
        scale.
    threshold : float
        The perceived difference, on the same scale, below which the answer is "no difference".
    missing : float
        The proportion of assessor × product cells that are left empty.
    rng : int or numpy.random.Generator
        The seed. The same seed gives the same study.

    Returns
    -------
    Paired
        A study whose notes say that it is simulated.

    See Also
    --------
    pairs : Paired comparisons with no common control.

    Notes
    -----
    This is model (6) of Linander et al. (2019). The test product is chosen with probability
    Φ((d′ + assessor effect + interaction − threshold) / √2).

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.simulate.paired(10, ["A", "B"], dprime=[0, 1.5]).products
    ('A', 'B')
    """
    generator = np.random.default_rng(rng)
    labels, names = labelled(products, "P"), labelled(attributes, "Attribute ")
    shape = design_shape(assessors, labels, replicates)
    cubes = []
    for name in names:
        draw = Draw(generator, name)
        delta = draw.given(dprime, "dprime", len(labels))
        delta = delta + draw.noise(sd_assessor, "sd_assessor", (assessors, 1))
        delta += draw.noise(sd_interaction, "sd_interaction", shape[:2])
        tau = draw.distance(threshold, "threshold")
        test, not_control = ndtr(np.array([delta - tau, delta + tau]) / np.sqrt(2))[..., None]
        luck = generator.random(shape)
        cubes.append(np.select([luck < test, luck < not_control], [1.0, TIE], 0.0))
    return as_study(Paired, cubes, labels, names, missing, generator)


def discrimination(
    assessors: int = 30,
    products: int | Sequence[str] = LONE_PRODUCT,
    replicates: int = 1,
    *,
    protocol: str = "triangle",
    attributes: int | Sequence[str] = LONE_ATTRIBUTE,
    dprime: Setting = 0.0,
    spread: Setting = 0.0,
    missing: float = 0.0,
    rng: Seed = 0,
) -> Discrimination:
    """Simulate a discrimination test, in which some assessors may discriminate better than others.

    Parameters
    ----------
    assessors : int
        The number of assessors.
    products : int or list of str
        The number of products, or their names.
    replicates : int
        How often each assessor has each product.
    protocol : str
        One of "triangle", "tetrad", "duo-trio", "2-afc" and "3-afc".
    attributes : int or list of str
        The number of attributes, or their names. Every setting from `dprime` to `spread` may be a
        dict with a value for each attribute.
    dprime : float or list of float
        The true d′ of each product, or one number for all. It sets the proportion of correct
        answers in the population of assessors, whatever the `spread`.
    spread : float
        From 0, where all assessors are alike, to 1, where each either always discriminates or
        only guesses.
    missing : float
        The proportion of assessor × product cells that are left empty.
    rng : int or numpy.random.Generator
        The seed. The same seed gives the same study.

    Returns
    -------
    Discrimination
        A study whose notes say that it is simulated.

    See Also
    --------
    paired : Paired comparisons against a control.

    Notes
    -----
    This is the chance-corrected beta-binomial model. The assessors' probabilities of
    discriminating follow a beta distribution, and `spread` is its variance as a proportion of the
    greatest possible. The best assessor on one product is the best on all.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.discrimination(20, replicates=3, protocol="tetrad", dprime=1)
    >>> study.scores("Difference").shape
    (20, 1, 3)
    """
    generator, protocol = np.random.default_rng(rng), protocols.known(protocol)
    labels, names = labelled(products, "P"), labelled(attributes, "Attribute ")
    shape = design_shape(assessors, labels, replicates)
    cubes = []
    for name in names:
        draw = Draw(generator, name)
        pc = protocols.psychometric(draw.given(dprime, "dprime", len(labels)), protocol)
        discriminators = protocols.pd_from_pc(pc, protocol)
        rank = generator.random((assessors, 1))
        chances = _chances_of_discriminating(
            discriminators, draw.given(spread, "spread", 1).item(), rank
        )
        right = generator.random(shape) < protocols.pc_from_pd(chances, protocol)[..., None]
        cubes.append(right.astype(float))
    return as_study(Discrimination, cubes, labels, names, missing, generator, kind=protocol)


def _chances_of_discriminating(discriminators: Array, spread: float, rank: Array) -> Array:
    if not 0 <= spread <= 1:
        raise DataError(f"spread lies from 0 to 1; got {spread}.")
    if spread == 0:
        return discriminators
    if spread == 1:
        return (rank > 1 - discriminators).astype(float)
    size = 1 / spread - 1
    chances = betaincinv(discriminators * size, (1 - discriminators) * size, rank)
    return np.where(np.isin(discriminators, (0, 1)), discriminators, chances)
