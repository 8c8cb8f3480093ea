"""Making room for labels and for several panels."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ..messages import worded
from ..words import shared_words
from .style import FONT, FONTS, PALE, Look, literal, new_figure, sizes, styled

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
    """Make a figure as wide as the page, with a grid of axes to pass to other plots.

    Parameters
    ----------
    n : int
        The number of panels.
    columns : int, default 3
        The number of panels in a row.
    height : float, default 2.0
        The height of a row, in inches.
    share : bool, default False
        Whether all panels have the same limits.
    margins : tuple of four floats, optional
        Inches to the left of, right of, below and above each panel. Fixed margins draw in half
        the time of the default layout, which measures every label.

    Returns
    -------
    figure : matplotlib.figure.Figure
        The whole figure.
    axes : list of matplotlib.axes.Axes
        The panels, row by row.

    Examples
    --------
    >>> import sensorykit as sk
    >>> figure, (left, right) = sk.plots.panels(2, columns=2)
    """
    rows = ceil(n / columns)
    figure = new_figure(None, rows * height, "constrained" if margins is None else "none")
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
    label = worded(label)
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
    return max(least, 0.15 * max(wrapped(label, 40, lines=2).count("\n") + 1 for label in labels))


def rows_figure_height(labels: Sequence[str], least: float = 0.21) -> float:
    """Inches for a plot with a row for each label. On a slide, a few rows spread to fill it."""
    spacing = 0.5 if sizes().medium == "slide" else least
    return 0.65 + row_height(labels, spacing) * max(len(labels), 2)


def row_width(labels: Iterable[str]) -> float:
    """Inches that `row_labels` take."""
    return max(text_width(wrapped(label, 40, lines=2)) for label in labels) / 72


def column_labels(ax: Axes, labels: Sequence[str], width: float) -> None:
    """One label a column: upright where they fit side by side in `width` inches, else turned."""
    texts, turned = _headers(labels, 72 * width / max(len(labels), 1))
    ax.set_xticks(range(len(labels)), texts, size=sizes().small_font, rotation=90 if turned else 0)


def names_below(ax: Axes, labels: Sequence[str]) -> None:
    """As `column_labels`, but with no ticks, which are slow to make for a grid of panels."""
    texts, turned = _headers(labels, 72 * inches(ax) / len(labels))
    ax.xaxis.set_visible(False)
    look: Look = {"ha": "center", "va": "top", "rotation": 90 if turned else 0}
    for k, text in enumerate(texts):
        ax.text(k, -0.04, text, transform=ax.get_xaxis_transform(), size=sizes().small_font, **look)


def title_height(titles: Iterable[str], letters: int) -> float:
    """Inches that the tallest of some titles takes, `wrapped` to two lines of `letters`."""
    return 0.42 if any(len(title) > letters for title in titles) else 0.26


def column_height(labels: Sequence[str], room: float) -> float:
    """Inches that `column_labels` take, in columns of `room` points."""
    texts, turned = _headers(labels, room)
    if turned:
        return max(text_width(text, sizes().small_font) for text in texts) / 72
    return 0.135 * max((text.count("\n") + 1 for text in texts), default=0)


def _headers(labels: Sequence[str], room: float) -> tuple[list[str], bool]:
    """Labels broken between words to fit their columns; or, failing that, to be turned."""
    font, labels = sizes().small_font, [worded(label) for label in labels]
    letters = max(int(room / (0.52 * font)), 1)
    upright = [literal(textwrap.fill(label, letters, break_long_words=False)) for label in labels]
    fit = all(text_width(text, font) < room - 2 and text.count("\n") < 3 for text in upright)
    if fit or all(len(label) == 1 for label in labels):  # a letter is no narrower on its side
        return upright, False
    width, lines = (24, 2) if room >= 2.4 * font else (28, 1)
    turned = wrapped_apart(labels, width, lines)
    return [turned[label] for label in labels], True


def runs(labels: Sequence[str], groups: Mapping[str, Sequence[str]]) -> list[tuple[str, int, int]]:
    """Each run of labels from one group: its name, and its first and last position."""
    group_of = {label: name for name, members in groups.items() for label in members}
    spans = []
    for name, run in groupby(range(len(labels)), lambda k: group_of.get(labels[k], "")):
        positions = list(run)
        spans.append((name, positions[0], positions[-1]))
    return spans if groups else []


def inches(ax: Axes) -> float:
    """The width of the axes before the figure is laid out."""
    return float(ax.get_position().width * ax.figure.figure.get_figwidth())


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = FONT) -> float:
    """In points."""
    font = FontProperties(family=FONTS, size=size)
    lines = text.split("\n")
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines)


def origin_lines(ax: Axes) -> None:
    ax.axhline(0, color=PALE, lw=0.8, zorder=0)
    ax.axvline(0, color=PALE, lw=0.8, zorder=0)
