"""All attributes at once: the product map and the Tucker-1 view of the panel."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...common.arrays import Array
from ...common.parallel import Seed
from ...errors import DataError, require_count, require_probability
from ...study import Profile
from ..cells import TINY, attributes, divide
from ..designs.models import model
from ..results import analysis, stacked_index
from .comparisons import mean_table
from .ellipses import (
    Contributions,
    confidence_ellipses,
    denoised,
    resampled_errors,
    significant_components,
)

COMPONENTS = pd.Index(["PC1", "PC2"], name="component")


@dataclass(frozen=True, eq=False)
class ProductMap:
    """The first two principal components of the product means. `pca` returns one.

    Attributes
    ----------
    scores, loadings : pandas.DataFrame
        Products × components, and attributes × components with columns of unit length.
    explained : pandas.Series
        Each component's proportion of the variance among the product means.
    ellipses : pandas.DataFrame
        Index product: the full `width` and `height`, and the `angle` in degrees, of the confidence
        region for where the product would lie on these axes with all assessors of this kind.
    level : float
        The confidence level of each ellipse.
    left_out : tuple of str
        Attributes that could not be tested or that lack a product, and scores beside CATA terms.
    real : int or None
        How many of the two components are significant. Where days or batches move the means too,
        this is None and the ellipses are NaN.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(10, 5, attributes=4, effects=3)
    >>> list(sk.profile.pca(study).scores)
    ['PC1', 'PC2']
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
    """Map the products by a principal component analysis (PCA) of their means.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.
    scale : bool
        Give each attribute the same weight. By default they keep their units, so those that
        separate the products most weigh most.
    level : float
        The confidence level of the ellipses, and of the test of each component.
    n_resamples : int
        How many resamples of the assessors to draw.
    rng : int or numpy.random.Generator
        Their seed.

    Returns
    -------
    ProductMap
        The scores, loadings, explained variance and confidence ellipses.

    See Also
    --------
    tucker1 : How far the assessors agree on each attribute.

    Notes
    -----
    A PCA turns its axes towards the noise, so products lie further apart on it than they are. To
    allow for that, each resample adds new noise to the significant part of the map, and finds its
    own axes. Where both components are far above the noise, the ellipses are Hotelling's regions.
    Each ellipse is for one product, and their overlap is no test of a pair.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(10, 5, attributes=4, effects=3)
    >>> sk.profile.pca(study).real
    2
    """
    require_probability(level, "level")
    require_count(n_resamples, "n_resamples", 10)
    mapped = study.ticks or study.attributes  # a liking score would swamp the CATA terms beside it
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
    if not model(study).shared_noise and not study.corrected:
        panel = Contributions.of(study, list(usable.values()), weights)
        signs = np.random.default_rng(rng).choice([-1.0, 1.0], (n_resamples, len(study.assessors)))
        real = significant_components(panel.effects, signs, level)
        signal = denoised(panel, real, signs)
        errors = resampled_errors(signal, panel.noise, signs, loadings, scale=scale)
        ellipses = confidence_ellipses(errors, len(study.assessors), real, level)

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


@analysis
def tucker1(study: Profile) -> pd.DataFrame:
    """Give the Tucker-1 correlation loadings of each assessor's profile of each attribute.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    pandas.DataFrame
        Index (attribute, assessor); `PC1` and `PC2`, which are NaN for an assessor with no profile.

    See Also
    --------
    pca : The map of the products.

    Notes
    -----
    One PCA runs over the products × (assessor, attribute) table of centred cell means, in which a
    missing value counts as the assessor's average. Assessors who agree on an attribute lie
    together, near the unit circle.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(10, 5, attributes=4, effects=3)
    >>> sk.profile.tucker1(study).shape
    (40, 2)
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
    """Two components' scores, loadings and variance. Each one's largest loading is positive."""
    _, singular, rows = np.linalg.svd(centred, full_matrices=False)
    loadings = rows[:2].T
    loadings = loadings * np.sign(loadings[np.abs(loadings).argmax(axis=0), [0, 1]])
    return centred @ loadings, loadings, singular[:2] ** 2 / max((singular**2).sum(), TINY**2)
