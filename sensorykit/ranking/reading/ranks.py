"""Rankings, in any layout that scores can have."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ...messages import Who, message, plural
from ...reading import assemble, names
from ...reading.answers.ranks import require_meaning_of_unranked
from ...reading.table import RawTable
from ...reading.tolerance import EVIDENCE
from ...study import checks
from ...study.notes import Note
from ...words import brief
from ..studies import RANK, Ranking
from . import naming


def ranks(table: RawTable) -> Ranking:
    """The rankings in a table."""
    read = assemble.servings(table)
    attributes = read.attributes
    if len(attributes) == 1 and names.meaning(attributes[0]) in ("rank", "scores", "serving order"):
        attributes = [RANK]
    attributes, liking = naming.attributes_and_liking(table, attributes)
    fields = assemble.fields(table, "ranking")
    rank_one = table.options.rank_one
    study = Ranking.from_rows(
        read.keys, read.values, attributes, rank_one=rank_one, liking=liking, **fields
    )
    notes = (*study.reading_notes, *_ranks_used_twice(study))
    study = _with_last_ranks(table, study)
    last = len(study.products)
    rule = (
        f"With {last} products, a rank is from 1 to {last}. Correct it, or state its code in the "
        "option missing. To leave out a product, read them all and then exclude it."
    )
    checks.refuse(study, (study.values < 1) | (study.values > last), rule)
    return replace(study, reading_notes=notes)


def _with_last_ranks(table: RawTable, study: Ranking) -> Ranking:
    """The option `blank` is the rank of the empty cells in any ranking that was made."""
    blank = table.options.blank
    if blank is None:
        _require_blocks(table, study)
        return study
    checks.refuse(study, study.values > blank, f"An empty rank, {blank:g}, must be the last.")
    was_made = pd.DataFrame(study.values).groupby(study.blocks).transform("count").to_numpy() > 0
    return replace(study, values=np.where(was_made & np.isnan(study.values), blank, study.values))


def _require_blocks(table: RawTable, study: Ranking) -> None:
    """A plan in blocks serves its products about equally often, and a top three does not."""
    n_products = len(study.products)
    for given in np.isfinite(study.values).T:
        sizes = np.bincount(study.blocks[given])
        if given.all() or not given.any() or sizes.max() == n_products:
            continue
        counts = np.bincount(study.keys[given, 1], minlength=n_products)
        # Each ranking draws its products without replacement, so the counts vary less.
        variance = counts.mean() * (n_products - sizes.max()) / (n_products - 1)
        chance = chdtrc(n_products - 1, ((counts - counts.mean()) ** 2).sum() / variance)
        if chance < np.exp(-EVIDENCE):
            require_meaning_of_unranked(table, int(sizes.max()), n_products)


def _ranks_used_twice(study: Ranking) -> Iterator[Note]:
    """A tie that is written as the mean of its places is meant. Any other may be a slip."""
    by_ranking = pd.DataFrame(study.values).groupby(study.blocks)
    is_tied = (by_ranking.rank(method="max") > by_ranking.rank(method="min")).to_numpy()
    rows, columns = np.nonzero(is_tied & (study.values != study.ranks))
    if not len(rows):
        return
    text = plural(
        "In {n} ranking, a rank is used more than once. It was analysed as a tie.",
        "In {n} rankings, a rank is used more than once. They were analysed as ties.",
        len({*zip(study.blocks[rows], columns, strict=True)}),
    )
    yield Note(text, warning=True, for_client=True)
    text = message(
        "Check the repeated ranks against the ballots. The first is assessor {who}’s rank {rank} "
        "for {attribute}.",
        who=Who(study.assessors[study.keys[rows[0], 0]]),
        rank=brief(study.values[rows[0], columns[0]]),
        attribute=study.attributes[columns[0]],
    )
    yield Note(text, warning=True)
