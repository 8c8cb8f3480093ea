"""The products against one another: the main contrast, which are alike, and what marks each out."""

import numpy as np

from ... import plots, show
from ...messages import Text, joined, message, plural
from ...plots.biplot import MOST_ARROWS
from ...plots.units import printed, stretch
from ...profile import ProductMap
from ...study import Profile
from ...words import MISSING, listing, percent, whole_percent
from ..answer import Answer
from ..parts import product_name
from ..settings import Settings
from . import findings, leaders, phrases, tables
from .phrases import MOST_NAMED, NOT_COMPARED

MOST_SETS, MOST_ALIKE = 2, 8
MOST_ON_A_SLIDE = 8  # rows of a table


def answer(study: Profile, alpha: float) -> Answer:
    """The main contrast and the products that are alike; or else what was not compared."""
    table, attributes = findings.pairs(study, alpha), findings.separating(study, alpha)
    said = [*_on_differences(study, attributes, alpha)] if attributes else []
    untested = findings.outcomes(table.assign(significant=False))
    if incomplete := [*untested.not_compared, *untested.partly_compared]:
        said.append(
            plural(
                "{n} pair of products could not be compared, on some or all attributes.",
                "{n} pairs of products could not be compared, on some or all attributes.",
                len(incomplete),
            )
        )
    if attributes:
        sets = findings.alike(study, alpha)[:MOST_SETS]
        return Answer(said[0], [*said[1:], *_on_alike(study, sets)])
    if not incomplete:
        said.append(message("No significant difference between the products was found."))
    elif table["p_value"].notna().any():
        said.append(message("The comparisons that could be made show no significant difference."))
    return Answer(said[0], said[1:], phrases.still_possible(study, table))


def show_contrast(study: Profile, settings: Settings, *, most: int = 12) -> None:
    """Show how the two products that lie furthest apart differ, as bars with their intervals.

    Parameters
    ----------
    study : Profile
        A study with several attributes. Of three or more products, two must differ significantly,
        or nothing is shown.
    settings : Settings
        Its alpha is used.
    most : int, default 12
        The number of attributes to draw. Significant differences go first.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_contrast(study, settings)  # doctest: +ELLIPSIS
    Run the notebook to see this figure...
    """
    pair = findings.main_contrast(study, settings.alpha) or study.products[::-1]
    if len(pair) > 2:
        return
    rows = findings.between(study, pair[0], pair[1], settings.alpha)
    attributes = phrases.most_different(study, rows, most)
    product, other = (product_name(label) for label in pair)
    caption = message("Where {product} differs most from {other}.", product=product, other=other)
    show.figure(
        plots.differences(study, *pair, attributes=attributes, alpha=settings.alpha),
        joined([caption, phrases.bars_key(rows.loc[attributes])]),
        finding=phrases.pair_finding(study, product, other, rows) or caption,
    )


def show_descriptions(study: Profile, settings: Settings) -> None:
    """Show a row for each product, with where it lies significantly above or below the average.

    Parameters
    ----------
    study : Profile
        A study with three or more products. Nothing is shown if none stands out.
    settings : Settings
        Its alpha is used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_descriptions(study, settings)  # doctest: +ELLIPSIS
    Each product’s largest significant differences from the average product...
    """
    table = findings.standouts(study, settings.alpha)
    if not table["significant"].any():
        return
    outcomes, rows = findings.outcomes(table), {}
    strength = (table["t"] ** 2)[table["significant"]].groupby(level="product").sum()
    is_slide = plots.style.sizes().medium == "slide"
    strongest = strength.nlargest(MOST_ON_A_SLIDE if is_slide else len(strength)).index
    for product in (product for product in study.products if product in strongest):
        sizes = findings.largest(study, table.xs(product, level="product"))
        rows[product] = phrases.higher_and_lower(study, sizes)
    for products, cell in (
        (outcomes.not_significant, MISSING),
        (outcomes.partly_compared, message("Partly compared")),
        (outcomes.not_compared, NOT_COMPARED),
    ):
        if products:
            rows[listing(products, most=MOST_ALIKE + 2)] = [cell, cell]
    shown = phrases.frame(rows, message("Product"), [phrases.HIGHER, phrases.LOWER])
    sizes = findings.largest(study, table.xs(strongest[0], level="product"))
    show.table(
        shown,
        message("Each product’s largest significant differences from the average product."),
        shade=phrases.grey_where_not_compared(shown),
        note=phrases.left_off(len(strength) - len(strongest)),
        finding=phrases.high_and_low(product_name(strongest[0]), sizes),
    )


def show_spider(study: Profile, settings: Settings) -> None:
    """Show one spider plot: the control with its leading candidates, or else the main contrast.

    Parameters
    ----------
    study : Profile
        A study with three or more attributes. Up to five products are all drawn.
    settings : Settings
        They choose the candidates, as for `candidates`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_spider(study, settings)  # doctest: +ELLIPSIS
    Run the notebook to see this figure...
    """
    products = list(study.products)
    if study.control:
        products = [study.control, *leaders.candidates(study, settings)[:3]]
    elif len(products) > plots.radar.MOST_OVERLAID:
        products = list(findings.main_contrast(study, settings.alpha) or products[:3])
    show.figure(
        plots.spider(study, products),
        message("Product means as a spider plot."),
        finding=_spider_finding(study, products, settings.alpha),
    )


def scores_finding(study: Profile, attribute: str, product: str) -> Text | None:
    """Say how one product's scores are spread, as the headline of the histograms' slide.

    Parameters
    ----------
    study : Profile
        The study of the plot.
    attribute, product : str
        The attribute that is drawn, and the product to describe.

    Returns
    -------
    str or None
        One sentence. None for a CATA term, or a product with no scores.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, ["Oat", "Soy"], attributes=["Sweet"])
    >>> headline = sk.report.profile.scores_finding(study, "Sweet", "Oat")
    """
    scores = study.scores(attribute)[:, study.products.index(product)]
    if attribute in study.ticks or np.isnan(scores).all():
        return None
    low, median, high = (printed(study, attribute, x) for x in np.nanquantile(scores, [0, 0.5, 1]))
    return message(
        "The scores of {product} range from {low} to {high}, with a median of {median}.",
        product=product_name(product),
        low=low,
        high=high,
        median=median,
    )


def map_finding(pca: ProductMap) -> Text:
    """Say what the first principal component contrasts, as the headline of the biplot's slide.

    Parameters
    ----------
    pca : ProductMap
        The result of `sk.profile.pca`.

    Returns
    -------
    str
        One sentence.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> headline = sk.report.profile.map_finding(sk.profile.pca(study))
    """
    if pca.real == 0:
        return message("The biplot shows no significant pattern.")
    first = pca.loadings["PC1"]
    strong = first[first.abs() >= first.abs().max() / 2].sort_values(key=abs, ascending=False)
    right, left = (listing(side.index[:2]) for side in (strong[strong > 0], strong[strong < 0]))
    if not left:
        return message("The products range from low to high {right}.", right=right)
    return message("The products range from high {left} to high {right}.", left=left, right=right)


def map_caption(pca: ProductMap) -> Text:
    """Say how to read a biplot, and how much of the products' differences it shows.

    Parameters
    ----------
    pca : ProductMap
        The result of `sk.profile.pca`.

    Returns
    -------
    str
        The caption.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> caption = sk.report.profile.map_caption(sk.profile.pca(study))
    """
    sentences = [
        message(
            "PCA biplot, with {explained} of the variation between the product means. Products "
            "in the direction of an arrow tend to score higher for that attribute.",
            explained=whole_percent(pca.explained.sum()),
        )
    ]
    if len(pca.loadings) > MOST_ARROWS:
        text = message("Only the {n} attributes that vary most have an arrow.", n=MOST_ARROWS)
        sentences.append(text)
    if pca.real is not None:
        level = percent(pca.level)
        sentences.append(message("Ellipses are {level} confidence regions.", level=level))
    if pca.left_out:
        left_out = listing(pca.left_out, most=MOST_NAMED)
        sentences.append(message("The biplot leaves out {attributes}.", attributes=left_out))
    return joined(sentences)


def _spider_finding(study: Profile, products: list[str], alpha: float) -> Text:
    """Where the products that are drawn differ most, by the tests that page one rests on."""
    if study.control:
        table = findings.from_control(study, alpha)
    else:
        table = findings.pairs(study, alpha)
        table = table[table.index.isin(findings.separating(study, alpha), level="attribute")]
        table = table[table.index.isin(products, level="other")]
    table = table[table.index.isin(products, level="product") & table["significant"]]
    if table.empty:
        return message("The sensory profiles of {products}.", products=listing(products))
    sizes = table["difference"].abs().groupby(level="attribute").max()
    names = listing((sizes * stretch(study)[sizes.index]).nlargest(3).index)
    return message("These sensory profiles differ most in {attributes}.", attributes=names)


def _on_differences(study: Profile, attributes: list[str], alpha: float) -> list[Text]:
    pair = findings.main_contrast(study, alpha)
    if len(attributes) > 3:
        said = [message("The products differ most in {names}.", names=listing(attributes[:3]))]
    else:
        said = [message("The products differ in {names}.", names=listing(attributes))]
    if pair is None:
        return [*said, message("No single pair of products differs significantly.")]
    product, other = (product_name(label) for label in pair)
    sizes = findings.largest(study, findings.between(study, *pair, alpha))
    contrast = phrases.comparison(product, other, sizes)
    if len(study.products) > 2:
        return [*said, message("The main contrast: {contrast}", contrast=contrast)]
    return (
        [contrast, tables.verdict_finding(study, alpha)]
        if len(study.attributes) > 1
        else [contrast]
    )


def _on_alike(study: Profile, sets: list[list[str]]) -> list[Text]:
    if not sets or len(sets[0]) == len(study.products):
        return []
    first, *others = (listing(members, most=MOST_ALIKE) for members in sets)
    sentences = [message("No significant difference was found between {products}.", products=first)]
    sentences += [
        message("None was found between {products} either.", products=names) for names in others
    ]
    return [joined(sentences)]
