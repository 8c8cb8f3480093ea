"""Simulated consumer tests: liking, just-about-right (JAR) answers and CATA."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from ..common.arrays import Array
from ..common.parallel import Seed
from ..errors import DataError
from ..study import Profile
from .drawing import Draw, Setting, as_study, design_shape, labelled

LIKING, IDEAL = "Liking", "Ideal"
JAR_CUTS = (-1.8, -0.7, 0.7, 1.8)  # between the five answers, in SDs of a consumer's impression


def consumer(
    assessors: int = 100,
    products: int | Sequence[str] = 4,
    replicates: int = 1,
    *,
    liking: Setting | None = 6.5,
    level: float = 0.8,
    error: float = 1.0,
    attributes: int | Sequence[str] = 3,
    offset: Setting = 0.0,
    penalty: Setting = 1.0,
    missing: float = 0.0,
    rng: Seed = 0,
) -> Profile:
    """Simulate a consumer test with a liking score and just-about-right (JAR) questions.

    Parameters
    ----------
    assessors : int
        The number of assessors.
    products : int or list of str
        The number of products, or their names.
    replicates : int
        How often each assessor has each product.
    liking : float, list of float or None
        The mean liking of each product, or of all, when everything is just right. With None,
        liking is not asked.
    level, error : float
        The SDs of liking between consumers, and between one consumer's servings.
    attributes : int or list of str
        The number of JAR attributes, or their names. `offset` and `penalty` may each be a
        dict with a value for each attribute.
    offset : float or list of float
        How far each product is from just right, in SDs of a consumer's impression. At 0, about
        half say "just right". At 1, about 60% say "too much".
    penalty : float
        The points of liking that are lost when the attribute is not just right.
    missing : float
        The proportion of assessor × product cells that are left empty.
    rng : int or numpy.random.Generator
        The seed. The same seed gives the same study.

    Returns
    -------
    Profile
        "Liking" in whole points from 1 to 9, and JAR answers from 1 to 5, where 3 is just right.

    See Also
    --------
    cata : Check-all-that-apply questions.

    Notes
    -----
    The ends of the liking scale make the true mean drop a little smaller than `penalty`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(60, 2, attributes=["Sweet"], offset=[0, 1])
    >>> study.liking, dict(study.jar)
    ('Liking', {'Sweet': 3})
    """
    generator = np.random.default_rng(rng)
    labels, names = labelled(products, "P"), labelled(attributes, "Attribute ")
    shape = design_shape(assessors, labels, replicates)
    cubes: dict[str, Array] = {}
    lost = np.zeros(shape)
    for name in names:
        draw = Draw(generator, name)
        impression = draw.given(offset, "offset", len(labels))[:, None]
        cubes[name] = (
            np.digitize(impression + generator.standard_normal(shape), JAR_CUTS).astype(float) + 1
        )
        lost += draw.given(penalty, "penalty", 1) * (cubes[name] != 3)
    if liking is not None:
        draw = Draw(generator, LIKING)
        score = draw.given(liking, "liking", len(labels))[:, None] - lost
        score += draw.noise(level, "level", (assessors, 1, 1)) + draw.noise(error, "error", shape)
        cubes = {LIKING: _hedonic(score), **cubes}
    if not cubes:
        raise DataError("A consumer test needs a liking score or at least one attribute.")
    fields = {"liking": None if liking is None else LIKING, "jar": dict.fromkeys(names, 3)}
    return as_study(Profile, [*cubes.values()], labels, [*cubes], missing, generator, **fields)


def cata(
    assessors: int = 100,
    products: int | Sequence[str] = 4,
    replicates: int = 1,
    *,
    attributes: int | Sequence[str] = 6,
    citation: Setting = 0.3,
    ideal: Setting | None = None,
    lift: Setting | None = None,
    keenness: float = 0.5,
    missing: float = 0.0,
    rng: Seed = 0,
) -> Profile:
    """Simulate check-all-that-apply (CATA) answers, with liking and an ideal product if wanted.

    Parameters
    ----------
    assessors : int
        The number of assessors.
    products : int or list of str
        The number of products, or their names.
    replicates : int
        How often each assessor has each product.
    attributes : int or list of str
        The number of terms, or their names. Every setting from `citation` to `lift` may be a
        dict with a value for each attribute.
    citation : float or list of float
        The proportion of consumers who cite the term for each product, or for all.
    ideal : float, optional
        The proportion who cite the term for an imagined product, "Ideal". By default there is none.
    lift : float, optional
        The points of liking that a citation adds. By default liking is not asked.
    keenness : float
        The SD of a trait that makes a consumer both cite more terms (on the probit scale) and
        like every product more (in points).
    missing : float
        The proportion of assessor × product cells that are left empty.
    rng : int or numpy.random.Generator
        The seed. The same seed gives the same study.

    Returns
    -------
    Profile
        A study of kind "cata". Any liking score is "Liking", in whole points from 1 to 9.

    See Also
    --------
    consumer : Liking with just-about-right questions.

    Notes
    -----
    Liking is 5 on average, with an SD of 1 between one consumer's servings besides the lifts.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.cata(60, 2, attributes=["Crisp"], citation=[0.2, 0.7], lift=1)
    >>> study.attributes, study.ticks
    (('Liking', 'Crisp'), ('Crisp',))
    """
    generator = np.random.default_rng(rng)
    labels, names = labelled(products, "P"), labelled(attributes, "Attribute ")
    shape = design_shape(assessors, labels, replicates)
    keen = Draw(generator, LIKING).noise(keenness, "keenness", (assessors, 1, 1))

    def cited(proportions: Array, size: tuple[int, ...]) -> Array:
        if not ((proportions >= 0) & (proportions <= 1)).all():
            raise DataError("citation and ideal are proportions, from 0 to 1.")
        threshold = -ndtri(proportions)[:, None] * np.hypot(1, keenness)
        return (keen + generator.standard_normal(size) > threshold).astype(float)

    cubes, imagined = {}, {}
    score = 5 + keen + generator.standard_normal(shape)
    for name in names:
        draw = Draw(generator, name)
        proportions = draw.given(citation, "citation", len(labels))
        cubes[name] = cited(proportions, shape)
        if ideal is not None:
            imagined[name] = cited(draw.given(ideal, "ideal", 1), keen.shape)
        if lift is not None:
            score += draw.given(lift, "lift", 1) * (cubes[name] - proportions.mean())
    if lift is not None:
        cubes = {LIKING: _hedonic(score), **cubes}
    fields = {"kind": "cata", "liking": None if lift is None else LIKING}
    study = as_study(Profile, [*cubes.values()], labels, [*cubes], missing, generator, **fields)
    if ideal is None:
        return study
    keys = np.zeros((assessors, 3), dtype=np.intp)
    keys[:, 0] = np.arange(assessors)
    unasked = np.full(assessors, np.nan)
    values = np.column_stack([imagined.get(name, unasked).ravel() for name in cubes])
    everybody = tuple(labelled(assessors, ""))
    answers = Profile(everybody, (IDEAL,), ("1",), study.attributes, keys, values, kind="cata")
    return replace(study, ideal=answers)


def _hedonic(score: Array) -> Array:
    return score.round().clip(1, 9)
