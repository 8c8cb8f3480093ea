"""The products' results as they are printed."""

from collections.abc import Collection

import pandas as pd

from ... import profile
from ...plots.products import MARKS
from ...plots.units import printed
from ...study import Profile
from ...words import MISSING, decimals_for, listing, number, p_value, percent


def clearest(verdicts: pd.DataFrame, most: int) -> list[str]:
    """The `most` attributes with the strongest evidence of differences, in the study's order."""
    best = verdicts.sort_values(["significant", "F"], ascending=False).index[:most]
    return [name for name in verdicts.index if name in best]


def unit(study: Profile) -> str:
    return "percentage points" if study.ticks else "points"


def verdict_table(study: Profile, verdicts: pd.DataFrame) -> pd.DataFrame:
    """Each attribute's verdict in words, with its lowest and highest product and the evidence."""
    means = profile.mean_table(study)

    def end(name: str, highest: bool) -> str:
        if not verdicts.loc[name, "significant"]:
            return MISSING
        column = means[name].round(9)
        value = column.max() if highest else column.min()
        sign = "%" if name in study.ticks else ""
        products = listing(column.index[column == value], most=1)
        return f"{printed(study, name, value)}{sign} ({products})"

    words = {name: _in_a_word(verdict) for name, verdict in verdicts.iterrows()}
    columns = {
        "Products differ?": words,
        "Lowest mean": {name: end(name, False) for name in words},
        "Highest mean": {name: end(name, True) for name in words},
        "F": verdicts["F"],
        "p": verdicts["p_value"],
        "Adjusted p": verdicts["p_adjusted"],
    }
    return pd.DataFrame(columns).loc[verdicts.index].rename_axis("Attribute")


def _in_a_word(verdict: pd.Series) -> str:
    if verdict["note"]:
        return str(verdict["note"])
    if verdict["survives"]:
        return "Yes"
    return "Probably" if verdict["significant"] else "Not shown"


def lettered_means(means: pd.DataFrame, *, ticks: Collection[str] = ()) -> pd.DataFrame:
    """Attributes × products of printed means with their letters, and a last column of SEs.

    `means` comes from `profile.means` or `profile.factor_means`. `ticks` are printed in percent.
    """
    decimals = decimals_for(means["mean"].drop(list(ticks), level="attribute"))
    rows = {}
    for name, own in means.groupby(level="attribute", sort=False):
        values = pd.Series([*own["mean"], own["se"].max()])
        if name in ticks:
            cells = (100 * values).map(lambda share: number(share, 0))
        else:
            cells = values.map(lambda mean: number(mean, decimals))
        if own["letters"].nunique() > 1:
            cells = (cells + " " + [*own["letters"], ""]).str.rstrip()
        rows[name] = list(cells)
    table = pd.DataFrame(rows, [*means.index.unique(1), "SE"]).T.rename_axis("Attribute")
    # The longer side runs down the page.
    if len(table) < len(table.columns) - 1:
        return table.T.rename_axis(index=str(means.index.names[1]).capitalize(), columns=None)
    return table


def control_table(study: Profile, differences: pd.DataFrame) -> pd.DataFrame:
    """Attributes × products of printed differences, from `profile.against_control`."""
    rows = {}
    for name, own in differences.groupby(level="attribute", sort=False):
        sizes = [printed(study, name, size, signed=True, more=1) for size in own["difference"]]
        margin = printed(study, name, (own["upper"] - own["difference"]).max(), more=1)
        rows[name] = [*(sizes + own["direction"].map(MARKS)), margin]
    columns = [*differences.index.unique("product"), "±"]
    return pd.DataFrame(rows, columns).T.rename_axis("Attribute")


def wish_table(study: Profile, attribute: str, evidence: pd.DataFrame) -> pd.DataFrame:
    """For each product, the interval that decides one wish, from `profile.wish_evidence`."""
    own = evidence.loc[attribute]
    sizes = own[["difference", "lower", "upper"]].map(
        lambda size: printed(study, attribute, size, signed=True, more=1)
    )
    interval = (sizes["lower"] + " to " + sizes["upper"]).where(own["lower"].notna(), MISSING)
    columns = {
        "Difference": sizes["difference"],
        f"{percent(round(own['level'].iloc[0], 3))} interval": interval,
        "The wish is": own["outcome"],
        "Shown to be": own["direction"].replace("", MISSING),
    }
    return pd.DataFrame(columns).rename_axis("Product")


def f_table(table: pd.DataFrame) -> pd.DataFrame:
    """Attributes × effects of printed F and p, from `profile.anova` or `profile.mam`."""
    columns = {
        (effect.capitalize(), name): own[column].droplevel("effect").map(shown)
        for effect, own in table.groupby(level="effect", sort=False)
        if own["F"].notna().any() or effect == "product"
        for name, column, shown in (("F", "F", number), ("p", "p_value", p_value))
    }
    return pd.DataFrame(columns).rename_axis("Attribute")


def methods_table(test: profile.PermutationTest) -> pd.DataFrame:
    """Attributes × methods of printed p-values."""
    p = test.wide().dropna(axis=1, how="all").rename(columns=profile.METHOD_NAMES)
    return p.map(p_value).rename_axis(index="Attribute", columns=None)
