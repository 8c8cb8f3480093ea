"""All attributes at once: the product map and the Tucker-1 view of the panel."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtri

from ...common.arrays import Array
from ...common.parallel import Seed
from ...errors import DataError, require_count, require_probability
from ...study import Profile
from ..cells import TINY, Attribute, attributes, divide
from ..designs.models import model
from ..results import analysis, stacked_index
from .comparisons import mean_table

COMPONENTS = pd.Index(["PC1", "PC2"], name="component")
BATCH = 100


@dataclass(frozen=True, eq=False)
class ProductMap:
    """The first two principal components of the product means.

    Attributes
    ----------
    scores, loadings
        Products × components, and attributes × components (columns of unit length).
    explained
        Each component's share of the variation among the product means.
    ellipses
        Index product: the full `width` and `height`, and the `angle` in degrees, of the region in
        which the product would lie on these axes if every assessor of this kind had scored it.
    real
        How many of the two directions are shown to be more than the assessors' noise. Where days
        or batches move the means too, that and the ellipses cannot be had: None, and NaN.
    left_out
        Attributes that could not be tested or that lack a product, and a score beside ticks.
    """

    scores: pd.DataFrame
    loadings: pd.DataFrame
    explained: pd.Series
    ellipses: pd.DataFrame
    level: float
    left_out: tuple[str, ...]
    real: int | None


@analysis
def pca(
    study: Profile,
    *,
    scale: bool = False,
    level: float = 0.95,
    n_resamples: int = 400,
    rng: Seed = 0,
) -> ProductMap:
    """Map the products by PCA, with ellipses from resampling the assessors.

    Attributes keep their own units, so those that separate the products most weigh most; `scale`
    gives each the same weight.

    A PCA turns its axes towards the noise, so products lie further apart on a map than they are.
    To allow for that, each resample adds new noise to as much of the map as is shown to be real,
    and finds its own axes. The ellipses take Hotelling's radius for the number of assessors.
    """
    require_probability(level, "level")
    require_count(n_resamples, "n_resamples", 10)
    mapped = study.ticks or study.attributes  # a liking score would swamp the ticks beside it
    usable = {
        name: data
        for name, data in attributes(study)
        if name in mapped and not data.obstacle and data.products.all()
    }
    if len(usable) < 2 or len(study.products) < 3:
        raise DataError("A product map needs three products and two attributes that vary.")
    means = mean_table(study)[list(usable)].to_numpy()
    effects = means - means.mean(axis=0)
    spread = effects.std(axis=0, ddof=1)
    weights = divide(1, spread) if scale else np.ones(len(usable))
    scores, loadings, explained = _components(effects * weights)

    real, ellipses = None, np.full((len(study.products), 3), np.nan)
    if not model(study).shared_noise:
        shares, noise = _by_assessor(study, list(usable.values()))
        signs = np.random.default_rng(rng).choice([-1.0, 1.0], (n_resamples, len(shares)))
        real, signal = _shown_to_be_real(shares * weights, signs, level)
        ellipses = _ellipses(_errors(signal, noise * weights, signs, loadings), len(shares), level)

    products = pd.Index(study.products, name="product")
    return ProductMap(
        pd.DataFrame(scores, products, COMPONENTS),
        pd.DataFrame(loadings, pd.Index(usable, name="attribute"), COMPONENTS),
        pd.Series(explained, COMPONENTS),
        pd.DataFrame(ellipses, products, ["width", "height", "angle"]),
        level,
        tuple(name for name in study.attributes if name not in usable),
        real,
    )


def _by_assessor(study: Profile, columns: list[Attribute]) -> tuple[Array, Array]:
    """Each assessor's share in the products × attributes of effects, and the noise in it."""
    n = len(study.assessors)
    shares, noise = np.zeros((2, n, len(study.products), len(columns)))
    for k, data in enumerate(columns):
        centred = data.cells.centred[0]
        to_effects = data.design.covariance * data.unit
        residuals = centred - data.design.centre(data.cells.effects)
        shares[data.assessors, :, k] = centred @ to_effects
        noise[data.assessors, :, k] = residuals @ to_effects
    # In an order that their labels do not set, so that codes leave the resamples as they are.
    order = np.lexsort(noise.reshape(n, -1).round(9).T)
    return shares[order], noise[order] * np.sqrt(n / (n - 1))


def _shown_to_be_real(shares: Array, signs: Array, level: float) -> tuple[int, Array]:
    """How many of the first two directions pass their test, and the least that they amount to.

    Where the products do not differ, an assessor's profile is as likely as its mirror image. So a
    direction must be longer than those of panels with some assessors turned round.
    """
    signal = np.zeros(shares.shape[1:])
    for found in range(2):
        left, lengths, right = np.linalg.svd(shares.sum(axis=0), full_matrices=False)
        by_chance = [np.linalg.norm(tables, 2, axis=(1, 2)) for tables in _turned(shares, signs)]
        limit = np.quantile(np.concatenate(by_chance), level, method="higher")
        if lengths[0] <= limit * (1 + 1e-9) + TINY:
            return found, signal
        column, row = left[:, :1], right[:1]
        signal += np.sqrt(lengths[0] ** 2 - limit**2) * column @ row
        shares = shares - column @ (column.T @ shares)
        shares = shares - shares @ row.T @ row
    return 2, signal


def _errors(signal: Array, noise: Array, signs: Array, loadings: Array) -> Array:
    """Resamples × products × 2: how far noise moves each product on axes that it helped to set."""
    errors = []
    for drawn in _turned(noise, signs):
        axes = np.linalg.svd(signal + drawn, full_matrices=False)[2][:, :2].transpose(0, 2, 1)
        # Rotate each resample's map, within its own plane, to lie as the observed one does.
        left, _, right = np.linalg.svd(axes.transpose(0, 2, 1) @ loadings)
        errors.append(drawn @ axes @ left @ right)
    return np.concatenate(errors)


def _ellipses(errors: Array, n: int, level: float) -> Array:
    """Each product's width, height and angle, with Hotelling's radius for `n` assessors."""
    variances, directions = np.linalg.eigh(np.einsum("bjk,bjl->jkl", errors, errors) / len(errors))
    radius = 2 * (n - 1) / (n - 2) * fdtri(2, n - 2, level) if n > 2 else np.nan
    height, width = 2 * np.sqrt(np.maximum(variances, 0) * radius).T
    angle = np.degrees(np.arctan2(directions[:, 1, 1], directions[:, 0, 1])) % 180
    return np.column_stack([width, height, angle])


def _turned(tables: Array, signs: Array) -> Iterator[Array]:
    """The sum of the assessors' tables under each row of `signs`, a batch at a time."""
    for start in range(0, len(signs), BATCH):
        yield np.tensordot(signs[start : start + BATCH], tables, axes=1)


@analysis
def tucker1(study: Profile) -> pd.DataFrame:
    """Tucker-1 correlation loadings: where each assessor's profile of each attribute points.

    One PCA runs over the products × (assessor, attribute) table of centred cell means, a gap
    counting as the assessor's average. Assessors who agree on an attribute lie together, near the
    unit circle.

    Returns
    -------
    Index (attribute, assessor); `PC1` and `PC2`. NaN for an assessor with no profile.
    """
    if len(study.products) < 3:
        raise DataError("A Tucker-1 plot needs at least three products.")
    profiles = np.zeros((len(study.attributes), len(study.assessors), len(study.products)))
    for block, (_, data) in zip(profiles, attributes(study), strict=True):
        if not data.obstacle:
            block[np.ix_(data.assessors, data.products)] = data.cells.centred[0] * data.unit
    unfolded = profiles.reshape(-1, len(study.products))
    scores = _components(unfolded.T)[0]
    lengths = np.outer(np.linalg.norm(unfolded, axis=1), np.linalg.norm(scores, axis=0))
    with np.errstate(invalid="ignore"):
        correlations = unfolded @ scores / lengths
    index = stacked_index(study.attributes, pd.Index(study.assessors, name="assessor"))
    return pd.DataFrame(correlations, index, COMPONENTS)


def _components(centred: Array) -> tuple[Array, Array, Array]:
    """Two components' scores, loadings and shares, each with its largest loading positive."""
    _, singular, rows = np.linalg.svd(centred, full_matrices=False)
    loadings = rows[:2].T
    loadings = loadings * np.sign(loadings[np.abs(loadings).argmax(axis=0), [0, 1]])
    return centred @ loadings, loadings, singular[:2] ** 2 / max((singular**2).sum(), TINY**2)
