"""The one look that every plot shares. Nothing here changes matplotlib's global settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib import font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.figure import Figure

from .. import words
from ..common import typefaces
from ..errors import require_choice
from ..messages import worded

P = ParamSpec("P")
R = TypeVar("R")
Look = dict[str, Any]  # properties of a line, a text or a legend


@dataclass(frozen=True)
class Sizes:
    """The room for a figure in inches, and the sizes of its type in points."""

    medium: str
    width: float
    max_height: float
    font: float = 9
    small_font: float = 8


# A page prints a figure at its own size. A slide enlarges it by half, so that lines, markers and
# margins grow with the type, and the small font is 12 points.
MEDIA = {"page": Sizes("page", 6.5, 8.2), "slide": Sizes("slide", 8.0, 3.4)}
_medium = "page"

# The sizes of a page, for what is only ever shown on a screen. Plots call `sizes`.
WIDTH, FONT = MEDIA["page"].width, Sizes.font

FONTS = [typefaces.TEXT, typefaces.FALLBACK]
for _file in typefaces.FILES.values():
    font_manager.fontManager.addfont(_file)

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
    "font.family": FONTS,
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


_NUMBER_FORMATTERS = (ticker.ScalarFormatter, ticker.PercentFormatter, ticker.StrMethodFormatter)


def use_medium(medium: str) -> None:
    """Draw every later plot for the shape of a page or of a slide.

    Parameters
    ----------
    medium : {"page", "slide"}
        A slide is wider and much lower than a page.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.plots.style.use_medium("page")
    """
    global _medium
    _medium = require_choice(medium, MEDIA, "medium")


def sizes() -> Sizes:
    """The sizes for the medium in use."""
    return MEDIA[_medium]


def styled(plot: Callable[P, R]) -> Callable[P, R]:
    """Draw a plot under the kit's fonts and colours."""

    @wraps(plot)
    def draw(*args: P.args, **kwargs: P.kwargs) -> R:
        # A fixed height spares each title a measuring of its axes at every draw.
        with mpl.rc_context(RC | {"axes.titley": 1.0}):
            drawn = plot(*args, **kwargs)
        if isinstance(drawn, Axes | Figure):
            localise_ticks(drawn.figure.figure)
        return drawn

    return draw


def new_figure(
    width: float | None = None, height: float = 3.2, layout: str = "constrained"
) -> Figure:
    """A pyplot figure, which a notebook shows by itself, no larger than the page or the slide."""
    import matplotlib.pyplot as plt

    room = sizes()
    size = min(width or room.width, room.width), min(height, room.max_height)
    return plt.figure(figsize=size, layout=layout)


def axes(ax: Axes | None, width: float | None = None, height: float = 3.2) -> Axes:
    """The caller's axes, or new ones of this size, dressed in the kit's style."""
    ax = ax or new_figure(width, height).add_subplot()
    if ax.name == "rectilinear":
        ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=FONT, labelfontfamily=FONTS, color=GREY)
    for label in (ax.xaxis.label, ax.yaxis.label):
        label.set(fontsize=FONT, fontfamily=FONTS)
    return ax


def literal(label: str) -> str:
    """A message in the current language, or a user's label, with no dollar sign read as maths."""
    return worded(label).replace("$", r"\$")


def localise_ticks(figure: Any) -> None:
    """Give the numbers on a figure's axes the decimal mark of the current language."""
    mark = words.number(0, 1)[1]
    if mark != ".":
        for axis in figure.findobj(Axis):
            if isinstance(formatter := axis.get_major_formatter(), _NUMBER_FORMATTERS):
                axis.set_major_formatter(_Localised(formatter, mark))


class _Localised(ticker.Formatter):
    """Another formatter's numbers, with a different decimal mark."""

    def __init__(self, formatter: ticker.Formatter, mark: str) -> None:
        self.formatter, self.mark = formatter, mark

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.formatter(x, pos).replace(".", self.mark)

    def set_locs(self, locs: list[float]) -> None:
        self.formatter.set_locs(locs)

    def get_offset(self) -> str:
        return self.formatter.get_offset().replace(".", self.mark)


def colours(products: Sequence[str]) -> dict[str, str]:
    """Each product's colour. Pass all of a study's products, so that every plot agrees."""
    return {label: to_hex(PALETTE[n % len(PALETTE)]) for n, label in enumerate(products)}
