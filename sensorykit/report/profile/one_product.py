"""A consumer test of one product, in which there is nothing to compare."""

import pandas as pd

from ... import show
from ...messages import Text, message
from ...study import Profile
from ...words import MISSING, listing, number, whole_percent
from .. import consumer, parts
from ..answer import Answer
from ..settings import Settings
from . import phrases


def sections(study: Profile, settings: Settings) -> set[str]:
    """The parts of the report that need no second product."""
    applies = {
        "lead-consumers": True,
        "one-product": study.scored or study.ticks,
        "liking": study.liking,
    }
    return {name for name, holds in applies.items() if holds} | consumer.sections(study, settings)


def answer(study: Profile, settings: Settings) -> Answer:
    """How well the product is liked, what to change, and how it is described."""
    (product,), means = study.products, _summary(study)["mean"].dropna()
    name, said, caveats = parts.product_name(product), [], [*parts.public_warnings(study)]
    if study.liking in means:
        mean = number(means[study.liking], 1)
        said.append(message("The mean liking of {product} is {mean}.", product=name, mean=mean))
    if "changes" in sections(study, settings):
        said.append(consumer.advice(study, settings, product))
        caveats += consumer.answer(study, settings).caveats
    cited = means[means.index.isin(study.ticks) & (means > 0)].sort_values(ascending=False)
    if len(cited):
        terms = listing(cited.nlargest(phrases.MOST_NAMED, keep="all").index)
        said.append(message("The terms that are cited most often are {terms}.", terms=terms))
    said.append(message("Only one product was assessed, so no products are compared."))
    return Answer(said[0], said[1:], caveats, parts.assessor_warnings(study))


def show_one_product(study: Profile) -> None:
    """Show the mean scores and citation frequencies of a study's only product.

    Parameters
    ----------
    study : Profile
        A consumer test of one product. Its just-about-right attributes are left out.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.consumer(40, ["Oat", "Rye"]).select(products="Oat")
    >>> sk.report.profile.show_one_product(study)  # doctest: +ELLIPSIS
    The consumers’ answers, averaged...
    """
    table = _summary(study)
    rows: dict[str, list[Text | str]] = {}
    for name, (n, mean, sd) in zip(table.index, table.to_numpy(), strict=True):
        cells = (
            [whole_percent(mean), MISSING]
            if name in study.ticks
            else [number(mean, 1), number(sd, 1)]
        )
        rows[name] = [number(n, 0), *cells]
    headings = [message("Consumers"), message("Mean"), message("Standard deviation")]
    note = message("A percentage is of the consumers who cited the term.") if study.ticks else ""
    show.table(
        table,
        message("The consumers’ answers, averaged."),
        shown=phrases.frame(rows, message("Attribute"), headings),
        sheet=message("Means"),
        note=note,
    )


def _summary(study: Profile) -> pd.DataFrame:
    """Each score and CATA term over the consumers, who count once however often they answered."""
    by_consumer = pd.DataFrame(study.values, columns=study.attributes).groupby(study.keys[:, 0])
    table = by_consumer.mean()[[*study.scored, *study.ticks]]
    summary = {"n": table.count(), "mean": table.mean(), "sd": table.std()}
    return pd.DataFrame(summary).rename_axis("attribute")
