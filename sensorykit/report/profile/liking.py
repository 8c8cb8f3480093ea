"""Which product is liked best, and then what would improve it."""

from ... import profile
from ...messages import Text, message
from ...plots.units import printed
from ...study import Profile
from ...words import listing
from .. import consumer
from ..answer import Answer
from ..parts import product_name
from ..settings import Settings
from . import factors, findings, phrases
from .phrases import MOST_NAMED


def answer(study: Profile, settings: Settings) -> Answer:
    """The winner, by its level of a factor where factors do not interact; and what to change."""
    liking, alpha = str(study.liking), settings.alpha
    part = study.select(liking)
    caveats: list[str] = []
    winner = findings.winner(part, liking, alpha)
    if by_level := findings.best_level(part, liking, alpha):
        said = _on_levels(part, *by_level, alpha)
    elif findings.separating(part, alpha) or winner.not_compared:
        said = _on_products(part, winner)
    else:
        said = [message("No significant difference in liking was found."), liking_finding(part)]
        caveats += phrases.still_possible(part, findings.pairs(part, alpha))
    if study.control and study.control != winner.best:
        said += _against_control(part, winner.best, alpha)
    if "changes" in consumer.sections(study, settings):
        said.append(consumer.advice(study, settings, winner.best))
        caveats += consumer.answer(study, settings).caveats
    return Answer(said[0], said[1:], caveats)


def best_liked(study: Profile) -> list[str]:
    """Put the products in order of liking.

    Parameters
    ----------
    study : Profile
        A consumer test.

    Returns
    -------
    list of str
        From the highest mean liking to the lowest. With no liking score, in the study's order.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(20, ["A", "B"], 1, attributes=["Liking"], effects=[0, 3])
    >>> sk.report.profile.best_liked(sk.read(study.to_frame(), liking="Liking"))
    ['B', 'A']
    """
    if not study.liking or len(study.products) == 1:
        return list(study.products)
    means = profile.mean_table(study)[study.liking]
    return list(means.sort_values(ascending=False, kind="stable").index)


def liking_finding(study: Profile) -> Text:
    """Give the range of the products' mean liking, as the headline of their plot's slide.

    Parameters
    ----------
    study : Profile
        A consumer test with a liking score.

    Returns
    -------
    str
        One sentence.

    Examples
    --------
    >>> import sensorykit as sk
    >>> headline = sk.report.profile.liking_finding(sk.simulate.consumer(20, 2))
    """
    liking = str(study.liking)
    means = profile.mean_table(study)[liking].dropna()
    return message(
        "Mean liking ranges from {low} for {worst} to {high} for {best}.",
        low=printed(study, liking, means.min(), more=1),
        worst=product_name(means.idxmin()),
        high=printed(study, liking, means.max(), more=1),
        best=product_name(means.idxmax()),
    )


def _on_products(study: Profile, winner: findings.Winner) -> list[Text]:
    best = product_name(winner.best)
    if winner.not_compared:
        headline = message(
            "{product} has the highest mean liking, but could not be compared with {others}.",
            product=best,
            others=phrases.names(study, winner.not_compared),
        )
        return [headline, liking_finding(study)]
    return [*_ahead(best, phrases.names(study, winner.rivals)), liking_finding(study)]


def _on_levels(study: Profile, factor: str, winner: findings.Winner, alpha: float) -> list[Text]:
    rivals = listing((phrases.level_name(factor, k) for k in winner.rivals), most=MOST_NAMED)
    others = [factors.factor_finding(study, f, alpha) for f in study.factors if f != factor]
    return [*_ahead(phrases.level_name(factor, winner.best), rivals), *others]


def _against_control(study: Profile, best: str, alpha: float) -> list[Text]:
    rows = findings.from_control(study, alpha).xs(best, level="product")
    if rows["p_value"].isna().all():
        return []
    control = product_name(str(study.control))
    return [phrases.comparison(product_name(best), control, findings.largest(study, rows))]


def _ahead(best: str, rivals: str) -> list[Text]:
    if not rivals:
        return [message("{product} is liked best.", product=best)]
    text = message(
        "{product} has the highest mean liking, but is not significantly ahead of {others}.",
        product=best,
        others=rivals,
    )
    return [text]
