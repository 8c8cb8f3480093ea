"""The figures of a paired report, sized for its pages and slides."""

import numpy as np
import pandas as pd

from ... import paired, plots, show
from ...messages import joined, message
from ...plots import dprime_axes
from ...plots.style import sizes
from ...study import Paired
from .. import parts
from ..settings import Settings
from . import sentences
from .page_one import finding

PANEL_GAP = 0.08  # of the width, so that a row is not read across two panels
MOST_MAP_ROWS = {"page": 16, "slide": 12}
MOST_ATTRIBUTE_SLIDES = 4
SCALE = message(
    "d′ is the distance from the control for a typical assessor, who at 0 chooses either equally "
    "often. The proportions of the whole panel give the panel-wide d′, which lies nearer to 0."
)


def show_overview(study: Paired, settings: Settings) -> None:
    """Show every product against the control: as intervals, or with many of them as a heat map.

    Parameters
    ----------
    study : Paired
        The study of the report.
    settings : Settings
        Its significance level.
    """
    alpha, caption = settings.alpha, [message("Each product against the control."), SCALE]
    verdicts = paired.verdicts(study, alpha=alpha)
    if len(study.attributes) == 1:
        ax = plots.dprime_intervals(study, study.attributes[0], alpha=alpha)
    elif len(study.products) == 1:
        ax = plots.dprime_profile(study, study.products[0], alpha=alpha)
    else:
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
    """
    ax = plots.dprime_profile(study, product, alpha=settings.alpha)
    caption = message("{product} against the control.", product=parts.product_name(product))
    headline = sentences.on_product(paired.verdicts(study, alpha=settings.alpha), product)
    show.figure(ax, joined([caption, SCALE]), finding=headline)


def show_attributes(study: Paired, settings: Settings) -> None:
    """Show the products' intervals on each attribute. A deck gets the four that matter most.

    Parameters
    ----------
    study : Paired
        The study of the report.
    settings : Settings
        Its significance level. Attributes with an action standard come first in a deck.
    """
    alpha = settings.alpha
    caption = message("The products from strongest to weakest. The vertical line is the control.")
    if sizes().medium == "slide":
        verdicts = paired.verdicts(study, alpha=alpha)
        significant = verdicts[sentences.differs(verdicts)]
        leading = dict.fromkeys([*settings.wishes, *_clearest_first(significant)])
        for name in list(leading)[:MOST_ATTRIBUTE_SLIDES]:
            ax = plots.dprime_intervals(study, name, alpha=alpha)
            show.figure(ax, caption, finding=sentences.on_attribute(verdicts, name))
        return
    height = dprime_axes.FRAME + 0.15 * min(max(len(study.products), 3), dprime_axes.most_rows())
    for figure, axes in parts.panel_pages(study.attributes, 2, height):
        figure.set_layout_engine("constrained", wspace=PANEL_GAP)
        for name, ax in axes.items():
            plots.dprime_intervals(study, name, alpha=alpha, ax=ax)
        show.figure(figure, caption)


def show_assessors(study: Paired) -> None:
    """Show the assessors' d-primes on each attribute where they differ. It needs ``for-panel``.

    Parameters
    ----------
    study : Paired
        The study of the report.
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


def _clearest_first(verdicts: pd.DataFrame) -> list[str]:
    """The attributes in the order of their smallest p-values."""
    smallest = verdicts["p_value"].groupby(level="attribute", sort=False).min()
    return list(smallest.sort_values(kind="stable").index)
