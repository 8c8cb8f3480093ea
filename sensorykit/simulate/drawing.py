"""From a simulator's settings to numbers, and from those to a study."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..common.arrays import Array, Mask
from ..errors import DataError
from ..study import KEYS, Study
from ..study.notes import SIMULATED

S = TypeVar("S", bound=Study)
# The simulators' modules postpone their annotations, so that help() prints this name unexpanded.
Setting = ArrayLike | Mapping[str, ArrayLike]


class Draw:
    """Turns the settings for one attribute into numbers."""

    def __init__(self, generator: np.random.Generator, attribute: str) -> None:
        self.generator, self.attribute = generator, attribute

    def _for_attribute(self, setting: Setting, name: str) -> Any:
        if not isinstance(setting, Mapping):
            return setting
        if self.attribute not in setting:
            raise DataError(f"{name} has no value for the attribute {self.attribute!r}.")
        return setting[self.attribute]

    def given(self, setting: Setting, name: str, size: int) -> Array:
        values = np.asarray(self._for_attribute(setting, name), dtype=float)
        if values.shape not in {(), (size,)}:
            raise DataError(f"{name} takes one number or {size}, and got {values.size}.")
        return np.broadcast_to(values, size)

    def given_or_random(self, setting: Setting, name: str, size: int, centre: float = 0) -> Array:
        if np.ndim(self._for_attribute(setting, name)):
            return self.given(setting, name, size)
        return centre + self.noise(setting, name, (size,))

    def distance(self, setting: Setting, name: str) -> float:
        if (distance := self.given(setting, name, 1).item()) < 0:
            raise DataError(f"{name} is a distance, and cannot be negative.")
        return distance

    def noise(self, setting: Setting, name: str, shape: tuple[int, ...]) -> Array:
        sd = self.given(setting, name, shape[0])
        if (sd < 0).any():
            raise DataError(f"{name} is a standard deviation, and cannot be negative.")
        return (sd * self.generator.standard_normal(shape).T).T


def labelled(given: int | Sequence[str], prefix: str) -> list[str]:
    if isinstance(given, int | np.integer):
        return [f"{prefix}{n + 1}" for n in range(given)]
    return [given] if isinstance(given, str) else [str(label) for label in given]


def design_shape(assessors: int, products: Sequence[str], replicates: int) -> tuple[int, int, int]:
    if min(assessors, len(products), replicates) < 1:
        raise DataError("A study needs at least one assessor, one product and one replicate.")
    return assessors, len(products), replicates


def kept_at_random(n: int, missing: float, generator: np.random.Generator) -> Mask:
    if not 0 <= missing < 1:
        raise DataError(f"missing is a proportion from 0 up to 1, such as 0.15; got {missing}.")
    return generator.permutation(n) >= round(missing * n)


def as_study(
    study: type[S],
    cubes: Sequence[Array],
    products: Sequence[str],
    attributes: Sequence[str],
    missing: float,
    generator: np.random.Generator,
    **fields: Any,
) -> S:
    n_assessors, n_products, n_replicates = cubes[0].shape
    kept = np.repeat(kept_at_random(n_assessors * n_products, missing, generator), n_replicates)
    levels = [labelled(n_assessors, ""), products, labelled(n_replicates, "")]
    keys = pd.MultiIndex.from_product(levels, names=KEYS).to_frame(index=False)
    values = np.column_stack([cube.ravel() for cube in cubes])
    return study.from_rows(keys[kept], values[kept], attributes, notes=[SIMULATED], **fields)
