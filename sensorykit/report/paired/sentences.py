"""What a table of `paired.verdicts` says about one attribute, or about one product."""

import pandas as pd

from ...messages import Text, joined, message, plural
from ...reading.names import is_liking
from ...study.wishes import NO_RESULT, STRONGER, WEAKER
from ..answer import short_list
from ..parts import product_name


def differs(verdicts: pd.DataFrame) -> pd.Series:
    """Which rows are significantly stronger or weaker than the control."""
    return verdicts["verdict"].isin([STRONGER, WEAKER])


def on_attribute(verdicts: pd.DataFrame, attribute: str) -> Text:
    """Which products are stronger than the control, and which weaker."""
    table = verdicts.loc[attribute]
    stronger, weaker = _sides(table)
    if (stronger or weaker) and is_liking(attribute):
        return _preferences(stronger, weaker)
    if stronger or weaker:
        return _intensities(stronger, weaker, attribute)
    if (table["verdict"] == NO_RESULT).all():
        return message("No comparison could be made on {attribute}.", attribute=attribute)
    if (table["verdict"] == NO_RESULT).any():
        return message(
            "Of the products that could be compared, none is shown to differ from the control on "
            "{attribute}.",
            attribute=attribute,
        )
    return message(
        "No product is shown to differ from the control on {attribute}.", attribute=attribute
    )


def on_product(verdicts: pd.DataFrame, product: str) -> Text:
    """On which attributes a product is stronger than the control, and on which weaker."""
    table, name = verdicts.xs(product, level="product"), product_name(product)
    liking = table.index.map(is_liking).to_numpy(dtype=bool)
    stronger, weaker = (short_list(side) for side in _sides(table[~liking]))
    preferred, rejected = ([product] if side else [] for side in _sides(table[liking]))
    sentences = [_preferences(preferred, rejected)]
    if stronger and weaker:
        sentences.append(
            message(
                "{product} is stronger than the control on {stronger}, and weaker on {weaker}.",
                product=name,
                stronger=stronger,
                weaker=weaker,
            )
        )
    elif stronger or weaker:
        sides = ([product], []) if stronger else ([], [product])
        sentences.append(_intensities(*sides, stronger or weaker))
    if any(sentences):
        return joined(sentences)
    if (table["verdict"] == NO_RESULT).all():
        return message("{product} could not be compared with the control.", product=name)
    if (table["verdict"] == NO_RESULT).any():
        return message(
            "Where it could be compared, {product} is not shown to differ from the control.",
            product=product,
        )
    return message("{product} is not shown to differ from the control.", product=name)


def _sides(table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The labels that are stronger and those that are weaker, the largest difference first."""
    verdicts = table.sort_values("dprime", key=abs, ascending=False, kind="stable")["verdict"]
    return list(verdicts.index[verdicts == STRONGER]), list(verdicts.index[verdicts == WEAKER])


def _named(products: list[str]) -> str:
    return product_name(products[0]) if len(products) == 1 else short_list(products)


def _intensities(stronger: list[str], weaker: list[str], attribute: str) -> Text:
    if not stronger:
        return plural(
            "{products} is weaker than the control on {attribute}.",
            "{products} are weaker than the control on {attribute}.",
            len(weaker),
            products=_named(weaker),
            attribute=attribute,
        )
    first = plural(
        "{products} is stronger than the control on {attribute}.",
        "{products} are stronger than the control on {attribute}.",
        len(stronger),
        products=_named(stronger),
        attribute=attribute,
    )
    if not weaker:
        return first
    products = _named(weaker)
    second = plural(
        "{products} is weaker.", "{products} are weaker.", len(weaker), products=products
    )
    return joined([first, second])


def _preferences(preferred: list[str], rejected: list[str]) -> Text:
    sentences = []
    if preferred:
        sentences.append(
            plural(
                "{products} is preferred to the control.",
                "{products} are preferred to the control.",
                len(preferred),
                products=_named(preferred),
            )
        )
    if rejected:
        products = short_list(rejected)
        sentences.append(message("The control is preferred to {products}.", products=products))
    return joined(sentences)
