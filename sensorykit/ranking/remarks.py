"""What a reader should be told about rankings and pairs."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..common.arrays import Codes
from ..description.spelling import as_keywords
from ..messages import Text, message
from ..study import Study
from ..study.notes import Note
from ..words import listing
from .comparisons import Comparisons

ONE_ASSESSOR = message(
    "There is only one assessor, so the order is that person’s own, and it was not tested."
)


def one_assessor(study: Study) -> Iterator[Note]:
    if len(study.assessors) == 1:
        yield Note(ONE_ASSESSOR, warning=True, for_client=True)


def incomplete_rankings(study: Study, attributes: Sequence[str]) -> Iterator[Note]:
    if attributes:
        text = message(
            "Some rankings leave out products, so they are analysed as pairs, on the d′ scale. A "
            "product with no rank is taken as not served, and not as ranked last."
        )
        last = as_keywords({"blank": len(study.products)})
        advice = f"If the products with no rank came last, give each an empty cell, and {last}."
        yield Note(_about(study, attributes, text), warning=True, advice=advice, for_client=True)


def on_comparisons(study: Study, comparisons: Mapping[str, Comparisons]) -> Iterator[Note]:
    """Products that nothing links, and products that always win or lose."""
    attributes: dict[Text, list[str]] = {}
    for attribute, compared in comparisons.items():
        if len(compared.groups) > 1:
            texts = [unlinked(study, compared)]
        else:
            texts = list(_clean_sweeps(study, compared))
        for text in texts:
            attributes.setdefault(text, []).append(attribute)
    for text, names in attributes.items():
        yield Note(_about(study, names, text), warning=True, for_client=True)


def unlinked(study: Study, comparisons: Comparisons) -> Text:
    one, *rest = comparisons.groups
    return message(
        "No comparison links {some} with {others}, so the products cannot be put on one scale. "
        "Analyse each group by itself.",
        some=_products(study, one),
        others=_products(study, np.concatenate(rest)),
    )


def _clean_sweeps(study: Study, comparisons: Comparisons) -> Iterator[Text]:
    if len(unbeaten := comparisons.products[comparisons.wins.sum(axis=0) == 0]):
        yield message(
            "Every comparison with {products} was won by that product. Its true d′ may be far "
            "higher than the estimate.",
            products=_products(study, unbeaten),
        )
    if len(beaten := comparisons.products[comparisons.wins.sum(axis=1) == 0]):
        yield message(
            "Every comparison with {products} was lost by that product. Its true d′ may be far "
            "lower than the estimate.",
            products=_products(study, beaten),
        )
    others = np.isin(comparisons.products, [*unbeaten, *beaten], invert=True)
    if not comparisons.chains[np.ix_(others, others)].all():
        yield message(
            "Some products never lost to some of the others. The true distances between them may "
            "be far greater than the estimates."
        )


def _products(study: Study, positions: Codes) -> Text:
    return listing([study.products[k] for k in positions], most=6)


def _about(study: Study, attributes: Sequence[str], text: Text) -> Text:
    """A sentence, after the attributes that it concerns unless it concerns them all."""
    if len(attributes) == len(study.attributes):
        return text
    return message("{label}: {text}", label=listing(attributes, most=6), text=text)
