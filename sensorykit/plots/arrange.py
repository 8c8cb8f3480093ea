"""Making room for labels and for several panels."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ..common.arrays import Array
from ..words import shared_words
from .style import FONT, INK, PALE, SMALL_FONT, WIDTH, Look, literal, new_figure, styled

Margins = tuple[float, float, float, float]  # inches left of, right of, below and above a panel


@styled
def panels(
    n: int,
    columns: int = 3,
    height: float = 2.0,
    *,
    share: bool = False,
    margins: Margins | None = None,
) -> tuple[Figure, list[Axes]]:
    """A page-wide figure with `n` axes in rows of `columns`, each row `height` inches tall.

    Given `margins`, the panels are placed by them. That draws in half the time of a layout that
    measures every label.
    """
    rows = ceil(n / columns)
    figure = new_figure(WIDTH, rows * height, "constrained" if margins is None else "none")
    if margins is not None:
        left, right, bottom, top = margins
        wide, tall = figure.get_size_inches()
        figure.subplots_adjust(
            left=left / wide,
            right=1 - right / wide,
            bottom=bottom / tall,
            top=1 - top / tall,
            wspace=(left + right) / (wide / columns - left - right),
            hspace=(bottom + top) / (tall / rows - bottom - top),
        )
    first = figure.add_subplot(rows, columns, 1)
    shared = first if share else None
    rest = [
        figure.add_subplot(rows, columns, k + 1, sharex=shared, sharey=shared) for k in range(1, n)
    ]
    return figure, [first, *rest]


def wrapped(label: str, width: int = 32, lines: int = 4) -> str:
    """A user's label as typed, on further lines if it is long. Past `lines`, its middle goes."""
    if len(label) <= width:
        return literal(label)
    # A word may run a little over, rather than be broken.
    words = [part for word in label.split() for part in textwrap.wrap(word, int(1.3 * width))]
    text, kept = " ".join(words), len(words)
    while kept > 1 and len(textwrap.wrap(text, width, break_long_words=False)) > lines:
        kept -= 1
        start, end = words[: kept - kept // 2], words[len(words) - kept // 2 :]
        text = f"{' '.join(start)}… {' '.join(end)}"
    return literal(textwrap.fill(text, width, break_long_words=False))


def wrapped_apart(labels: Iterable[str], width: int, lines: int) -> dict[str, str]:
    """Each label `wrapped`. Those that would then read the same lose what they share instead.

    >>> names = [f"A yoghurt with {n}% sugar kept cold in glass" for n in (5, 7)]
    >>> list(wrapped_apart(names, 20, 1).values())
    ['…with 5% sugar…', '…with 7% sugar…']
    """
    texts = {label: wrapped(label, width, lines) for label in labels}
    for text in [text for text, times in Counter(texts.values()).items() if times > 1]:
        twins = {label: label.split() for label in texts if texts[label] == text}
        start = max(shared_words(twins.values()) - 1, 0)
        end = max(shared_words(words[::-1] for words in twins.values()) - 1, 0)
        for label, words in twins.items():
            texts[label] = wrapped(f"…{' '.join(words[start : len(words) - end])}…", width, lines)
    return texts


def row_labels(ax: Axes, labels: Sequence[str]) -> None:
    """One label a row, the first on top."""
    texts = wrapped_apart(labels, 40, lines=2)
    ax.set_yticks(range(len(labels)), [texts[label] for label in labels])
    ax.set_ylim(len(labels) - 0.5, -0.5)


def row_height(labels: Iterable[str], least: float = 0.19) -> float:
    """Inches a row, for `row_labels`."""
    return max(least, 0.125 * max(wrapped(label, 40, lines=2).count("\n") + 1 for label in labels))


def row_width(labels: Iterable[str]) -> float:
    """Inches that `row_labels` take."""
    return max(text_width(wrapped(label, 40, lines=2)) for label in labels) / 72


def column_labels(ax: Axes, labels: Sequence[str], width: float) -> None:
    """One label a column: upright where they fit side by side in `width` inches, else turned."""
    texts, turned = _headers(labels, 72 * width / max(len(labels), 1))
    ax.set_xticks(range(len(labels)), texts, fontsize=SMALL_FONT, rotation=90 if turned else 0)


def names_below(ax: Axes, labels: Sequence[str]) -> None:
    """As `column_labels`, but with no ticks, which are slow to make for a grid of panels."""
    texts, turned = _headers(labels, 72 * inches(ax) / len(labels))
    ax.xaxis.set_visible(False)
    for k, text in enumerate(texts):
        look: Look = {"ha": "center", "va": "top", "rotation": 90 if turned else 0}
        ax.text(k, -0.04, text, transform=ax.get_xaxis_transform(), size=SMALL_FONT, **look)


def title_height(titles: Iterable[str], letters: int) -> float:
    """Inches that the tallest of some titles takes, `wrapped` to two lines of `letters`."""
    return 0.35 if any(len(title) > letters for title in titles) else 0.2


def column_height(labels: Sequence[str], room: float) -> float:
    """Inches that `column_labels` take, in columns of `room` points."""
    texts, turned = _headers(labels, room)
    if turned:
        return max(text_width(text, SMALL_FONT) for text in texts) / 72
    return 0.12 * max((text.count("\n") + 1 for text in texts), default=0)


def _headers(labels: Sequence[str], room: float) -> tuple[list[str], bool]:
    """Labels broken between words to fit their columns; or, failing that, to be turned."""
    letters = max(int(room / (0.62 * SMALL_FONT)), 1)
    upright = [literal(textwrap.fill(label, letters, break_long_words=False)) for label in labels]
    fit = all(text_width(text, SMALL_FONT) < room - 2 and text.count("\n") < 3 for text in upright)
    if fit or all(len(label) == 1 for label in labels):  # a letter is no narrower on its side
        return upright, False
    width, lines = (24, 2) if room >= 2.4 * SMALL_FONT else (28, 1)
    turned = wrapped_apart(labels, width, lines)
    return [turned[label] for label in labels], True


def runs(labels: Sequence[str], groups: Mapping[str, Sequence[str]]) -> list[tuple[str, int, int]]:
    """Each run of labels from one group: its name, and its first and last position."""
    group_of = {label: name for name, members in groups.items() for label in members}
    found = []
    for name, run in groupby(range(len(labels)), lambda k: group_of.get(labels[k], "")):
        positions = list(run)
        found.append((name, positions[0], positions[-1]))
    return found if groups else []


def inches(ax: Axes) -> float:
    """The width of the axes before the figure is laid out."""
    return float(ax.get_position().width * ax.figure.figure.get_figwidth())


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = FONT) -> float:
    """In points."""
    font = FontProperties(size=size)
    lines = text.split("\n")
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)


def label_points(
    ax: Axes, points: Array, labels: Sequence[str], looks: Sequence[Mapping[str, Any]] = ()
) -> None:
    """Write each label as near its point as it can go without covering another.

    `looks` may give each label's text properties. Call it last: it lays the figure out to learn
    where the points fall.
    """
    figure = ax.figure.figure
    # A grid of panels would be laid out once for each, and only gains room when that is done.
    if len(figure.axes) == 1 and (layout := figure.get_layout_engine()):
        layout.execute(figure)
    ax.autoscale_view()
    ax.apply_aspect()
    to_points = 72 / figure.dpi
    spots = ax.transData.transform(points) * to_points
    low, high = ax.bbox.get_points() * to_points
    # Boxes are rows of centre x, centre y, half width and half height.
    boxes = np.column_stack([spots, np.full((len(spots), 2), 2.5)])
    angles = np.tile(np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 200, 340]), 9)
    gaps = np.repeat(3 + 7 * np.arange(9), 12)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    texts = wrapped_apart(labels, 28, lines=2)
    for k in np.argsort(-np.linalg.norm(spots - spots.mean(axis=0), axis=1)):
        text = texts[labels[k]]
        look = {"color": INK, **(looks[k] if looks else {})}
        width = text_width(text, SMALL_FONT) * (1.15 if look.get("weight") == "bold" else 1)
        half = np.array([width / 2 + 1, 0.58 * SMALL_FONT * (text.count("\n") + 1)])
        edge = half * directions / np.abs(directions).max(axis=1, keepdims=True)
        centres = spots[k] + edge + gaps[:, None] * directions
        overlap = np.maximum(half + boxes[:, 2:] - np.abs(centres[:, None] - boxes[:, :2]), 0)
        outside = np.maximum(low + half - centres, 0) + np.maximum(centres + half - high, 0)
        best = np.argmin(overlap.prod(axis=2).sum(axis=1) * 5 + outside.sum(axis=1) * 50 + gaps)
        boxes = np.vstack([boxes, [*centres[best], *half]])
        leader = {"arrowstyle": "-", "color": "#aaaaaa", "lw": 0.5, "shrinkA": 0, "shrinkB": 2}
        ax.annotate(
            text,
            points[k],
            centres[best] - spots[k],
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=SMALL_FONT,
            arrowprops=leader if gaps[best] > 3 else None,
            bbox={"pad": 0, "fc": "none", "ec": "none"} if gaps[best] > 3 else None,
            **look,
        ).set_in_layout(False)


def origin_lines(ax: Axes) -> None:
    ax.axhline(0, color=PALE, lw=0.8, zorder=0)
    ax.axvline(0, color=PALE, lw=0.8, zorder=0)
