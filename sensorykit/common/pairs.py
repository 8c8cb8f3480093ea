"""Which pairs of products a table compares."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import DataError, require_choice
from .arrays import Codes


def chosen_pairs(
    products: Sequence[str], pair: Sequence[str] | None
) -> tuple[Codes, Codes, pd.MultiIndex]:
    """The positions of each pair's first and second product, and the pairs as an index.

    >>> list(chosen_pairs("ABC", None)[2]), list(chosen_pairs("ABC", ("C", "A"))[2])
    ([('A', 'B'), ('A', 'C'), ('B', 'C')], [('C', 'A')])
    """
    first, second = np.triu_indices(len(products), 1)
    if pair is not None:
        names = [pair] if isinstance(pair, str) else [str(name) for name in pair]
        if len(names) != 2 or names[0] == names[1]:
            raise DataError(f"Give two different products to compare; got {pair!r}.")
        places = [products.index(require_choice(name, products, "product")) for name in names]
        first, second = np.array(places[:1]), np.array(places[1:])
    labels = np.array(list(products), dtype=object)
    index = pd.MultiIndex.from_arrays([labels[first], labels[second]], names=["product", "other"])
    return first, second, index
