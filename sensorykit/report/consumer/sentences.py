"""What to change in each product, in words."""

from collections.abc import Sequence

import pandas as pd

from ... import consumer
from ...consumer.advice import LEAST_PROPORTION
from ...messages import Text, joined, message, plural
from ...study import Profile, once
from ...words import listing, percent, whole_percent
from .. import parts
from ..answer import Answer
from ..settings import Settings

MOST_NAMED = 3  # attributes to increase, and to reduce, in a sentence


def sections(study: Profile, settings: Settings) -> set[str]:
    """Name the parts that apply to a consumer test.

    Parameters
    ----------
    study : Profile
        The study of the report.
    settings : Settings
        The settings of the report.

    Returns
    -------
    set of str
        Any of "changes", "jar", "penalties", "lifts" and "ideal".

    Examples
    --------
    >>> import sensorykit as sk
    >>> sorted(sk.report.consumer.sections(sk.simulate.consumer(), sk.report.Settings()))
    ['changes', 'jar', 'penalties']
    """
    applies = {
        "jar": study.jar,
        "penalties": study.jar and study.liking,
        "lifts": study.ticks and study.liking and len(study.products) > 1,
        "ideal": study.ticks and study.ideal,
    }
    names = {name for name, applicable in applies.items() if applicable}
    return names | {"changes"} if names else names


def answer(study: Profile, settings: Settings, products: Sequence[str] | None = None) -> Answer:
    """Say which products the consumers' answers suggest changing, and how.

    Parameters
    ----------
    study : Profile
        A study for which `sections` has "changes".
    settings : Settings
        Its alpha is used.
    products : list of str, optional
        The products in order of interest. The first two with advice get a sentence.

    Returns
    -------
    Answer
        Its caveats say that the advice rests on associations.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(80, 2, liking=None, attributes=1, offset=1)
    >>> sk.report.consumer.answer(study, sk.report.Settings()).headline
    'The answers suggest changes to every product.'
    """
    advised = set(changes(study, settings.alpha)["product"])
    to_change = [product for product in products or study.products if product in advised]
    if not advised:
        return Answer(changes_finding(study, settings))
    caveat = message(
        "The consumers’ answers suggest these changes, but do not prove that they would work. "
        "Test the changed product."
    )
    headline = changes_finding(study, settings)
    details = [advice(study, settings, product) for product in to_change[:2]]
    return Answer(headline, [text for text in details if text != headline], [caveat])


def advice(study: Profile, settings: Settings, product: str) -> Text:
    """Say what to change in one product.

    Parameters
    ----------
    study : Profile
        A study for which `sections` has "changes".
    settings : Settings
        Its alpha is used.
    product : str
        The product.

    Returns
    -------
    str
        One sentence; or two, where consumers are divided on an attribute.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(150, ["Oat", "Rye"], attributes=["Sugar"], offset=1.2)
    >>> sk.report.consumer.advice(study, sk.report.Settings(), "Oat")
    'For Oat, the answers suggest reducing Sugar.'
    """
    rows = changes(study, settings.alpha).query("product == @product")
    divided = rows["attribute"].duplicated(keep=False)
    more, less = (
        listing(rows["attribute"][~divided & (rows["change"] == change)], most=MOST_NAMED)
        for change in ("more", "less")
    )
    name, sentences = parts.product_name(product), []
    if more and less:
        text = message(
            "For {product}, the answers suggest increasing {more}, and reducing {less}.",
            product=name,
            more=more,
            less=less,
        )
        sentences.append(text)
    elif more:
        text = message(
            "For {product}, the answers suggest increasing {more}.", product=name, more=more
        )
        sentences.append(text)
    elif less:
        text = message(
            "For {product}, the answers suggest reducing {less}.", product=name, less=less
        )
        sentences.append(text)
    if divided.any():
        text = message(
            "For {product}, both too little and too much {attributes} go with lower liking.",
            product=name,
            attributes=listing(rows["attribute"][divided].unique(), most=MOST_NAMED),
        )
        sentences.append(text)
    if not sentences:
        return message("For {product}, the answers point to no particular change.", product=name)
    return joined(sentences)


def methods(study: Profile, settings: Settings) -> list[Text]:
    """Describe the analyses behind the suggested changes.

    Parameters
    ----------
    study : Profile
        The study of the report.
    settings : Settings
        The settings of the report.

    Returns
    -------
    list of str
        A paragraph for each analysis that applies.

    Examples
    --------
    >>> import sensorykit as sk
    >>> len(sk.report.consumer.methods(sk.simulate.consumer(), sk.report.Settings()))
    1
    """
    applies, least = sections(study, settings), percent(LEAST_PROPORTION)
    paragraphs = []
    if "penalties" in applies:
        text = message(
            "Just-about-right (JAR) answers are grouped as too little, just about right or too "
            "much. The mean drop is the liking of those who said just about right, minus that of "
            "one side. It is tested by Welch’s t test where both groups have at least five "
            "consumers, with Holm’s adjustment within each product. A change is suggested where "
            "the drop is significant and at least {least} of the consumers are on that side.",
            least=least,
        )
        paragraphs.append(text)
    elif "jar" in applies:
        text = message(
            "Just-about-right (JAR) answers are grouped as too little, just about right or too "
            "much. A change is suggested where at least {least} of the consumers are on one side, "
            "and significantly more than on the other, with Holm’s adjustment within each product.",
            least=least,
        )
        paragraphs.append(text)
    if "lifts" in applies:
        text = message(
            "A term’s lift is the slope of liking on its citation within consumers. Its standard "
            "error is from leaving out one consumer at a time, and Holm’s adjustment is made over "
            "the terms. A change is suggested only in the direction of a significant lift."
        )
        paragraphs.append(text)
    if applies & {"lifts", "ideal"}:
        text = message(
            "Each product’s citation frequencies are compared with those of the ideal product, or "
            "of the other products if no ideal was described, by paired t tests with Holm’s "
            "adjustment. A change is suggested where they differ significantly, and by at least "
            "{least} of the consumers.",
            least=least,
        )
        paragraphs.append(text)
    return paragraphs


@once
def changes(study: Profile, alpha: float) -> pd.DataFrame:
    return consumer.changes(study, alpha=alpha)


def changes_finding(study: Profile, settings: Settings) -> Text:
    if len(study.products) == 1:
        return advice(study, settings, study.products[0])
    n, total = changes(study, settings.alpha)["product"].nunique(), len(study.products)
    if not n:
        return message("The answers point to no particular change in any product.")
    if n == total:
        return message("The answers suggest changes to every product.")
    return plural(
        "The answers suggest changes to {n} of the {total} products.",
        "The answers suggest changes to {n} of the {total} products.",
        n,
        total=total,
    )


def jar_finding(study: Profile, settings: Settings, attributes: Sequence[str]) -> Text:
    """The attribute with the most suggested changes, or else the one least often just right."""
    averages = consumer.jar(study).groupby(level="attribute").mean().loc[list(attributes)]
    averages["changes"] = changes(study, settings.alpha)["attribute"].value_counts()
    worst = averages.sort_values(["changes", "just_right"], ascending=[False, True]).index[0]
    return message(
        "On average, {little} of the consumers find too little {attribute}, and {much} too much.",
        attribute=worst,
        little=whole_percent(averages.loc[worst, "too_little"]),
        much=whole_percent(averages.loc[worst, "too_much"]),
    )


def lifts_finding(lifts: pd.DataFrame, alpha: float) -> Text:
    """The terms with the largest significant lifts, upwards and downwards."""
    lift = lifts["lift"][lifts["p_adjusted"] <= alpha].sort_values()
    higher, lower = listing(lift.index[lift > 0][::-1][:2]), listing(lift.index[lift < 0][:2])
    if higher and lower:
        return message(
            "Higher liking goes with {higher}, and lower liking with {lower}.",
            higher=higher,
            lower=lower,
        )
    if higher:
        return message("Higher liking goes with {higher}.", higher=higher)
    if lower:
        return message("Lower liking goes with {lower}.", lower=lower)
    return message("No term was shown to go with higher or lower liking.")
