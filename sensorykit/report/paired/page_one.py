"""Page one of a paired report: the answer, and what could change the decision."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ... import paired
from ...common.multiplicity import over_attributes
from ...messages import Text, message, plural
from ...paired.remarks import ONE_ASSESSOR
from ...study import TIE, Paired
from ...study.wishes import NO_RESULT, UNCLEAR
from ...words import whole_percent
from .. import parts, standards
from ..answer import Answer, short_list
from ..settings import Settings
from . import sentences
from .sentences import differs

FEW_ATTRIBUTES = 2  # so many have a sentence and a panel each on page one


def answer(study: Paired, settings: Settings) -> Answer:
    """Say which products meet the action standards, or else which differ from the control.

    Parameters
    ----------
    study : Paired
        The study of the report.
    settings : Settings
        Its significance level and action standards.

    Returns
    -------
    Answer
        The words of page one.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Thickness", products=["A", "G"])
    >>> sk.report.paired.answer(study, sk.report.Settings()).headline
    'A and G are stronger than the control on Thickness.'
    """
    verdicts = paired.verdicts(study, alpha=settings.alpha)
    if settings.wishes:
        evidence = paired.wish_evidence(study, settings.wishes, alpha=settings.alpha)
        core, best = standards.answer(evidence), standards.leaders(evidence)
        details = list(core.details)
        if len(best) == 1 or len(study.products) == 1:
            details.append(sentences.on_product(verdicts, (best or study.products)[0]))
        caveats = [*core.caveats, *_on_models(study.select(list(settings.wishes)))]
        headline = core.headline
    else:
        headline = finding(verdicts, settings.alpha)
        details = list(_details(study, verdicts, settings.alpha))
        caveats = [*_on_verdicts(verdicts, settings.alpha), *_on_models(study)]
    caveats = [*parts.public_warnings(study), *caveats]
    return Answer(headline, details, caveats, parts.assessor_warnings(study))


def sections(study: Paired, settings: Settings) -> set[str]:
    """Name the parts of the template that apply to a study.

    Parameters
    ----------
    study : Paired
        The study of the report.
    settings : Settings
        Its action standards.

    Returns
    -------
    set of str
        A cell with the tag ``if-NAME`` is kept where NAME is in the set.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> "standards" in sk.report.paired.sections(study, sk.report.Settings())
    False
    """
    several_products = len(study.products) > 1
    applies = {
        "standards": bool(settings.wishes),
        "no-standards": not settings.wishes,
        "products": several_products,
        "products-and-attributes": several_products and len(study.attributes) > 1,
        "attribute-figures": several_products and len(study.attributes) > FEW_ATTRIBUTES,
        "absences": study.servings.min() < study.servings.max(),
    }
    return {name for name, is_needed in applies.items() if is_needed}


def confirmed_products(verdicts: pd.DataFrame, alpha: float) -> list[str]:
    """List the products that differ from the control, after adjustment for the attributes.

    Parameters
    ----------
    verdicts : pandas.DataFrame
        The table of `sensorykit.paired.verdicts`.
    alpha : float
        The false discovery rate over a product's attributes.

    Returns
    -------
    list of str
        The products, in the study's order.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.paired(40, ["A", "B"], dprime=[2, 0])
    >>> sk.report.paired.confirmed_products(sk.paired.verdicts(study), 0.05)
    ['A']
    """
    is_confirmed = over_attributes(verdicts["p_value"]) <= alpha
    anywhere = pd.Series(is_confirmed, verdicts.index).groupby(level="product", sort=False).any()
    return list(anywhere.index[anywhere])


def finding(verdicts: pd.DataFrame, alpha: float) -> Text:
    """Which products differ from the control, as a headline."""
    attributes, products = (verdicts.index.unique(level) for level in ("attribute", "product"))
    confirmed, is_compared = confirmed_products(verdicts, alpha), verdicts["verdict"] != NO_RESULT
    if len(attributes) == 1:
        return sentences.on_attribute(verdicts, attributes[0])
    if not is_compared.any():
        return message("No product could be compared with the control.")
    if not confirmed and differs(verdicts).any():
        return message(
            "No difference from the control is significant after adjustment for the number of "
            "attributes."
        )
    if len(products) == 1:
        return sentences.on_product(verdicts, products[0])
    if len(confirmed) == len(products):
        return message("Every product differs from the control.")
    if confirmed:
        return plural(
            "{products} differs from the control.",
            "{products} differ from the control.",
            len(confirmed),
            products=short_list(confirmed),
        )
    if is_compared.all():
        return message("No product is shown to differ from the control.")
    return message(
        "Some comparisons could not be made, and the others show no significant difference."
    )


def has_ties(study: Paired) -> bool:
    """Whether any answer was "no difference"."""
    return bool((study.values == TIE).any())


def _details(study: Paired, verdicts: pd.DataFrame, alpha: float) -> Iterator[Text]:
    if len(study.attributes) == 1:
        yield from _on_choices(study, verdicts)
    elif len(study.products) > 1 and confirmed_products(verdicts, alpha):
        if len(study.attributes) <= FEW_ATTRIBUTES:
            yield from (sentences.on_attribute(verdicts, name) for name in study.attributes)
        else:
            yield from _on_range(verdicts)
            yield sentences.on_attribute(verdicts, verdicts["p_value"].idxmin()[0])
    if has_ties(study):
        proportion = (study.values == TIE).sum() / np.isfinite(study.values).sum()
        if proportion >= 0.005:
            yield message(
                "The answer was “no difference” in {percent} of the comparisons.",
                percent=whole_percent(proportion),
            )


def _on_range(verdicts: pd.DataFrame) -> Iterator[Text]:
    """How many differences the products have. Counts mean nothing where some were not compared."""
    counts = differs(verdicts).groupby(level="product", sort=False).sum()
    if counts.min() < counts.max() and (verdicts["verdict"] != NO_RESULT).all():
        yield message(
            "Of the {total} attributes, significant differences were found on {most} for "
            "{furthest}, and on {fewest} for {nearest}.",
            total=len(verdicts) // len(counts),
            most=counts.max(),
            furthest=short_list(counts.index[counts == counts.max()]),
            fewest=counts.min(),
            nearest=short_list(counts.index[counts == counts.min()]),
        )


def _on_choices(study: Paired, verdicts: pd.DataFrame) -> Iterator[Text]:
    """With one attribute: how often the product furthest from the control was chosen."""
    (attribute,) = study.attributes
    table = verdicts.loc[attribute]
    if differs(table).any():
        table = table[differs(table)]
    elif len(table) > 1 or table["dprime"].isna().all():
        return
    product = table["dprime"].abs().idxmax()
    chosen = paired.proportions(study).loc[product, attribute]
    yield message(
        "{product} was chosen in {chosen} of its comparisons, and the control in {control}.",
        product=parts.product_name(product),
        chosen=whole_percent(chosen),
        control=whole_percent(1 - chosen - paired.ties(study).loc[product, attribute]),
    )


def _on_verdicts(verdicts: pd.DataFrame, alpha: float) -> Iterator[Text]:
    if len(skipped := verdicts.index[verdicts["verdict"] == NO_RESULT]):
        yield message(
            "Some comparisons could not be made, for {products} on {attributes}. They are no "
            "evidence of similarity.",
            products=short_list(skipped.unique("product")),
            attributes=short_list(skipped.unique("attribute")),
        )
    confirmed = confirmed_products(verdicts, alpha)
    differing = verdicts.index[differs(verdicts)].unique("product")
    if confirmed and (doubtful := [name for name in differing if name not in confirmed]):
        yield message(
            "The differences for {products} could be chance: none is significant after adjustment "
            "for the number of attributes.",
            products=short_list(doubtful),
        )
    if (verdicts["verdict"] == UNCLEAR).any():
        yield standards.NOT_SIMILARITY


def _on_models(study: Paired) -> Iterator[Text]:
    fits = {name: paired.fit(study, name) for name in study.attributes}
    if divided := [name for name, fit in fits.items() if fit.model == "interaction"]:
        yield message(
            "On {attributes} the assessors disagree about the products. The results describe a "
            "typical assessor, and some people will perceive otherwise.",
            attributes=short_list(divided),
        )
    if len(study.assessors) == 1:
        yield ONE_ASSESSOR
