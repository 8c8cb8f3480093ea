"""How much of a profile goes into each figure, so that it can be read and its page is filled."""

from collections.abc import Iterator, Sequence

from ... import profile
from ...plots import arrange, radar
from ...plots.assessors import interaction_grid
from ...plots.style import WIDTH
from ...study import Profile, once
from ..parts import HALF_PAGE, Panels, pages, panel_pages

MAP_ROWS, MAP_COLUMNS, INTERVAL_ROWS, MOST_SPOKES = 18, 16, 24, 36


@once
def profiled(study: Profile) -> Profile:
    """The attributes that are read together: a liking score stays apart from ticks."""
    return study.select(study.ticks) if study.ticks and study.scored else study


def _parts(study: Profile, most: int) -> list[Profile]:
    """The study, a few attributes at a time."""
    names = pages(study.attributes, most)
    if len(names) > 1 and study.groups:
        # Whole groups stay together where they fit.
        names = [[]]
        for _, first, last in arrange.runs(study.attributes, study.groups):
            for run in pages(study.attributes[first : last + 1], most):
                if len(names[-1]) + len(run) > most:
                    names.append([])
                names[-1] += run
    return [study.select(own) for own in names] if len(names) > 1 else [study]


def map_pages(study: Profile) -> Iterator[tuple[Profile, list[str]]]:
    """The attributes, as a study, and the products of each heat map."""
    for part in _parts(profiled(study), MAP_ROWS):
        for products in pages(study.products, MAP_COLUMNS):
            yield part, products


def performance_pages(
    study: Profile, assessors: Sequence[str]
) -> Iterator[tuple[Profile, list[str]]]:
    """The attributes, as a study, and the assessors of each chart of performance."""
    for part in _parts(study, MAP_ROWS):
        for some in pages(assessors, 32):
            yield part, some


def spider_pages(study: Profile) -> Iterator[tuple[Profile, list[str]]]:
    """The attributes, as a study, and the products of each row of spider plots."""
    means = profile.mean_table(profiled(study)).dropna(axis=1, how="all")
    if len(means.columns) < 3:
        return
    whole = len(means.columns) == len(study.attributes)
    mapped = study if whole else study.select(means.columns)
    for names in pages(mapped.attributes, MOST_SPOKES):
        part = mapped if len(names) == len(mapped.attributes) else mapped.select(names)
        for row in pages(radar.overlays(study, study.products), radar.spiders_across(part)):
            yield part, list(dict.fromkeys(product for plot in row for product in plot))


def control_pages(study: Profile) -> Iterator[tuple[Profile, Panels]]:
    """The attributes, as a study, and a row of panels by product, which share their axes."""
    others = [product for product in study.products if product != study.control]
    if not study.control or len(profiled(study).attributes) == 1:
        return
    for part in _parts(profiled(study), INTERVAL_ROWS):
        height = 0.7 + arrange.row_height(part.attributes, 0.15) * len(part.attributes)
        columns = min(int(WIDTH - arrange.row_width(part.attributes)), len(others))
        for panels in panel_pages(others, columns, height, share=True):
            yield part, panels


def factor_pages(study: Profile) -> Iterator[Panels]:
    """A panel for each attribute, if the products cross factors."""
    names = study.attributes if study.factors else ()
    if len(names) > 3:
        return panel_pages(names, columns=3, height=1.4)
    return panel_pages(names, columns=max(len(names), 2), height=2.4)


def interaction_pages(study: Profile, attributes: Sequence[str]) -> list[list[str]]:
    """The attributes of each figure of `plots.interactions`."""
    columns, height, _ = interaction_grid(study)
    return pages(attributes, columns * max(int(HALF_PAGE // height), 1), row=columns)


def p_mse_pages(assessors: Sequence[str]) -> Iterator[Panels]:
    """A panel for each of up to 36 assessors, on the same axes."""
    return panel_pages(assessors[:36], 4, 1.25, share=True, margins=(0.28, 0.02, 0.1, 0.2))


def tucker_pages(attributes: Sequence[str]) -> Iterator[Panels]:
    top = arrange.title_height(attributes, 20)
    return panel_pages(attributes, 5, 1.2 + top, margins=(0.02, 0.02, 0.02, top))


def null_pages(methods: Sequence[str]) -> Iterator[Panels]:
    return panel_pages(methods, 3, 1.6, margins=(0.5, 0.05, 0.42, 0.2))
