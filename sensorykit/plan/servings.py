"""Who is served what, when, and under which code."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from numbers import Integral

import numpy as np
import pandas as pd

from ..common.arrays import Codes
from ..description.values import label
from ..errors import DataError, require_choice, require_count
from ..study import limits
from .blinding import draw_codes
from .orders import balanced_orders, session_of_position

MOST_SERVINGS = 1_000_000
# The samples of one trial from left to right. B is the test product and A the control; in a
# duo-trio test the first sample is the reference. Neighbours differ in their odd product and its
# place, so a panel that stops short of a full set is still nearly balanced.
ARRANGEMENTS = {
    "paired": ("AB", "BA"),
    "pairs": ("AB", "BA"),
    "triangle": ("ABB", "ABA", "BBA", "BAA", "BAB", "AAB"),
    "tetrad": ("AABB", "BBAA", "ABAB", "BABA", "ABBA", "BAAB"),
    "duo-trio": ("AAB", "BAB", "ABA", "BBA"),
    "2-afc": ("AB", "BA"),
    "3-afc": ("BAA", "ABA", "AAB"),
}


def serving(
    products: Sequence[str] | int,
    *,
    assessors: int | Sequence[str],
    replicates: int = 1,
    per_session: int | None = None,
    rng: int | np.random.Generator = 0,
) -> pd.DataFrame:
    """Plan a balanced serving order and blinding codes, for products that are tasted one by one.

    Parameters
    ----------
    products
        The products' names, or how many there are.
    assessors
        How many assessors there are, or their names.
    replicates
        How often each assessor tastes each product.
    per_session
        The most products that an assessor tastes in one session. By default all of them.
    rng
        The seed. The same seed gives the same plan.

    Returns
    -------
    pandas.DataFrame
        A row for each serving, with the columns `assessor`, `replicate`, `session` (numbered from 1
        through the whole study), `order` (the position in that session, from 1), `product`, and
        `code` (one for each product in each replicate).

    See Also
    --------
    trials : The same for discrimination tests and paired comparisons.
    balance : How near a plan comes to exact balance.
    write : The plan as a serving sheet, ballots and a workbook.

    Notes
    -----
    The orders are rows of Williams squares, which balance position and first-order carry-over:
    each product comes equally often in each position, and equally often after each other product.
    That is exact when assessors × replicates is a multiple of the number of products, or of twice
    an odd number of products. Sessions take consecutive parts of those orders, so every product is
    served in every session, to different assessors.

    References
    ----------
    Williams, E. J. (1949). Experimental designs balanced for the estimation of residual effects of
    treatments. Australian Journal of Scientific Research A, 2, 149-168.

    Examples
    --------
    >>> import pandas as pd
    >>> import sensorykit as sk
    >>> plan = sk.plan.serving(["Classic", "Light", "Oat"], assessors=12, replicates=2)
    >>> pd.crosstab(plan["product"], plan["order"]).loc["Oat"].tolist()
    [8, 8, 8]
    """
    names = product_names(products, least=2)
    generator = np.random.default_rng(rng)
    plan, items = _schedule(len(names), assessors, replicates, per_session, generator)
    codes = draw_codes((replicates, len(names)), generator)
    return plan.assign(product=np.array(names)[items], code=codes[plan["replicate"] - 1, items])


def trials(
    products: Sequence[str] | int,
    *,
    kind: str,
    assessors: int | Sequence[str],
    control: str | None = None,
    replicates: int = 1,
    per_session: int | None = None,
    rng: int | np.random.Generator = 0,
) -> pd.DataFrame:
    """Plan balanced trials and blinding codes, for samples that are compared side by side.

    Parameters
    ----------
    products
        The products' names, or how many there are.
    kind
        "triangle", "tetrad", "duo-trio", "2-afc" or "3-afc" for a discrimination test; "paired" for
        paired comparisons against a control; or "pairs" for every pair of products.
    assessors
        How many assessors there are, or their names.
    control
        The product that each of the others is compared with. By default the first product.
    replicates
        How often each assessor makes each comparison.
    per_session
        The most trials that an assessor makes in one session. By default all of them.
    rng
        The seed. The same seed gives the same plan.

    Returns
    -------
    pandas.DataFrame
        A row for each sample, with the columns `assessor`, `replicate`, `session`, `order` (the
        trial's position in the session), `test_product` (for "pairs", the later of the two in
        `products`), `arrangement` (such as ABB, where B is the test product), `place` (from 1 at
        the left), `product` and `code`. In a duo-trio test the sample in place 1 is the reference.

    See Also
    --------
    serving : The same for products that are tasted one by one.

    Notes
    -----
    Each comparison uses the protocol's arrangements in turn, such as the six of the triangle test,
    and the comparisons follow a Williams square. Every comparison has codes of its own, so that
    nobody can recognise the control by its code.

    Examples
    --------
    >>> import sensorykit as sk
    >>> plan = sk.plan.trials(["Classic", "Light"], kind="triangle", assessors=6)
    >>> sorted(set(plan["arrangement"]))
    ['AAB', 'ABA', 'ABB', 'BAA', 'BAB', 'BBA']
    """
    arrangements = ARRANGEMENTS[require_choice(kind, ARRANGEMENTS, "kind of trial")]
    compared = comparisons(products, kind, control)
    generator = np.random.default_rng(rng)
    plan, items = _schedule(len(compared), assessors, replicates, per_session, generator)
    plan["test_product"] = np.array([test for _, test in compared])[items]
    turns = _turns(items, len(arrangements), generator)
    plan["arrangement"] = pd.Categorical.from_codes(turns, arrangements)

    n_samples = len(arrangements[0])
    n_alike = max(arrangement.count(side) for arrangement in arrangements for side in "AB")
    codes = draw_codes((replicates, len(compared), 2, n_alike), generator)
    sides = np.array([["AB".index(side) for side in text] for text in arrangements])[turns]
    # A product that is served twice has two codes. Either may be that of the odd sample.
    seen_before = np.where(sides, sides.cumsum(axis=1), (1 - sides).cumsum(axis=1))
    which_code = (seen_before + generator.integers(n_alike, size=(len(plan), 1))) % n_alike
    replicate = plan["replicate"].to_numpy()[:, None] - 1
    samples = plan.loc[plan.index.repeat(n_samples)].reset_index(drop=True)
    return samples.assign(
        place=np.tile(np.arange(1, n_samples + 1), len(plan)),
        product=np.array(compared)[items[:, None], sides].ravel(),
        code=codes[replicate, items[:, None], sides, which_code].ravel(),
    )


def comparisons(
    products: Sequence[str] | int, kind: str, control: str | None
) -> list[tuple[str, str]]:
    """The two products of each trial, with the control first."""
    if kind == "pairs":
        if control is not None:
            raise DataError("A study of all pairs has no control. Use kind 'paired' for that.")
        names = product_names(products, least=2)
        limits.require_within(len(names), 20, "products to pair", "Rank them in blocks instead.")
        return list(combinations(names, 2))
    names = product_names(products, least=1)
    control = names[0] if control is None else label(control)
    if not (others := [name for name in names if name != control]):
        raise DataError(f"Name at least one product to compare with the control, {control}.")
    return [(control, name) for name in others]


def product_names(products: Sequence[str] | int, least: int) -> list[str]:
    """The products as checked labels."""
    if isinstance(products, Integral):
        limits.require_products(int(products))
        products = [f"P{number}" for number in range(1, int(products) + 1)]
    names = distinct_labels(products, "product")
    require_count(len(names), "The number of products", least)
    limits.require_products(len(names))
    return names


def distinct_labels(given: object, role: str) -> list[str]:
    """Labels that will still be distinct when the scores are read, which ignores case."""
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    labels, seen = [label(str(item)) for item in items], set()
    for text in labels:
        plain = "".join(text.casefold().split())
        if not plain:
            raise DataError(f"Every {role} needs a name.")
        if plain in seen:
            raise DataError(f"Two {role}s are called {text!r}. Give each its own name.")
        seen.add(plain)
    return labels


def _schedule(
    n_items: int,
    assessors: int | Sequence[str],
    replicates: int,
    per_session: int | None,
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, Codes]:
    """A row for each serving or trial, session by session, and the item that it is given."""
    people: Sequence[int | str]
    if isinstance(assessors, Iterable) and not isinstance(assessors, str):
        people = distinct_labels(assessors, "assessor")
        require_count(len(people), "The number of assessors")
    else:
        require_count(assessors, "assessors")
        people = range(1, int(assessors) + 1)
    require_count(replicates, "replicates")
    if per_session is not None:
        require_count(per_session, "per_session")
    n_servings = len(people) * replicates * n_items
    limits.require_within(n_servings, MOST_SERVINGS, "servings", "Plan a smaller study.")

    sessions = session_of_position(n_items, per_session)
    orders = balanced_orders(len(people), replicates, sessions, rng)
    replicate, assessor, position = np.indices(orders.shape).reshape(3, -1)
    session = replicate * (sessions[-1] + 1) + sessions[position]
    plan = pd.DataFrame(
        {
            "assessor": np.array(people)[assessor],
            "replicate": replicate + 1,
            "session": session + 1,
            "order": position - np.searchsorted(sessions, sessions[position]) + 1,
        }
    )
    rows = np.lexsort([position, assessor, session])
    return plan.iloc[rows].reset_index(drop=True), orders.ravel()[rows]


def _turns(items: Codes, n: int, rng: np.random.Generator) -> Codes:
    """Which of `n` arrangements each trial gets: each comparison takes them in turn.

    Within every run of `n` trials the turns are shuffled, so no assessor can learn a pattern.
    """
    turns = np.empty(len(items), dtype=np.intp)
    for item in np.unique(items):
        rows = np.flatnonzero(items == item)
        in_turn = (np.arange(len(rows)) + rng.integers(n)) % n
        for start in range(0, len(rows), n):
            turns[rows[start : start + n]] = rng.permutation(in_turn[start : start + n])
    return turns
