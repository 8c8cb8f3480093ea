"""Sentences on the products: which are alike, which stand apart, and by how much."""

from collections.abc import Sequence
from dataclasses import replace
from math import comb

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

from ... import profile
from ...common.multiplicity import over_attributes
from ...errors import DataError
from ...plots.products import wide
from ...plots.units import printed
from ...profile import ProductMap
from ...show import Paragraph
from ...study import Profile, once
from ...study.wishes import MET, STRONGER, WEAKER, Wishes, parsed
from ...words import count, listing, percent, share_of, verb, whole_percent
from ..parts import product_name
from ..wishes import candidates
from .tables import unit

MOST_SETS = 5


def alike(study: Profile, *, alpha: float = 0.05) -> list[list[str]]:
    """Sets of products of which no two were shown to differ, the furthest from average first.

    Only attributes whose verdict survives the adjustment for their number can split a set.
    """
    pairs = _pairs(study, alpha)
    by_pair = pairs.groupby(level=["product", "other"], sort=False)
    # Nor are two products alike if they could not be compared.
    apart = (by_pair["differ"].any() | (by_pair["p_value"].count() == 0)).to_numpy()
    distance = np.linalg.norm(
        pairs["difference"].fillna(0).unstack("attribute", sort=False), axis=1
    )
    # Under complete linkage, a set below height 1 holds no pair that is apart.
    tree = linkage(2 * apart + distance / (1 + distance), "complete")
    sets = pd.Series(study.products).groupby(fcluster(tree, 1.5, "distance"), sort=False).agg(list)
    centred = _deviations(study).fillna(0)
    return sorted(sets, key=lambda members: -np.linalg.norm(centred.loc[members].mean()))


def about_sets(study: Profile, most: int, *, alpha: float = 0.05) -> list[Paragraph]:
    """Which products are `alike` and which stand apart; then `most` things that mark out each."""
    pairs, sets = _pairs(study, alpha), alike(study, alpha=alpha)
    holds = pairs["differ"] & (over_attributes(pairs["p_value"]) <= alpha)
    lettered, apart = (
        found.groupby(level=["product", "other"], sort=False).any()
        for found in (pairs["differ"], holds)
    )
    said = [*_not_told_apart(study, sets, lettered), *_standing_apart(sets, apart)]
    standouts = profile.standouts(study, alpha=alpha)
    directions = wide(standouts["direction"]).loc[confirmed(study, alpha)]
    for members in sets:
        if marks := _marks(study, members, directions, most) or _one_pair(study, members, pairs):
            said.append((_product_names(members), f"{verb('have', len(members))} {marks}."))
    return said


def alike_finding(study: Profile, *, alpha: float = 0.05) -> str:
    """The largest set of products that the letters do not separate."""
    members = max(alike(study, alpha=alpha), key=len)
    if len(members) == len(study.products):
        return "No difference between two products is confirmed"
    if len(members) == 1:
        return range_finding(study, alpha=alpha)
    return f"{listing(members, most=4)} were not told apart"


def _not_told_apart(study: Profile, sets: list[list[str]], apart: pd.Series) -> list[Paragraph]:
    means = profile.mean_table(study)
    named: list[str] = []
    for members in (members for members in sets if len(members) > 1):
        spread = means.loc[members].max() - means.loc[members].min()
        widest = printed(study, spread.idxmax(), spread.max())
        within = "within" if named else "all means within"
        named.append(f"{listing(members, most=8)} ({within} {widest})")
    if len(named) > MOST_SETS:
        named[MOST_SETS:] = [count(len(named) - MOST_SETS, "more set")]
    text = f"{'; '.join(named)}."
    if (~apart).sum() > sum(comb(len(members), 2) for members in sets):
        text += " The letters show further such pairs."
    beside_scores = study.ticks and study.whole.scored
    lead_in = "Not told apart by the ticks:" if beside_scores else "Not told apart:"
    return [(lead_in, f"{text} Small differences may still exist.")] if named else []


def _standing_apart(sets: list[list[str]], apart: pd.Series) -> list[Paragraph]:
    if apart.all():
        return [("Every product differs from every other,", "on one attribute at least.")]
    named = []
    for members in sets:
        first, second = (apart.index.get_level_values(k).isin(members) for k in range(2))
        if len(sets) > 1 and apart[first != second].all():
            named.append(members[0] if len(members) == 1 else f"the set with {members[0]}")
    if len(named) == len(sets) > 2:
        return [("All other pairs differ,", "on one attribute at least.")]
    return [("Apart from all the others:", f"{listing(named, most=12)}.")] if named else []


def ranking(study: Profile, attribute: str, *, alpha: float = 0.05) -> list[Paragraph]:
    """The highest and the lowest product on one attribute, and those that each clearly passes."""
    means = profile.mean_table(study)[attribute].dropna()
    pairs = profile.pairwise(study, alpha=alpha).loc[attribute]
    clear = pairs.index[pairs["differ"]]
    said: list[Paragraph] = []
    for product, end, side in (
        (means.idxmax(), "highest", "above"),
        (means.idxmin(), "lowest", "below"),
    ):
        passed = [p for p in means.index if (product, p) in clear or (p, product) in clear]
        if not passed or (said and len(means) == 2):
            continue
        gaps = (means[passed] - means[product]).abs()
        sizes = dict.fromkeys(printed(study, attribute, gap) for gap in (gaps.min(), gaps.max()))
        text = (
            f"is {end} on {attribute}, at {printed(study, attribute, means[product])}: clearly "
            f"{side} {listing(passed, most=6)}, by {' to '.join(sizes)} points."
        )
        if near := [p for p in means.index if p not in (product, *passed)]:
            text += f" It was not told apart from {listing(near, most=6)}."
        said.append((product_name(product), text))
    return said


def confirmed(study: Profile, alpha: float) -> list[str]:
    """The attributes that separate the products, after allowing for their number."""
    verdicts = profile.verdicts(study, alpha=alpha)
    return list(verdicts.index[verdicts["survives"]])


def control_differences(study: Profile, alpha: float) -> pd.DataFrame:
    """The clear differences from the control, the largest first.

    Each is `confirmed` if it holds after allowing for the number of attributes.
    """
    table = profile.against_control(study, alpha=alpha)
    table["confirmed"] = over_attributes(table["p_value"]) <= alpha
    clear = table[table["direction"] != ""].reset_index()
    return clear.sort_values("difference", key=abs, ascending=False)


def about_control(study: Profile, most: int, *, alpha: float = 0.05) -> list[Paragraph]:
    """For each product, its `most` largest differences from the control."""
    clear = control_differences(study, alpha).query("confirmed")
    said: list[Paragraph] = []
    plain = [product for product in study.products if product != study.control]
    for product in [product for product in plain if product in set(clear["product"])]:
        sizes = clear[clear["product"] == product].set_index("attribute")["difference"]
        rest = f" It differs on {len(sizes)} attributes in all." if len(sizes) > most else ""
        said.append((product_name(product), f"has {_more_or_less(study, sizes[:most])}.{rest}"))
        plain.remove(product)
    table = profile.against_control(study, alpha=alpha)
    reach = table[["lower", "upper"]].abs().max(axis=1, skipna=False).dropna()
    reach = reach[reach.index.isin(plain, level="product")]
    if compared := [product for product in plain if product in reach.index.unique("product")]:
        name = reach.idxmax()[0]
        text = f"showed no confirmed difference. One of up to {printed(study, name, reach.max())}"
        said.append((_product_names(compared), f"{text} is still possible, on {name}."))
    if unknown := [product for product in plain if product not in compared]:
        said.append((_product_names(unknown), "could not be compared with the control."))
    return said


def nearest_to_control(study: Profile, alpha: float) -> str:
    """The product whose largest difference from the control is the smallest, if that is known."""
    table = profile.against_control(study, alpha=alpha)
    gaps = wide(table["difference"].abs().where(table["se"].notna())).dropna(how="all")
    if len(gaps.columns) < 2 or gaps.empty:
        return ""
    # A difference that is not known could be any size, and at the least it is 0.
    nearest = gaps.fillna(0).max().idxmin()
    if gaps[nearest].isna().any():
        return ""
    size = printed(study, gaps[nearest].idxmax(), gaps[nearest].max())
    return f"Nearest to it is {nearest}, whose means all lie within {size} {unit(study)}."


def wished(study: Profile, wishes: Wishes) -> dict[str, str]:
    """Each attribute's wish in words. A margin for ticks is a share, and is said in percent."""
    said = {}
    for name, wish in parsed(study, wishes).items():
        if name in study.ticks:
            text = replace(wish, margin=100 * wish.margin).in_words("percentage points")
        else:
            text = wish.in_words("point" if wish.margin == 1 else "points")
        said[name] = f"{name} {text}"
    return said


def wish_finding(outcomes: pd.Series, attribute: str) -> str:
    """Which products meet one wish."""
    if not len(met := outcomes.index[outcomes == MET]):
        return f"No product is shown to meet the wish for {attribute}"
    return f"{listing(met, most=4)} {verb('meet', len(met))} the wish for {attribute}"


def wishes_in_words(study: Profile, wishes: Wishes, *, alpha: float = 0.05) -> list[Paragraph]:
    """The products that come closest to the wishes, and what was wished."""
    directions = profile.against_control(study, alpha=alpha)["direction"]
    known = directions.map({"higher": STRONGER, "lower": WEAKER})
    best = candidates(profile.wishes(study, wishes, alpha=alpha), known)
    return [best, f"Wished: {'; '.join(wished(study, wishes).values())}."]


def control_finding(study: Profile, *, alpha: float = 0.05) -> str:
    n = control_differences(study, alpha).query("confirmed")["product"].nunique()
    others, control = len(study.products) - 1, f"the control, {study.control}"
    if not n:
        return f"No product was shown to differ from {control}"
    if others == 1:
        return f"The product differs from {control}"
    share = share_of(n, others).capitalize()
    return f"{share} products {verb('differ', n)} from {control}"


def verdict_finding(verdicts: pd.DataFrame) -> str:
    n, total = int(verdicts["significant"].sum()), len(verdicts)
    if verdicts["p_value"].isna().all():
        return "The products could not be compared"
    if not n:
        return "No attribute was shown to separate the products"
    if not verdicts["survives"].any():
        return "No difference between the products is confirmed"
    if total == 1:
        return f"The products differ on {verdicts.index[0]}"
    return f"The products differ on {share_of(n, total)} attributes"


def ranges(study: Profile, alpha: float) -> pd.Series:
    """The largest confirmed difference between two products on each attribute, largest first."""
    sizes = _pairs(study, alpha).query("differ")["difference"].abs()
    return sizes.groupby(level="attribute", sort=False).max().sort_values(ascending=False)


def range_finding(
    study: Profile, products: Sequence[str] | None = None, *, alpha: float = 0.05
) -> str:
    """The largest clear difference between two of `products`, by default of all."""
    pairs = _pairs(study, alpha).query("differ").reset_index()
    among = pairs[["product", "other"]].isin(products or study.products).all(axis=1)
    if not among.any():
        return "No difference between two of these products is confirmed"
    row = pairs.loc[pairs["difference"][among].abs().idxmax()]
    high, low = row[["product", "other"]] if row["difference"] > 0 else row[["other", "product"]]
    size = printed(study, row["attribute"], abs(row["difference"]))
    points = "percentage points" if row["attribute"] in study.ticks else "points"
    return f"{product_name(high)} lies {size} {points} above {low} on {row['attribute']}"


def product_map(study: Profile, *, alpha: float = 0.05, rng: int = 0) -> ProductMap | None:
    """`profile.pca`, unless there is too little to map, or it might show nothing but the days."""
    try:
        found = profile.pca(study, rng=rng)
    except DataError:
        return None
    return found if found.real is not None or confirmed(study, alpha) else None


def map_finding(found: ProductMap) -> str:
    first = found.loadings["PC1"]
    strong = first[first.abs() >= first.abs().max() / 2].sort_values(key=abs, ascending=False)
    if found.real == 0:
        return "The map shows no pattern that is more than noise"
    sides = [listing(side.index[:2]) for side in (strong[strong > 0], strong[strong < 0])]
    return f"The map runs mainly along {', against '.join(filter(None, sides))}"


def map_words(found: ProductMap) -> str:
    """How to read this map, and how far to trust it."""
    text = (
        "Products that lie close together have similar means, and an attribute rises along its "
        f"arrow. The map holds {whole_percent(found.explained.sum())} of the differences between "
        "the means. "
    )
    if found.real is None:
        text += "It has no ellipses, since days or batches move these means too: go by the letters."
    else:
        trust = (
            "Neither direction is shown to be more than noise, so read nothing into the distances.",
            "Only left to right is shown to be more than noise: read little into up and down.",
            "Both directions are more than noise.",
        )
        text += (
            f"{trust[found.real]} Each ellipse is where the product would lie, with "
            f"{percent(found.level)} confidence, if every assessor of this kind had scored it."
        )
    if found.left_out:
        text += f" It leaves out {listing(found.left_out, most=8)}."
    return text


@once
def _pairs(study: Profile, alpha: float) -> pd.DataFrame:
    """The pairs of products, with `differ` only on confirmed attributes."""
    pairs = profile.pairwise(study, alpha=alpha)
    counts = pairs.index.isin(confirmed(study, alpha), level="attribute")
    return pairs.assign(differ=pairs["differ"] & counts)


@once
def _deviations(study: Profile) -> pd.DataFrame:
    means = profile.mean_table(study)
    return means - means.mean()


def _marks(study: Profile, members: list[str], directions: pd.DataFrame, most: int) -> str:
    """Where most of a set stand out from the average product, and all lie on that side of it."""
    deviations = _deviations(study).loc[members, directions.index]
    high = ((directions[members] == "high").mean(axis=1) > 0.5) & (deviations > 0).all()
    low = ((directions[members] == "low").mean(axis=1) > 0.5) & (deviations < 0).all()
    sizes = deviations.mean()[high | low].sort_values(key=abs, ascending=False)
    return f"{_more_or_less(study, sizes[:most])} than average" if len(sizes) else ""


def _one_pair(study: Profile, members: list[str], pairs: pd.DataFrame) -> str:
    """The largest clear difference between a lone product and another."""
    clear = pairs.query("differ").reset_index()
    clear = clear[clear[["product", "other"]].isin(members).any(axis=1)]
    if len(members) > 1 or clear.empty:
        return ""
    row = clear.loc[clear["difference"].abs().idxmax()]
    sign, other = (1, row["other"]) if row["product"] in members else (-1, row["product"])
    sizes = pd.Series({row["attribute"]: sign * row["difference"]})
    return f"{_more_or_less(study, sizes)} than {other}"


def about_two(study: Profile, most: int, *, alpha: float = 0.05) -> list[Paragraph]:
    """The differences of the second of two products from the first."""
    sizes = -_pairs(study, alpha).query("differ")["difference"].droplevel(["product", "other"])
    sizes = sizes.sort_values(key=abs, ascending=False)
    first, second = study.products
    rest = f" They differ on {count(len(sizes), 'attribute')} in all." if len(sizes) > most else ""
    text = f"has {_more_or_less(study, sizes[:most])} than {first}.{rest}"
    return [(product_name(second), text)] if len(sizes) else []


def _more_or_less(study: Profile, sizes: pd.Series) -> str:
    said = []
    for name, size in sizes.items():
        side = "more" if size > 0 else "less"
        said.append(f"{side} {name} ({printed(study, name, size, signed=True)})")
    return listing(said)


def _product_names(products: Sequence[str]) -> str:
    if len(products) == 1:
        return product_name(products[0])
    names = listing(products, most=10)
    return names if product_name(products[0]) == products[0] else f"Products {names}"
