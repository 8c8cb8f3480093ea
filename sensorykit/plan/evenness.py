"""How near a plan comes to exact balance."""

from math import gcd

import pandas as pd

from ..messages import Text, joined, message, plural
from ..words import either
from .orders import williams


def balance(plan: pd.DataFrame) -> Text:
    """Say how well a plan is balanced, and which panel size would balance it exactly.

    Parameters
    ----------
    plan
        A table from `serving` or `trials`.

    Returns
    -------
    str
        A few sentences, counted from the table itself.

    See Also
    --------
    serving : Plan a serving order.

    Examples
    --------
    >>> import sensorykit as sk
    >>> print(sk.plan.balance(sk.plan.serving(4, assessors=8)))
    Each product comes 2 times in each position. Each product follows each other product 2 times.
    """
    if "arrangement" in plan:
        sentences, multiple = _of_trials(plan)
    else:
        sentences, multiple = _of_servings(plan)
    n_assessors, n_replicates = plan["assessor"].nunique(), plan["replicate"].nunique()
    step = multiple // gcd(multiple, n_replicates)
    if n_assessors % step:
        fewer = n_assessors - n_assessors % step
        sizes = [size for size in (fewer, fewer + step) if size > 1]
        text = message(
            "A panel of {sizes} would use every order equally often.", sizes=either(sizes)
        )
        sentences.append(text)
    return joined(sentences)


def _of_servings(plan: pd.DataFrame) -> tuple[list[Text], int]:
    """Sentences on position and carry-over, and the number of orders in a complete design."""
    n_products = plan["product"].nunique()
    position = plan.groupby(["assessor", "replicate"]).cumcount()
    before = plan.groupby(["assessor", "session"])["product"].shift()
    least, most = _range(plan.groupby(["product", position]).size(), n_products**2)
    if least == most:
        sentences = [
            plural(
                "Each product comes {n} time in each position.",
                "Each product comes {n} times in each position.",
                most,
            )
        ]
    else:
        text = message(
            "Each product comes {least} to {most} times in each position.", least=least, most=most
        )
        sentences = [text]
    if before.notna().any():
        counts = plan.groupby(["product", before.rename("before")]).size()
        sentences.append(_carry_over(*_range(counts, n_products * (n_products - 1))))
    if plan["session"].nunique() > plan["replicate"].nunique():
        counts = plan.groupby(["product", "session"]).size()
        least, most = _range(counts, n_products * plan["session"].nunique())
        text = message(
            "In a session, each product is served to at least {least} and at most {most} of the "
            "assessors.",
            least=least,
            most=most,
        )
        sentences.append(text)
    return sentences, len(williams(n_products))


def _carry_over(least: int, most: int) -> Text:
    if least == most:
        return plural(
            "Each product follows each other product {n} time.",
            "Each product follows each other product {n} times.",
            most,
        )
    return message(
        "Each product follows each other product {least} to {most} times.", least=least, most=most
    )


def _of_trials(plan: pd.DataFrame) -> tuple[list[Text], int]:
    """A sentence on the arrangements, and the number of trials that balances them."""
    samples = plan.groupby(["assessor", "session", "order"], sort=False)
    trials = samples.agg(compared=("product", frozenset), arrangement=("arrangement", "first"))
    n_arrangements = len(plan["arrangement"].cat.categories)
    counts = trials.groupby(["compared", "arrangement"], sort=False, observed=True).size()
    least, most = _range(counts, trials["compared"].nunique() * n_arrangements)
    if least == most:
        text = plural(
            "Each of the {orders} orders of the samples is served {n} time in each comparison.",
            "Each of the {orders} orders of the samples is served {n} times in each comparison.",
            most,
            orders=n_arrangements,
        )
    else:
        text = message(
            "Each of the {orders} orders of the samples is served {least} to {most} times in each "
            "comparison.",
            orders=n_arrangements,
            least=least,
            most=most,
        )
    return [text], n_arrangements


def _range(counts: pd.Series, n_possible: int) -> tuple[int, int]:
    """The smallest and largest count, where a combination that never occurs counts as 0."""
    return int(counts.min()) if len(counts) == n_possible else 0, int(counts.max())
