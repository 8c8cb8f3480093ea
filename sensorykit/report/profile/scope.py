"""Which parts of the report a study has, and which of them page one leads with."""

from dataclasses import replace

from ... import profile
from ...common.parallel import root_seed
from ...errors import DataError
from ...plots.units import intensities
from ...profile.products.verdicts import DEFAULT
from ...study import Profile, once
from .. import consumer
from ..settings import Settings
from . import findings, one_product, phrases

LARGEST_PANEL = 50  # more assessors than this, with no replicates, are taken to be consumers
MOST_SPOKES, MOST_SHAPES = 36, 16  # the attributes and products that spider plots can show
MOST_PAIRS, MOST_CHECKS = 200_000, 100_000  # rows of two sheets of the workbook


def sections(study: Profile, settings: Settings) -> set[str]:
    """Name the parts of the report that apply to a study.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test.
    settings : Settings
        The settings of the report.

    Returns
    -------
    set of str
        A cell of the template that is tagged ``if-NAME`` is kept if NAME is among them. One name
        starts with "lead", and says what page one answers.

    Examples
    --------
    >>> import sensorykit as sk
    >>> parts = sk.report.profile.sections(sk.simulate.profile(), sk.report.Settings())
    >>> "lead-products" in parts, "control" in parts
    (True, False)
    """
    if len(study.products) == 1:
        return one_product.sections(study, settings)
    study, first = prepared(study, settings), lead(study, settings)
    measured, descriptors = intensities(study), _descriptors(study)
    n_products, is_replicated = len(study.products), bool(study.depth.any())
    several, is_panel = len(measured) > 1, is_trained_panel(study)
    has_map = len(descriptors) > 1 and _has_map(described(study), settings.alpha)
    applies = {
        f"lead-{first}": True,
        "lead-consumers": first in ("liking", "changes"),
        "means": measured,
        "one-attribute": len(measured) == 1,
        "several-attributes": several,
        "two-products": n_products == 2,
        "several-products": n_products > 2,
        "liking": study.liking,
        "no-liking": not study.liking,
        "no-changes": not consumer.sections(study, settings),
        "no-control": not study.control,
        "control": study.control and measured,
        "candidates": first in ("standards", "control") and several,
        "candidate-slides": first == "standards" or n_products > 2,
        "room-on-slides": not study.is_consumer_test,
        "factors": study.factors and measured,
        "first-factors": study.factors and first in ("liking", "control", "factors"),
        "later-factors": first in ("standards", "changes"),
        "first-liking": first == "liking" and not study.factors,
        "later-liking": study.liking and (first == "standards" or study.factors),
        "descriptions": len(descriptors) > 1 and n_products > 2 and not study.factors,
        "map": has_map,
        "later-map": has_map and first != "products",
        "no-map": not has_map,
        "spiders": _has_spiders(study),
        "replicates": is_replicated and measured,
        "order": study.positions is not None and measured,
        "checks": (is_replicated or study.positions is not None) and measured,
        "panel": is_panel,
        "repeatability": is_panel and profile.performance(study)["repeatability"].notna().any(),
        "pairs-sheet": 0 < len(measured) * n_products**2 <= MOST_PAIRS,
        "performance-sheet": is_panel and len(measured) * len(study.assessors) <= MOST_CHECKS,
        "permutations": measured and not profile.model(study).mixed,
        "scaling": is_panel and not profile.model(study).mixed,
    }
    return {name for name, holds in applies.items() if holds} | consumer.sections(study, settings)


def prepared(study: Profile, settings: Settings) -> Profile:
    """Give a study the report's permutations, and its factorial products readable names.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test.
    settings : Settings
        The settings of the report.

    Returns
    -------
    Profile
        The same data. Every table and plot of it rests on the same permutations. Where a product
        is named by its levels, a bare number gets its factor: "Oat / 12" is "Oat / Week 12".

    Examples
    --------
    >>> import sensorykit as sk
    >>> settings = sk.report.Settings(permutations=99)
    >>> study = sk.report.profile.prepared(sk.simulate.profile(effects=3), settings)
    >>> sk.profile.verdicts(study)["p_value"].tolist()
    [0.01]
    """
    return _prepared(study, settings.permutations, settings.seed)


@once
def _prepared(study: Profile, n_resamples: int, seed: int) -> Profile:
    names = {product: _readable(study, k) for k, product in enumerate(study.products)}
    if tuple(names.values()) != study.products:
        study = study.renamed(products=names)
    wanted = DEFAULT._replace(n_resamples=n_resamples, seed=root_seed(seed))
    if wanted == (study.permutations or DEFAULT):
        return study
    return replace(study, permutations=wanted)


def _readable(study: Profile, place: int) -> str:
    levels = {factor: labels[place] for factor, labels in study.factors.items()}
    if study.products[place] != " / ".join(levels.values()):
        return study.products[place]
    return " / ".join(phrases.level_name(factor, level) for factor, level in levels.items())


def described(study: Profile) -> Profile:
    """Keep the attributes that describe the products, for the biplot and the spider plots.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test.

    Returns
    -------
    Profile
        Its CATA terms if it has any, or else its intensities, without liking or just-about-right
        attributes. A study that has none of those is returned whole.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.profile.described(sk.simulate.profile(attributes=["Sweet", "Sour"])).attributes
    ('Sweet', 'Sour')
    """
    return _described(study)


@once
def _described(study: Profile) -> Profile:
    names = _descriptors(study)
    return study.select(names) if 0 < len(names) < len(study.attributes) else study


def lead(study: Profile, settings: Settings) -> str:
    """What page one answers: the first of these that the study has."""
    has = {
        "standards": settings.wishes,
        "liking": study.liking,
        "changes": consumer.sections(study, settings),
        "control": study.control,
        "factors": study.factors,
        "products": True,
    }
    return next(name for name, present in has.items() if present)


def is_trained_panel(study: Profile) -> bool:
    """Whether the assessors are meant to agree, which consumers are not."""
    is_large = len(study.assessors) > LARGEST_PANEL and not study.depth.any()
    return not study.is_consumer_test and not is_large


def _descriptors(study: Profile) -> list[str]:
    return list(study.ticks) or [name for name in study.scored if name != study.liking]


def _has_map(study: Profile, alpha: float) -> bool:
    """No map is drawn of what may be the sessions alone."""
    model = profile.model(study)
    if model.confounded or (model.shared_noise and not findings.separating(study, alpha)):
        return False
    try:
        profile.pca(study, n_resamples=10)
    except DataError:
        return False
    return True


def _has_spiders(study: Profile) -> bool:
    if study.factors or study.is_consumer_test or len(study.products) > MOST_SHAPES:
        return False
    means = profile.mean_table(study)[_descriptors(study)].dropna(axis=1, how="all")
    return 3 <= len(means.columns) <= MOST_SPOKES
