"""The principal components of the product means."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Ellipse

from ..messages import message
from ..profile import ProductMap
from ..words import whole_percent
from . import arrange
from .point_labels import label_points
from .style import BLUE, GREY, Look, axes, colours, literal, styled

MOST_ARROWS = 8


@styled
def product_map(
    found: ProductMap,
    *,
    ellipses: bool = True,
    attributes: int = MOST_ARROWS,
    ax: Axes | None = None,
) -> Axes:
    """Draw the PCA biplot. Products that lie close together have similar means.

    Parameters
    ----------
    found : ProductMap
        The result of `sk.profile.pca`.
    ellipses : bool, default True
        Whether to draw each product's confidence ellipse, where it has one.
    attributes : int, default 8
        How many attributes get an arrow: those that vary most across the map. Products in the
        direction of an arrow tend to score higher for that attribute.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot, with PC1 and PC2 on the same scale.

    See Also
    --------
    loadings : Every attribute, without the products.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> ax = sk.plots.product_map(sk.profile.pca(study))
    """
    places, colour = found.scores.to_numpy(), colours(list(found.scores.index))
    strength = np.linalg.norm(found.loadings * found.scores.std(), axis=1)
    drawn = found.loadings.iloc[np.sort(np.argsort(-strength)[:attributes])]

    # The frame holds the products with most of their ellipses, and the arrows stretch to fill it.
    reach = found.ellipses[["width", "height"]].fillna(0).to_numpy().mean(axis=1, keepdims=True) / 2
    reach = reach * ellipses + 0.1 * np.abs(places).max()
    low, high = (places - reach).min(axis=0), (places + reach).max(axis=0)
    width, height = np.maximum(high - low, 1e-9)
    ax = axes(ax, None, float(np.clip(0.6 + 6 * height / width, 3.2, 4.2)))
    tips = drawn.to_numpy()
    tips = 0.9 * tips / np.max(tips / np.where(tips > 0, high, low - 1e-9), initial=1e-9)
    ax.scatter(
        places[:, 0], places[:, 1], s=40, c=list(colour.values()), ec="white", lw=0.5, zorder=3
    )
    if ellipses:
        for product, (long, short, angle) in found.ellipses.dropna().iterrows():
            centre, tint = tuple(found.scores.loc[product]), colour[product]
            look: Look = {"fc": (tint, 0.3 / len(places)), "ec": (tint, 0.45), "lw": 0.6}
            ax.add_patch(Ellipse(centre, long, short, angle=angle, **look))
    if len(tips):
        look = {"color": GREY, "alpha": 0.6, "width": 0.0012, "headwidth": 9, "headlength": 10}
        ax.quiver(*(0 * tips.T), *tips.T, angles="xy", scale_units="xy", scale=1, **look)
    ax.update_datalim([low, high])
    _components(ax, found)
    looks = [{"weight": "bold"}] * len(places) + [{"style": "italic", "color": "#555"}] * len(tips)
    label_points(ax, np.vstack([places, tips]), [*colour, *drawn.index], looks, rays=tips)
    return ax


@styled
def loadings(found: ProductMap, *, ax: Axes | None = None) -> Axes:
    """Plot the direction in which each attribute rises on the first two principal components.

    Parameters
    ----------
    found : ProductMap
        The result of `sk.profile.pca`.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The plot.

    See Also
    --------
    product_map : The products on the same components.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> ax = sk.plots.loadings(sk.profile.pca(study))
    """
    tips = found.loadings.to_numpy()
    ax = axes(ax, None, 3.0 + 0.03 * len(tips))
    ax.add_collection(LineCollection([[(0, 0), tip] for tip in tips], color=BLUE, lw=0.4))
    ax.scatter(tips[:, 0], tips[:, 1], s=12, color=BLUE, zorder=3)
    _components(ax, found)
    ax.margins(0.1)
    label_points(ax, tips, list(found.loadings.index), rays=tips)
    return ax


def _components(ax: Axes, pca: ProductMap) -> None:
    for k, axis in enumerate([ax.xaxis, ax.yaxis]):
        values = {"number": k + 1, "explained": whole_percent(pca.explained.iloc[k])}
        if pca.real is not None and pca.real <= k:
            label = message("PC{number} ({explained}, not significant)", **values)
        else:
            label = message("PC{number} ({explained})", **values)
        axis.set_label_text(literal(label))
    ax.margins(0.05)
    ax.locator_params(nbins=5)
    ax.set_aspect("equal", adjustable="datalim")
    arrange.origin_lines(ax)
