"""Simulated studies with a known truth."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv, ndtr

from .common.arrays import Array
from .common.parallel import Seed
from .discrimination import protocols
from .errors import DataError
from .study import KEYS, LONE_ATTRIBUTE, LONE_PRODUCT, TIE, Discrimination, Paired, Profile, Study
from .study.notes import SIMULATED

S = TypeVar("S", bound=Study)
Setting = ArrayLike | Mapping[str, ArrayLike]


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
    """Simulate a descriptive profile: mean + level + slope × effect + disagreement + error.

    Any setting from `effects` to `mean` may be a dict with a value for each attribute.

    Parameters
    ----------
    effects
        The true product effects, one per product; or one number, the SD to draw them with.
    level
        Each assessor's shift along the scale; or one number, the SD to draw them with.
    scaling
        Each assessor's slope, where 1 is average; or one number, the SD of slopes around 1.
    disagreement, error
        The SD of an assessor's own view of each product, and of their repeat scores. One number,
        or one per assessor.
    missing
        The share of assessor-by-product cells left empty.

    Examples
    --------
    >>> profile(6, 3, effects=[-1, 0, 1]).scores("Attribute 1").shape
    (6, 3, 2)
    """
    generator = np.random.default_rng(rng)
    labels, names = _labels(products, "P"), _labels(attributes, "Attribute ")
    shape = _shape(assessors, labels, replicates)
    cubes = []
    for name in names:
        draw = _Draw(generator, name)
        effect = draw.given_or_random(effects, "effects", len(labels))
        shift = draw.given_or_random(level, "level", assessors)
        slope = draw.given_or_random(scaling, "scaling", assessors, centre=1)
        cells = draw.given(mean, "mean", 1) + shift[:, None] + np.outer(slope, effect)
        cells += draw.noise(disagreement, "disagreement", shape[:2])
        cubes.append(cells[..., None] + draw.noise(error, "error", shape))
    return _study(Profile, cubes, labels, names, missing, generator)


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
    """Simulate paired comparisons against a control, from model (6) of Linander et al.

    Parameters
    ----------
    dprime
        The true d-prime of each product, or one number for all.
    sd_assessor, sd_interaction
        On the d-prime scale. Like `dprime`, each may be a dict with a value for each attribute.
    threshold
        The perceived difference, on the same scale, below which the answer is "no difference".
    missing
        The share of assessor-by-product cells left empty.

    Examples
    --------
    >>> paired(10, ["A", "B"], dprime=[0, 1.5]).products
    ('A', 'B')
    """
    generator = np.random.default_rng(rng)
    labels, names = _labels(products, "P"), _labels(attributes, "Attribute ")
    shape = _shape(assessors, labels, replicates)
    cubes = []
    for name in names:
        draw = _Draw(generator, name)
        delta = draw.given(dprime, "dprime", len(labels))
        delta = delta + draw.noise(sd_assessor, "sd_assessor", (assessors, 1))
        delta += draw.noise(sd_interaction, "sd_interaction", shape[:2])
        if (tau := draw.given(threshold, "threshold", 1)) < 0:
            raise DataError("threshold is a distance, and cannot be negative.")
        test, not_control = ndtr(np.array([delta - tau, delta + tau]) / np.sqrt(2))[..., None]
        luck = generator.random(shape)
        cubes.append(np.select([luck < test, luck < not_control], [1.0, TIE], 0.0))
    return _study(Paired, cubes, labels, names, missing, generator)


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
    """Simulate a difference test, in which some assessors may tell better than others.

    Parameters
    ----------
    dprime
        Each product's true d-prime, or one number for all. It sets the share right in the
        population of assessors, whatever the `spread`.
    spread
        From 0, where all assessors are alike, to 1, where each can always tell or only guess.
        Their chances of telling follow a beta distribution with this share of the greatest
        possible variance, and they rank alike on every product.
    missing
        The share of assessor-by-product cells left empty.

    Examples
    --------
    >>> discrimination(20, replicates=3, protocol="tetrad", dprime=1).scores("Difference").shape
    (20, 1, 3)
    """
    generator, protocol = np.random.default_rng(rng), protocols.known(protocol)
    labels, names = _labels(products, "P"), _labels(attributes, "Attribute ")
    shape = _shape(assessors, labels, replicates)
    cubes = []
    for name in names:
        draw = _Draw(generator, name)
        pc = protocols.psychometric(draw.given(dprime, "dprime", len(labels)), protocol)
        share = protocols.pd_from_pc(pc, protocol)
        rank = generator.random((assessors, 1))
        own = _chances_of_telling(share, draw.given(spread, "spread", 1).item(), rank)
        right = generator.random(shape) < protocols.pc_from_pd(own, protocol)[..., None]
        cubes.append(right.astype(float))
    return _study(Discrimination, cubes, labels, names, missing, generator, kind=protocol)


def _chances_of_telling(share: Array, spread: float, rank: Array) -> Array:
    if not 0 <= spread <= 1:
        raise DataError(f"spread lies from 0 to 1; got {spread}.")
    if spread == 0:
        return share
    if spread == 1:
        return (rank > 1 - share).astype(float)
    size = 1 / spread - 1
    return np.where(
        np.isin(share, (0, 1)), share, betaincinv(share * size, (1 - share) * size, rank)
    )


class _Draw:
    """Turns the settings for one attribute into numbers."""

    def __init__(self, generator: np.random.Generator, attribute: str) -> None:
        self.generator, self.attribute = generator, attribute

    def _own(self, setting: Setting, name: str) -> Any:
        if not isinstance(setting, Mapping):
            return setting
        if self.attribute not in setting:
            raise DataError(f"{name} has no value for the attribute {self.attribute!r}.")
        return setting[self.attribute]

    def given(self, setting: Setting, name: str, size: int) -> Array:
        values = np.asarray(self._own(setting, name), dtype=float)
        if values.shape not in {(), (size,)}:
            raise DataError(f"{name} takes one number or {size}, and got {values.size}.")
        return np.broadcast_to(values, size)

    def given_or_random(self, setting: Setting, name: str, size: int, centre: float = 0) -> Array:
        if np.ndim(self._own(setting, name)):
            return self.given(setting, name, size)
        return centre + self.noise(setting, name, (size,))

    def noise(self, setting: Setting, name: str, shape: tuple[int, ...]) -> Array:
        sd = self.given(setting, name, shape[0])
        if (sd < 0).any():
            raise DataError(f"{name} is a standard deviation, and cannot be negative.")
        return (sd * self.generator.standard_normal(shape).T).T


def _labels(given: int | Sequence[str], prefix: str) -> list[str]:
    if isinstance(given, int | np.integer):
        return [f"{prefix}{n + 1}" for n in range(given)]
    return [given] if isinstance(given, str) else [str(label) for label in given]


def _shape(assessors: int, products: Sequence[str], replicates: int) -> tuple[int, int, int]:
    if min(assessors, len(products), replicates) < 1:
        raise DataError("A study needs at least one assessor, one product and one replicate.")
    return assessors, len(products), replicates


def _study(
    study: type[S],
    cubes: Sequence[Array],
    products: Sequence[str],
    attributes: Sequence[str],
    missing: float,
    generator: np.random.Generator,
    **fields: Any,
) -> S:
    if not 0 <= missing < 1:
        raise DataError(f"missing is a share from 0 up to 1, such as 0.15; got {missing}.")
    n_assessors, n_products, n_replicates = cubes[0].shape
    n_cells = n_assessors * n_products
    kept = np.repeat(generator.permutation(n_cells) >= round(missing * n_cells), n_replicates)
    levels = [_labels(n_assessors, ""), products, _labels(n_replicates, "")]
    keys = pd.MultiIndex.from_product(levels, names=KEYS).to_frame(index=False)
    values = np.column_stack([cube.ravel() for cube in cubes])
    return study.from_rows(keys[kept], values[kept], attributes, notes=[SIMULATED], **fields)
