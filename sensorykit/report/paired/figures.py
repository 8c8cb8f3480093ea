"""The figures of a paired report, sized for its pages and slides."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ... import paired, plots, show
from ...messages import joined, message
from ...plots import dprime_axes
from ...plots.dprimes import key_to_marks
from ...plots.style import sizes
from ...study import Paired
from .. import parts
from ..settings import Settings
from . import sentences
from .page_one import FEW_ATTRIBUTES, finding
from .tables import infinity_note

PANEL_GAP = 0.08  # of the width, so that a row is not read across two panels
MOST_MAP_ROWS = {"page": 16, "slide": 12}
MOST_ATTRIBUTE_SLIDES = 3
SCALE = message(
    "d′ is the distance from the control for a typical assessor, who at 0 chooses either equally "
    "often. The proportions of the whole panel give the panel-wide d′, which lies nearer to 0 "
    "if the assessors differ."
)
TINTED = message("A tinted row is significant after adjustment for the number of products.")


def show_overview(study: Paired, settings: Settings) -> None:
    """Show every product against the control: as intervals, or with many of them as a heat map.

    Parameters
    ----------
    study : Paired
        The study of the report.
    settings : Settings
        Its significance level.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.show_overview(study, sk.report.Settings())  # doctest: +ELLIPSIS
    Run the notebook to see this figure.
    A tinted row is significant ...
    """
    alpha, caption = settings.alpha, [TINTED, SCALE]
    verdicts = paired.verdicts(study, alpha=alpha)
    if len(study.attributes) == 1:
        ax = plots.dprime_intervals(study, study.attributes[0], alpha=alpha)
    elif len(study.products) == 1:
        ax = plots.dprime_profile(study, study.products[0], alpha=alpha)
    elif len(study.attributes) <= FEW_ATTRIBUTES:
        (ax,) = _interval_pages(study, alpha, row=0.22 if sizes().medium == "page" else 0.45)
        caption.append(key_to_marks(study.attributes))
    else:
        caption = [SCALE, *infinity_note(verdicts)]
        clearest = _clearest_first(verdicts)[: MOST_MAP_ROWS[sizes().medium]]
        shown = [name for name in study.attributes if name in clearest]
        ax = plots.dprime_map(study.select(shown), alpha=alpha)
        if len(shown) < len(study.attributes):
            caption.append(
                message("Only the {n} most significant attributes are shown.", n=len(shown))
            )
    show.figure(ax, joined(caption), finding=finding(verdicts, alpha))


def show_product(study: Paired, product: str, settings: Settings) -> None:
    """Show one product against the control on every attribute.

    Parameters
    ----------
    study : Paired
        The study of the report.
    product : str
        The product, such as the best candidate.
    settings : Settings
        Its significance level.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.show_product(study, "D", sk.report.Settings())  # doctest: +ELLIPSIS
    Run the notebook to see this figure.
    d′ is the distance from the control ...
    """
    ax = plots.dprime_profile(study, product, alpha=settings.alpha)
    headline = sentences.on_product(paired.verdicts(study, alpha=settings.alpha), product)
    show.figure(ax, SCALE, finding=headline)


def show_attributes(study: Paired, settings: Settings) -> None:
    """Show the products' intervals on each attribute. A deck gets the three that matter most.

    Parameters
    ----------
    study : Paired
        The study of the report.
    settings : Settings
        Its significance level. Attributes with an action standard come first in a deck.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.show_attributes(study, sk.report.Settings())  # doctest: +ELLIPSIS
    Run the notebook to see this figure.
    The vertical line is the control. ...
    """
    alpha = settings.alpha
    caption = joined([message("The vertical line is the control."), TINTED])
    if sizes().medium == "slide":
        verdicts = paired.verdicts(study, alpha=alpha)
        significant = verdicts[sentences.differs(verdicts)]
        leading = dict.fromkeys([*settings.wishes, *_clearest_first(significant)])
        for name in list(leading)[:MOST_ATTRIBUTE_SLIDES]:
            ax = plots.dprime_intervals(study, name, alpha=alpha)
            show.figure(ax, caption, finding=sentences.on_attribute(verdicts, name))
        return
    for ax in _interval_pages(study, alpha, row=0.15):
        show.figure(ax, joined([caption, key_to_marks(study.attributes)]))


def show_assessors(study: Paired) -> None:
    """Show the assessors' d-primes on each attribute where they differ. It needs ``for-panel``.

    Parameters
    ----------
    study : Paired
        The study of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.show_assessors(study)  # doctest: +ELLIPSIS
    Run the notebook to see this figure.
    Each assessor's d′ ...
    """
    varied = [name for name in study.attributes if 0 < paired.fit(study, name).sd_assessor < np.inf]
    if not varied:
        show.text(message("No differences between the assessors could be measured."))
        return
    is_named = len(study.assessors) <= dprime_axes.most_rows()
    height = 0.7 + 0.125 * max(len(study.assessors), 6) if is_named else 2.6
    columns = 4 if len(varied) in (4, 7, 8) else min(len(varied), 3)
    caption = message("Each assessor's d′ ± its standard error. The dotted line is the consensus.")
    for figure, axes in parts.panel_pages(varied, columns, height):
        for name, ax in axes.items():
            plots.assessor_dprimes(study, name, ax=ax).set_xlabel("d′")
        show.figure(figure, caption)


def _interval_pages(study: Paired, alpha: float, row: float) -> Iterator[Axes]:
    """The last axes of each figure, with a panel for each attribute and `row` inches a product."""
    rows = max(len(study.products), 3)
    height = dprime_axes.FRAME + min(row * rows, max(3, dprime_axes.LEAST_ROW * rows))
    for figure, axes in parts.panel_pages(study.attributes, 2, height):
        figure.set_layout_engine("constrained", wspace=PANEL_GAP)
        for name, ax in axes.items():
            plots.dprime_intervals(study, name, alpha=alpha, ax=ax)
        yield ax


def _clearest_first(verdicts: pd.DataFrame) -> list[str]:
    """The attributes in the order of their smallest p-values."""
    smallest = verdicts["p_value"].groupby(level="attribute", sort=False).min()
    return list(smallest.sort_values(kind="stable").index)
