"""What rankings and pairs show, in words."""

from collections.abc import Callable
from typing import NamedTuple

from ...errors import DataError
from ...messages import Text, joined, message, plural
from ...ranking.scales import MEAN_RANK
from ...ranking.studies import CHOICE, RANK, Comparative
from ...words import either, listing, number, p_phrase, percent, whole_percent
from .. import parts
from ..answer import Answer
from ..settings import Settings
from .results import Results, results_of

MOST_NAMED = 8  # products in a sentence


class _Wording(NamedTuple):
    """The sentences for a product that beats all others, the only other, or only some others."""

    all_others: Callable[..., Text]
    the_other: Callable[..., Text]
    some_others: Callable[..., Text]
    no_difference: Callable[..., Text]


_PREFERENCE = _Wording(
    lambda **v: message("{product} is preferred to all the other products.", **v),
    lambda **v: message("{product} is preferred to {others}.", **v),
    lambda **v: message(
        "{product} is the most preferred, but is not significantly ahead of {others}.", **v
    ),
    lambda **v: message("No product was shown to be preferred.", **v),
)
_NAMED = _Wording(
    lambda **v: message("{product} is judged highest for {attribute}.", **v),
    lambda **v: message("{product} is judged higher than {others} for {attribute}.", **v),
    lambda **v: message(
        "{product} is judged highest for {attribute}, but is not significantly ahead of {others}.",
        **v,
    ),
    lambda **v: message("The products were not shown to differ for {attribute}.", **v),
)
_UNNAMED = {
    RANK: _Wording(
        lambda **v: message("{product} is ranked above all the other products ({end}).", **v),
        lambda **v: message("{product} is ranked above {others} ({end}).", **v),
        lambda **v: message(
            "{product} is ranked highest ({end}), but is not significantly ahead of {others}.", **v
        ),
        lambda **v: message("The products were not shown to differ.", **v),
    ),
    CHOICE: _Wording(
        lambda **v: message("{product} is chosen over all the other products.", **v),
        lambda **v: message("{product} is chosen over {others}.", **v),
        lambda **v: message(
            "{product} is the leading choice, but is not significantly ahead of {others}.", **v
        ),
        lambda **v: message("The products were not shown to differ.", **v),
    ),
}


def sections(study: Comparative, settings: Settings) -> set[str]:
    """Name the optional parts of the template that apply to a study.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.
    settings : Settings
        The settings of the report. Action standards are refused, since there is no control.

    Returns
    -------
    set of str
        "attributes" if there are several; "wins" if there are more than two products; "ranks" or
        "pairs", for each method that is used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(20, ["Oat", "Rye"], attributes=["Sweet"], dprime=[0, 3])
    >>> sk.report.ranking.sections(study, sk.report.Settings())
    {'ranks'}
    """
    if settings.wishes:
        raise DataError("Rankings and pairs have no control, so leave out the action standards.")
    is_complete = [study.complete_ranks(name) is not None for name in study.attributes]
    applies = {
        "attributes": len(study.attributes) > 1,
        "wins": len(study.products) > 2
        and any(study.comparisons(a).panel for a in study.attributes),
        "ranks": any(is_complete),
        "pairs": not all(is_complete),
    }
    return {name for name, applicable in applies.items() if applicable}


def answer(study: Comparative, settings: Settings) -> Answer:
    """Word page one: the leading product, or else the attributes on which the products differ.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.
    settings : Settings
        Its alpha, seed and permutations are used.

    Returns
    -------
    Answer
        The headline is about preference, where that was asked.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.pairs(60, ["Old", "New"], attributes=["Preference"], dprime=[0, 1])
    >>> sk.report.ranking.answer(study, sk.report.Settings()).headline
    'New is preferred to Old.'
    """
    results = results_of(study, settings)
    others = [
        name for name in results.by_interest if name != results.main and results.differs(name)
    ]
    details = [finding(study, settings, name) for name in others[:3]]
    headline: str
    if results.main is None:
        headline = _count_of_attributes(results)
    else:
        headline = finding(study, settings, results.main)
        details = [*_evidence(results, results.main), *details[:1]]
    caveats = [note for note in parts.public_warnings(study) if note != headline]
    significant = results.verdicts.index[results.verdicts["significant"]]
    if doubtful := [
        name for name in significant if name != results.main and not results.differs(name)
    ]:
        details.append(_not_after_adjustment(doubtful))
    tested = results.verdicts.index[results.verdicts["p_value"].notna()]
    if len(tested) and not any(map(results.differs, [results.main] if results.main else tested)):
        caveats.append(
            message(
                "The products may still differ. A larger panel could detect smaller differences."
            )
        )
    elif len(tested):
        caveats.append(
            message(
                "The products were only compared with each other. The order does not show how "
                "strong or how well liked a product is."
            )
        )
    return Answer(headline, details, caveats, parts.assessor_warnings(study))


def finding(study: Comparative, settings: Settings, attribute: str) -> str:
    """Say which product leads on one attribute, and whether its lead is significant.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.
    settings : Settings
        Its alpha, seed and permutations are used.
    attribute : str
        The attribute.

    Returns
    -------
    str
        One sentence. Where no test was made, it says why.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.ranking(20, ["Oat", "Rye"], attributes=["Sweet"], dprime=[0, 3])
    >>> sk.report.ranking.finding(study, sk.report.Settings(), "Sweet")
    'Rye is judged higher than Oat for Sweet.'
    """
    results = results_of(study, settings)
    verdict = results.verdicts.loc[attribute]
    if note := verdict["note"]:
        return parts.labelled(attribute, note) if len(study.attributes) > 1 else note
    wording = _PREFERENCE if study.is_preference(attribute) else _UNNAMED.get(attribute, _NAMED)
    if not verdict["significant"]:
        return wording.no_difference(attribute=attribute)
    if not results.differs(attribute):
        return _not_after_adjustment([attribute])
    leader, *rest = results.order(attribute).index
    if rivals := results.rivals(attribute, leader):
        sentence = wording.some_others
    else:
        sentence = wording.all_others if len(rest) > 1 else wording.the_other
    others = either(rivals or rest) if len(rivals) <= 4 else listing(rivals, most=3)
    product, end = parts.product_name(leader), study.direction(attribute)
    return sentence(product=product, others=others, attribute=attribute, end=end)


def question(study: Comparative) -> Text:
    """Word the question that opens a deck.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.

    Returns
    -------
    str
        One sentence.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.ranking.question(sk.simulate.pairs(attributes=["Preference"]))
    'Which product is preferred?'
    """
    if any(map(study.is_preference, study.attributes)):
        return message("Which product is preferred?")
    return message("What is the order of the products?")


def methods(study: Comparative, settings: Settings) -> Text:
    """State the settings behind the tests, for the end of the methods.

    Parameters
    ----------
    study : Ranking or Pairs
        The study of the report.
    settings : Settings
        The settings of the report.

    Returns
    -------
    str
        One paragraph.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.ranking.methods(sk.simulate.pairs(), sk.report.Settings())[:29]
    'The significance level is 5%.'
    """
    text = message(
        "The significance level is {alpha}. A p-value is from {n} permutations with seed {seed}, "
        "or from the exact binomial test where two products were compared once by each assessor.",
        alpha=percent(settings.alpha),
        n=settings.permutations,
        seed=str(settings.seed),
    )
    adjustment = message(
        "The findings are adjusted for the number of attributes, by the method of Benjamini and "
        "Hochberg. The letters are not."
    )
    return joined([text, adjustment if len(study.attributes) > 1 else "", parts.software()])


def _not_after_adjustment(attributes: list[str]) -> Text:
    return message(
        "The differences for {attributes} are not significant after adjustment for the number of "
        "attributes.",
        attributes=listing(attributes, most=4),
    )


def _count_of_attributes(results: Results) -> Text:
    tested = int(results.verdicts["p_value"].count())
    n = sum(map(results.differs, results.verdicts.index))
    if not tested:
        return message("No test could be made of whether the products differ.")
    if not n and tested == len(results.verdicts):
        return message("The products were not shown to differ.")
    if not n:
        return message("The products were not shown to differ on any attribute that was tested.")
    return plural(
        "The products differ on {n} of the {total} attributes tested.",
        "The products differ on {n} of the {total} attributes tested.",
        n,
        total=tested,
    )


def _evidence(results: Results, attribute: str) -> list[str]:
    """The order with its numbers, and the overall test."""
    study, order = results.study, results.order(attribute)
    if order.empty:
        return []
    if len(study.products) == 2:
        wins, ties, losses = results.wins.loc[attribute].iloc[0][["wins", "ties", "losses"]]
        counts = dict(zip(study.products, map(int, (wins, losses)), strict=True))
        first, second = order.index
        figures = message(
            "Of {total} comparisons, {first} won {wins} and {second} won {losses}.",
            total=int(wins + ties + losses),
            first=parts.product_name(first),
            wins=counts[first],
            second=parts.product_name(second),
            losses=counts[second],
        )
    elif order["measure"].iloc[0] == MEAN_RANK:
        figures = message(
            "The order from the top is {order}, with mean ranks from {top} to {bottom} ({end}).",
            order=listing(order.index, most=MOST_NAMED),
            top=number(order["value"].iloc[0], 1),
            bottom=number(order["value"].iloc[-1], 1),
            end=study.direction(attribute),
        )
    else:
        compared = study.comparisons(attribute)
        leader = list(compared.products).index(study.products.index(order.index[0]))
        figures = message(
            "The order from the top is {order}. {product} won {won} of its comparisons.",
            order=listing(order.index, most=MOST_NAMED),
            product=parts.product_name(order.index[0]),
            won=whole_percent(compared.wins[leader].sum() / compared.trials[leader].sum()),
        )
    verdict = results.verdicts.loc[attribute]
    if verdict["note"]:
        return [figures]
    test = message("The overall test gives {p}.", p=p_phrase(verdict["p_value"]))
    # An order that may be chance is not spelt out.
    return [joined([figures, test]) if verdict["significant"] or len(order) == 2 else test]
