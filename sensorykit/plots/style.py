"""The one look that every plot shares. Nothing here changes matplotlib's global settings."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.figure import Figure

P = ParamSpec("P")
R = TypeVar("R")
Look = dict[str, Any]  # properties of a line, a text or a legend

# Inches. Figures print at their own size, so these points are the points on the page.
WIDTH = 6.5
MAX_HEIGHT = 8.2
FONT = 8
SMALL_FONT = 7

INK, GREY, PALE = "#222222", "#777777", "#d9d9d9"
# Okabe and Ito's colours, then Tol's muted ones: both sets stay apart for colour-blind readers.
BLUE, ORANGE, GREEN = "#0072b2", "#e69f00", "#009e73"
RED, SKY, PINK = "#d55e00", "#56b4e9", "#cc79a7"
PALETTE = (
    *(BLUE, ORANGE, GREEN, RED, SKY, PINK),
    *("#332288", "#999933", "#882255", "#44aa99", "#661100", "#117733", "#aa4499", "#555555"),
)
HIGHLIGHTS = (RED, BLUE, GREEN, PINK, ORANGE)  # for a few lines among grey ones
MARKERS = "os^Dv"
LOW_TO_HIGH = LinearSegmentedColormap.from_list("low_to_high", ["#4393c3", "#ffffff", "#e6853a"])

RC: dict[Any, Any] = {
    "font.size": FONT,
    "axes.titlesize": FONT + 1,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelsize": FONT,
    "axes.prop_cycle": mpl.rcsetup.cycler(color=PALETTE),
    "xtick.labelsize": FONT,
    "ytick.labelsize": FONT,
    "legend.fontsize": FONT,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
}


def styled(plot: Callable[P, R]) -> Callable[P, R]:
    """Draw a plot under the kit's fonts and colours."""

    @wraps(plot)
    def draw(*args: P.args, **kwargs: P.kwargs) -> R:
        # A fixed height spares each title a measuring of its axes at every draw.
        with mpl.rc_context(RC | {"axes.titley": 1.0}):
            return plot(*args, **kwargs)

    return draw


def new_figure(width: float = WIDTH, height: float = 3.2, layout: str = "constrained") -> Figure:
    """A pyplot figure, which a notebook shows by itself, no larger than a page."""
    import matplotlib.pyplot as plt

    return plt.figure(figsize=(width, min(height, MAX_HEIGHT)), layout=layout)


def axes(ax: Axes | None, width: float = WIDTH, height: float = 3.2) -> Axes:
    """The caller's axes, or new ones of this size, dressed in the kit's style."""
    ax = ax or new_figure(width, height).add_subplot()
    if ax.name == "rectilinear":
        ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=FONT, color=GREY)
    ax.xaxis.label.set_fontsize(FONT)
    ax.yaxis.label.set_fontsize(FONT)
    return ax


def literal(label: str) -> str:
    """A user's label, safe from matplotlib's reading of dollar signs as mathematics."""
    return label.replace("$", r"\$")


def colours(products: Sequence[str]) -> dict[str, str]:
    """Each product's colour. Pass all of a study's products, so that every plot agrees."""
    return {label: to_hex(PALETTE[n % len(PALETTE)]) for n, label in enumerate(products)}
