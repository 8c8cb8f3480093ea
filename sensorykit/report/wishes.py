"""Which products come closest to the wishes, in words."""

from collections.abc import Mapping

import pandas as pd

from ..study.wishes import DIFFERENT, MET, MISSED, STRONGER, UNDECIDED, WEAKER
from ..words import listing, verb


def candidates(wishes: pd.DataFrame, verdicts: pd.Series | None = None) -> tuple[str, str]:
    """A lead-in and the rest, from products × wishes of outcomes.

    Every wish that is still open is named, with any difference that `verdicts` (indexed by
    attribute and product) has already shown there.
    """
    met, missed = (wishes == MET).sum(axis=1), (wishes == MISSED).sum(axis=1)
    n_products, n_wishes = wishes.shape
    if missed.all() and n_products == 1:
        which = "a" if n_wishes > 1 else "the"
        lost = listing(wishes.columns[wishes.iloc[0] == MISSED])
        return f"{wishes.index[0]} misses {which} wish", f"({lost})."
    if missed.all():
        return "No product meets the wishes.", "Each one misses at least one."
    score = met[missed == 0].max()
    best = list(met.index[(missed == 0) & (met == score)])
    names = listing(best, most=5)
    if score == n_wishes:
        which = "every" if n_wishes > 1 else "the"
        return f"{names} {verb('meet', len(best))} {which} wish.", ""
    still_open = _open_wishes(wishes.loc[best], {} if verdicts is None else verdicts.to_dict())
    if n_products == 1:
        lead = f"{names} meets {score} of the {n_wishes} wishes." if score else "Undecided."
        return lead, still_open
    if not score:
        return "No product is shown to meet the wishes.", f"Not ruled out: {names}. {still_open}"
    standing = "is the best candidate" if len(best) == 1 else "are the best candidates"
    return f"{names} {standing},", f"meeting {score} of the {n_wishes} wishes. {still_open}"


def candidates_finding(wishes: pd.DataFrame) -> str:
    """The lead-in of `candidates`, as a headline."""
    lead_in, _ = candidates(wishes)
    return lead_in.rstrip(",.")


def _open_wishes(outcomes: pd.DataFrame, verdicts: Mapping[tuple[str, str], str]) -> str:
    wishes, known = [], []
    for column, own in outcomes.items():
        attribute, wish = str(column).rsplit(": ", 1)
        if not (products := list(own.index[own == UNDECIDED])):
            continue
        whose = "" if len(products) == len(outcomes) else f" for {listing(products, most=3)}"
        wishes.append(f"{attribute} {wish}{whose}")
        for side in (STRONGER, WEAKER, DIFFERENT):
            if named := [p for p in products if verdicts.get((attribute, p)) == side]:
                who = listing(named, most=3)
                known.append(f"{who} {verb('are', len(named))} {side} on {attribute}")
    said = f"Still open: {'; '.join(wishes)}."
    if known:
        said += f" Already shown: {'; '.join(known)}."
    return said
