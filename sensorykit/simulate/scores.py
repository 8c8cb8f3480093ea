"""Simulated descriptive analysis."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..common.parallel import Seed
from ..study import Profile
from .drawing import Draw, Setting, as_study, design_shape, labelled


def profile(
    assessors: int = 12,
    products: int | Sequence[str] = 8,
    replicates: int = 2,
    *,
    attributes: int | Sequence[str] = 1,
    effects: Setting = 0.0,
    level: Setting = 1.0,
    scaling: Setting = 0.0,
    disagreement: Setting = 0.0,
    error: Setting = 1.0,
    mean: Setting = 5.0,
    missing: float = 0.0,
    rng: Seed = 0,
) -> Profile:
    """Simulate a descriptive analysis with known product effects and known assessors.

    Parameters
    ----------
    assessors : int
        The number of assessors.
    products : int or list of str
        The number of products, or their names.
    replicates : int
        How often each assessor has each product.
    attributes : int or list of str
        The number of attributes, or their names. Every setting from `effects` to `mean` may be a
        dict with a value for each attribute.
    effects : float or list of float
        The true effect of each product; or one number, the SD with which they are drawn.
    level : float or list of float
        Each assessor's shift along the scale; or one number, the SD with which they are drawn.
    scaling : float or list of float
        Each assessor's slope, where 1 is average; or one number, the SD of the slopes around 1.
    disagreement : float or list of float
        The SD of the assessor × product interaction, for all assessors or for each.
    error : float or list of float
        The SD between replicates, for all assessors or for each.
    mean : float
        The overall mean.
    missing : float
        The proportion of assessor × product cells that are left empty.
    rng : int or numpy.random.Generator
        The seed. The same seed gives the same study.

    Returns
    -------
    Profile
        A study whose notes say that it is simulated.

    See Also
    --------
    consumer, cata : Consumer tests.

    Notes
    -----
    A score is mean + level + slope × effect + disagreement + error. All random terms are normal,
    and the scores are neither rounded nor kept within a scale.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.simulate.profile(6, 3, effects=[-1, 0, 1]).scores("Attribute 1").shape
    (6, 3, 2)
    """
    generator = np.random.default_rng(rng)
    labels, names = labelled(products, "P"), labelled(attributes, "Attribute ")
    shape = design_shape(assessors, labels, replicates)
    cubes = []
    for name in names:
        draw = Draw(generator, name)
        effect = draw.given_or_random(effects, "effects", len(labels))
        shift = draw.given_or_random(level, "level", assessors)
        slope = draw.given_or_random(scaling, "scaling", assessors, centre=1)
        cells = draw.given(mean, "mean", 1) + shift[:, None] + np.outer(slope, effect)
        cells += draw.noise(disagreement, "disagreement", shape[:2])
        cubes.append(cells[..., None] + draw.noise(error, "error", shape))
    return as_study(Profile, cubes, labels, names, missing, generator)
