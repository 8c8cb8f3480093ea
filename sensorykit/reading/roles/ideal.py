"""The imagined product of a consumer test, which was never served."""

import numpy as np
import pandas as pd

from ...common.arrays import Mask
from ...description import Choice, Question, applicable
from ...description.options import NONE
from ...errors import require_choice
from ...messages import message
from .. import names
from ..answers import choices
from ..column import quote
from ..table import RawTable


def rows(table: RawTable) -> Mask:
    """The rows of the stated ideal product."""
    marked = np.zeros(len(table), dtype=bool)
    if (label := table.options.ideal) and label != NONE:
        for column in table.having("product"):
            marked |= column.holding(label)
    return marked


def prepare(table: RawTable) -> None:
    """Ask about a product that is called Ideal. Let a stated one lack a session and an order."""
    if not (products := table.having("product")):
        return
    labels = [text for column in products for text in column.texts]
    if not table.options.ideal:
        _require_none(table, labels)
    if table.options.ideal in (None, "", NONE):
        return
    marked = rows(table)
    if not marked.any():
        require_choice(str(table.options.ideal), labels, "product")
    design = table.having("product", "replicate", "session", "order")
    design += table.free("replicate", "session", "day", "serving order", "rank")
    for column in design:
        lacking = marked & ~column.answered
        if column in products and lacking.any():
            texts = [*column.texts, str(table.options.ideal)]
            table.put(column.with_texts(texts, np.where(lacking, -1, column.codes)))
        elif lacking.any() and column.answered.any():
            # The ideal keeps none of these, so they may be those of any other serving.
            codes = pd.Series(column.codes).where(column.answered)
            codes = codes.groupby(table.group("assessor")).transform("first").fillna(codes.min())
            table.put(column.with_codes(np.where(lacking, codes.to_numpy(np.intp), column.codes)))


def _require_none(table: RawTable, labels: list[str]) -> None:
    called = [text for text in labels if names.is_ideal(text) and text not in table.gone["product"]]
    if not called or not {"profile", "cata"} & set(applicable.possible_kinds(table.options)):
        return
    if not any(map(choices.says_paired, table.free(None, "scores"))):
        raise Question(
            f"One product is called {quote(called[0])}. An imagined product must be kept out of "
            "the tests, where it would make the real ones seem to differ.",
            *(Choice(f"{quote(text)} was imagined", {"ideal": text}) for text in called[:3]),
            Choice("every product was served", {"ideal": NONE}),
        )


def among(table: RawTable, products: pd.Series) -> Mask:
    """Which of these labels are the ideal's, with a note if any is."""
    labels = np.unique(table.labels("product").at(np.flatnonzero(rows(table))))
    imagined = products.isin(labels).to_numpy()
    if imagined.any():
        text = message("The ideal product was imagined, so it is in no test and no average.")
        table.note(text, for_client=True)
    return imagined
