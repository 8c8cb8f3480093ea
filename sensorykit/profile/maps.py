"""All attributes at once: the product map and the Tucker-1 view of the panel."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtri

from ..errors import DataError, require_count, require_probability
from ..parallel import Seed
from ..study import Array, Profile
from .cells import TINY, attributes, divide
from .tables import stacked_index

COMPONENTS = pd.Index(["PC1", "PC2"], name="component")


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
        which the product would lie with other assessors of the same kind.
    left_out
        Attributes that could not be tested or that lack a product.
    """

    scores: pd.DataFrame
    loadings: pd.DataFrame
    explained: pd.Series
    ellipses: pd.DataFrame
    level: float
    left_out: tuple[str, ...]


def pca(
    study: Profile,
    *,
    scale: bool = False,
    level: float = 0.95,
    n_resamples: int = 1000,
    rng: Seed = 0,
) -> ProductMap:
    """Map the products by PCA, with ellipses from a bootstrap over assessors.

    Attributes keep their own units, so those that separate the products most weigh most; `scale`
    gives each the same weight. Resampled panels are projected on the observed axes, and the
    ellipses take Hotelling's radius for the number of assessors.
    """
    require_probability(level, "level")
    require_count(n_resamples, "n_resamples", 10)
    usable = {name: d for name, d in attributes(study) if not d.obstacle and d.products.all()}
    if len(usable) < 2 or len(study.products) < 3:
        raise DataError("A product map needs three products and two attributes that vary.")
    effects = np.column_stack([data.effects for data in usable.values()])
    spread = effects.std(axis=0, ddof=1)
    weights = divide(1, spread) if scale else np.ones(len(usable))
    scores, loadings, explained = _components(effects * weights)

    # How far each assessor pulls each product on the map. A resample adds up these pulls.
    n = len(study.assessors)
    pulls = np.zeros((n, len(study.products), 2))
    for data, loading in zip(usable.values(), loadings * weights[:, None], strict=True):
        residuals = data.cells.centred[0] - data.design.centre(data.cells.effects)
        pulls[data.assessors] += (
            (residuals @ data.design.covariance)[..., None] * data.unit * loading
        )
    drawn = np.random.default_rng(rng).multinomial(n, np.full(n, 1 / n), n_resamples)
    moves = np.tensordot(drawn, pulls, axes=1)
    covariance = np.einsum("bjk,bjl->jkl", moves, moves) / n_resamples * n / (n - 1)
    variances, directions = np.linalg.eigh(covariance)
    radius = 2 * (n - 1) / (n - 2) * fdtri(2, n - 2, level) if n > 2 else np.nan
    height, width = 2 * np.sqrt(np.maximum(variances, 0) * radius).T
    angle = np.degrees(np.arctan2(directions[:, 1, 1], directions[:, 0, 1])) % 180

    products = pd.Index(study.products, name="product")
    return ProductMap(
        pd.DataFrame(scores, products, COMPONENTS),
        pd.DataFrame(loadings, pd.Index(usable, name="attribute"), COMPONENTS),
        pd.Series(explained, COMPONENTS),
        pd.DataFrame({"width": width, "height": height, "angle": angle}, products),
        level,
        tuple(name for name in study.attributes if name not in usable),
    )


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
