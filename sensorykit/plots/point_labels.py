"""Labels for the points of a scatter plot, placed so that they cover nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..common.arrays import Array
from .arrange import text_width, wrapped_apart
from .style import INK, sizes

# A label may stand in any of these directions from its point, at any of these distances in points.
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 200, 340, 70, 110, 250, 290])
_DISTANCES = 4 + 6.0 * np.arange(10)
_ROUNDS = 3


def label_points(
    ax: Axes,
    points: Array,
    labels: Sequence[str],
    looks: Sequence[Mapping[str, Any]] = (),
    *,
    rays: Array | None = None,
) -> None:
    """Write each label as near its point as it can go without covering another, or a point.

    A point with an empty label is only kept clear. `looks` may give each label's text properties,
    and `rays` the ends of lines from the origin, which labels avoid where they can. Call it last:
    it lays the figure out to find the points.
    """
    figure, font = ax.figure.figure, sizes().small_font
    # A grid of panels would be laid out once for each, and only gains room when that is done.
    if len(figure.axes) == 1 and (layout := figure.get_layout_engine()):
        layout.execute(figure)
    ax.autoscale_view()
    ax.apply_aspect()

    def in_points(places: Array) -> Array:
        return np.asarray(ax.transData.transform(places) * 72 / figure.dpi)

    looks = [{"color": INK, **look} for look in looks or [{}] * len(labels)]
    shortened = wrapped_apart(labels, 28, lines=2)
    texts = [shortened[label] for label in labels]
    halves = np.array([_half_size(t, look, font) for t, look in zip(texts, looks, strict=True)])
    along = np.zeros((0, 2)) if rays is None else np.linspace(0.1 * rays, rays, 24).reshape(-1, 2)
    spots, frame = in_points(points), ax.bbox.get_points() * 72 / figure.dpi
    centres, distances = _placed(spots, halves, in_points(along), frame)

    leader = {"arrowstyle": "-", "color": "#999999", "lw": 0.5, "shrinkA": 0, "shrinkB": 2}
    with_leader = {"arrowprops": leader, "bbox": {"pad": 0, "fc": "none", "ec": "none"}}
    for k in np.flatnonzero(halves[:, 0]):
        look = {"ha": "center", "va": "center", "fontsize": font, **looks[k]}
        look |= with_leader if distances[k] > _DISTANCES[0] else {}
        offset = centres[k] - spots[k]
        label = ax.annotate(texts[k], points[k], offset, textcoords="offset points", **look)
        label.set_in_layout(False)


def _half_size(text: str, look: Mapping[str, Any], font: float) -> tuple[float, float]:
    if not text:
        return 0, 0
    width = text_width(text, font) * (1.1 if look.get("weight") == "bold" else 1)
    return width / 2 + 1.5, 0.6 * font * (text.count("\n") + 1)


def _placed(spots: Array, halves: Array, faint: Array, frame: Array) -> tuple[Array, Array]:
    """The centre of each label, and its distance from its spot.

    Each label in turn takes its cheapest place, from the outermost inwards. Later rounds let it
    move again, now that the others' places are known.
    """
    directions = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_DISTANCES), 1))
    to_edge = directions / np.abs(directions).max(axis=1, keepdims=True)
    distances = np.repeat(_DISTANCES, len(_ANGLES))
    centres, chosen = np.full_like(spots, np.inf), np.zeros(len(spots), dtype=int)
    order = np.argsort(-np.linalg.norm(spots - spots.mean(axis=0), axis=1))
    for k in np.tile(order[halves[order, 0] > 0], _ROUNDS):
        half, centres[k] = halves[k], np.inf
        places = spots[k] + half * to_edge + distances[:, None] * directions
        covered = _overlap(places, centres, half + halves) + _overlap(places, spots, half + 3.5)
        outside = np.maximum(frame[0] + half - places, 0) + np.maximum(places + half - frame[1], 0)
        crossed = (np.abs(places[:, None] - faint) < half).all(axis=2).sum(axis=1)
        chosen[k] = np.argmin(20 * covered + 100 * outside.sum(axis=1) + 3 * crossed + distances)
        centres[k] = places[chosen[k]]
    return centres, np.asarray(distances[chosen])


def _overlap(places: Array, others: Array, reach: Array) -> Array:
    """For each place, the area by which a box there would run into the others."""
    return np.asarray(np.maximum(reach - np.abs(places[:, None] - others), 0).prod(axis=2).sum(1))
