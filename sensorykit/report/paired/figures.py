"""The figures of a paired report, sized for its pages."""

from collections.abc import Iterator, Mapping

import numpy as np
from matplotlib.figure import Figure

from ... import paired, plots, show
from ...paired import Fit
from ...study import Paired
from .. import parts
from ..parts import Summary
from .page_one import MOST_FINDING_LINES, has_ties, overall

PANEL_GAP = 0.1  # of the width, so that a row is not read across two panels
HOW_TO_READ = "On this scale 0 is a toss-up, and 1 means chosen three times in four."


def show_overview(study: Paired, summary: Summary, *, alpha: float = 0.05) -> None:
    """The figure of page one, with as many attributes as there is room for, the clearest first."""
    verdicts, room = paired.verdicts(study, alpha=alpha), summary.figure_rows
    clearest = paired.any_difference(verdicts)["p_value"].fillna(1).nsmallest(room)
    shown = [name for name in study.attributes if name in clearest]
    if _intervals_on_page_one(study):
        rows = min(1.8 * len(study.products), max(room, len(study.products)))
        figure, axes = plots.panels(len(shown), len(shown), 0.9 + 0.19 * rows)
        figure.set_layout_engine("constrained", wspace=PANEL_GAP)
        for name, ax in zip(shown, axes, strict=True):
            plots.dprime_intervals(study, name, alpha=alpha, ax=ax)
    else:
        ax = plots.dprime_map(study.select(shown), alpha=alpha)
    which = (
        f", on the {len(shown)} clearest attributes" if len(shown) < len(study.attributes) else ""
    )
    scale = "On this scale 0 is no difference." if has_ties(study) else HOW_TO_READ
    caption = f"How far each product is from the control (d′){which}. {scale}"
    show.figure(ax, caption, finding=overall(verdicts, alpha)[0].rstrip("."))


def interval_figures(study: Paired, *, alpha: float = 0.05) -> Iterator[tuple[Figure, list[str]]]:
    """`plots.dprime_intervals` for every attribute, half a page at a time, with their names."""
    if _intervals_on_page_one(study):
        return
    height = 0.75 + 0.16 * min(max(len(study.products), 3), plots.paired.MOST_LABELS)
    for figure, axes in parts.panel_pages(study.attributes, min(len(study.attributes), 2), height):
        figure.set_layout_engine("constrained", wspace=PANEL_GAP)
        for name, ax in axes.items():
            plots.dprime_intervals(study, name, alpha=alpha, ax=ax)
        yield figure, list(axes)


def assessor_figures(fits: Mapping[str, Fit]) -> Iterator[Figure]:
    """`plots.assessor_dprimes` for each attribute on which assessors spread."""
    if not (spread := [name for name, fit in fits.items() if 0 < fit.sd_assessor < np.inf]):
        return
    study = fits[spread[0]].study
    named = len(study.assessors) <= plots.paired.MOST_LABELS
    height = 0.8 + 0.115 * max(len(study.assessors), 6) if named else 2.6
    columns = 4 if len(spread) in (4, 7, 8) else min(len(spread), 3)
    for figure, axes in parts.panel_pages(spread, columns, height):
        for name, ax in axes.items():
            plots.assessor_dprimes(study, name, ax=ax).set_xlabel("d′")
        yield figure


def _intervals_on_page_one(study: Paired) -> bool:
    return len(study.attributes) <= 2 and len(study.products) < MOST_FINDING_LINES
