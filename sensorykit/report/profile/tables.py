"""The full tables of the product tests and the means, as they are printed."""

from collections.abc import Sequence

import pandas as pd

from ... import profile, show
from ...messages import Text, joined, message, plural
from ...plots.units import printed, stretch, wide
from ...study import Profile
from ...words import MISSING, brief, listing, number, p_value
from ..settings import Settings
from . import findings, phrases
from .phrases import GREY, NOT_COMPARED

SHADED = message("Shaded results are significant after adjustment for the number of attributes.")
SHARED_LETTER = message("Means that share a letter do not differ significantly by Tukey’s test.")
SIGNIFICANT = "#e1eef7"
FEW_COLUMNS = 8  # they leave room for one more decimal


def show_verdicts(study: Profile, settings: Settings) -> None:
    """Show the test of the product effect for each attribute, with its lowest and highest mean.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test. Just-about-right attributes are left out.
    settings : Settings
        Its alpha is used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_verdicts(study, settings)  # doctest: +ELLIPSIS
    The test of the product effect for each attribute...
    """
    verdicts, means = findings.verdicts(study, settings.alpha), profile.mean_table(study)
    rows, shades = {}, {}
    for name, verdict in verdicts.iterrows():
        ends = [_end(study, name, means[name], highest) for highest in (False, True)]
        test = [number(verdict["F"]), p_value(verdict["p_value"]), p_value(verdict["p_adjusted"])]
        rows[name] = [_in_a_word(verdict), *ends, *test]
        shades[name] = [ground(verdict["p_value"], verdict["survives"]), *[""] * 5]
    headings: list[str] = [
        message("Product effect"),
        message("Lowest mean"),
        message("Highest mean"),
    ]
    headings += ["F", "p", message("Adjusted p")]
    note = message(
        "The adjusted p allows for the number of attributes. “Not significant” does not show that "
        "the products are the same."
    )
    show.table(
        verdicts,
        message("The test of the product effect for each attribute."),
        shown=phrases.frame(rows, message("Attribute"), headings),
        shade=phrases.frame(shades, message("Attribute"), headings),
        sheet=message("Verdicts"),
        note=joined([note, notes(verdicts)]),
        finding=verdict_finding(study, settings.alpha),
    )


def verdict_finding(study: Profile, alpha: float) -> Text:
    """For how many of the tested attributes the products differ."""
    verdicts = findings.verdicts(study, alpha)
    if not (n := verdicts["survives"].sum()):
        return message("The test of the product effect for each attribute.")
    return plural(
        "The products differ significantly in {n} of the {total} attributes.",
        "The products differ significantly in {n} of the {total} attributes.",
        n,
        total=len(verdicts),
    )


def show_means(study: Profile, settings: Settings, *, most: int | None = None) -> None:
    """Show the least-squares means with their letters, shaded where a product stands out.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test. Just-about-right attributes are left out.
    settings : Settings
        Its alpha is used.
    most : int, optional
        Show only this many attributes: those with the largest product F.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_means(study, settings)  # doctest: +ELLIPSIS
    Product means, with letters...
    """
    means = profile.means(study, alpha=settings.alpha).drop(list(study.jar), level="attribute")
    standouts = findings.standouts(study, settings.alpha)
    if most:
        f = findings.verdicts(study, settings.alpha)["F"].fillna(0)
        means = means[means.index.isin(f.nlargest(most).index, level="attribute")]
    shown, shade = lettered(study, means, standouts, message("Product"))
    caption, note = message("Product means, with letters."), letters_note(study, means, standouts)
    if most:
        show.table(shown, caption, shade=shade, note=note)
        return
    show.table(
        means,
        caption,
        shown=shown,
        shade=shade,
        sheet=message("Means"),
        printed_sheet=message("Means with letters"),
        note=note,
    )


def means_caption(study: Profile, products: Sequence[str]) -> Text:
    """Say how to read a plot of one attribute's means.

    Parameters
    ----------
    study : Profile
        The study of the plot.
    products : list of str
        The products that are drawn.

    Returns
    -------
    str
        The caption.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> caption = sk.report.profile.means_caption(study, study.products)
    """
    left_off = phrases.left_off(len(study.products) - len(products))
    bars = message("A gap between two bars does not by itself show a significant difference.")
    sentences = [SHARED_LETTER, bars]
    if study.scale and study.scored:
        low, high = map(brief, study.scale)
        sentences.insert(0, message("The scale runs from {low} to {high}.", low=low, high=high))
    return joined([*sentences, left_off])


def lettered(
    study: Profile, means: pd.DataFrame, deviations: pd.DataFrame, title: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Printed means with their letters and standard errors, and the ground of each cell."""
    more = int(min(len(means.index.unique(level)) for level in (0, 1)) <= FEW_COLUMNS)
    cells = [
        joined([printed(study, name, mean, more=more), letters], "\N{NO-BREAK SPACE}")
        for (name, _), mean, letters in zip(
            means.index, means["mean"], means["letters"], strict=True
        )
    ]
    sizes = deviations["difference"].mul(stretch(study), level=0)[deviations["significant"]]
    shades = sizes.map(lambda size: phrases.tint(size, sizes.abs().max())).astype(object)
    shades = shades.reindex(means.index, fill_value="").mask(means["letters"] == "", GREY)
    shown, shade = wide(pd.Series(cells, means.index, dtype=object)), wide(shades)
    errors = [_errors(study, name, row) for name, row in wide(means["se"]).iterrows()]
    heading = pd.Index([*shown.columns, message("SE")], dtype=object)
    tables = [
        pd.concat([table, pd.Series(last, table.index, dtype=object)], axis=1)
        for table, last in ((shown, errors), (shade, ""))
    ]
    shown, shade = (phrases.upright(table.set_axis(heading, axis=1), title) for table in tables)
    return shown, shade


def letters_note(study: Profile, means: pd.DataFrame, deviations: pd.DataFrame) -> Text:
    sentences = [SHARED_LETTER, _on_standard_errors(study), phrases.units_note(study)]
    if deviations["significant"].any():
        sentences.append(message("Orange is significantly above the average, and blue below."))
    if (means["letters"] == "").any():
        sentences.append(message("Grey, with no letter: not compared."))
    return joined([*sentences, notes(means)])


def _on_standard_errors(study: Profile) -> str:
    if not study.scored:
        return ""
    return message(
        "The standard error (SE) of a mean score leaves out the differences between the assessors’ "
        "levels, so it serves only to compare products."
    )


def ground(p: float, significant: bool) -> str:
    """The colour behind a test's result."""
    if pd.isna(p):
        return GREY
    return SIGNIFICANT if significant else ""


def notes(table: pd.DataFrame) -> Text:
    """The distinct notes of a result, one after another."""
    return joined(dict.fromkeys(table["note"].dropna()))


def _in_a_word(verdict: pd.Series) -> Text:
    if pd.isna(verdict["p_value"]):
        return NOT_COMPARED
    if verdict["survives"]:
        return message("Significant")
    if verdict["significant"]:
        return message("Only before adjustment")
    return message("Partly compared") if verdict["note"] else message("Not significant")


def _end(study: Profile, attribute: str, means: pd.Series, highest: bool) -> str:
    """The lowest or the highest mean, with its products unless all have the same mean."""
    if means.isna().all():
        return MISSING
    value = means.max() if highest else means.min()
    holders = means.index[(means - value).abs() < 1e-9]
    is_shared_by_all = 1 < len(holders) == len(means)
    products = "" if is_shared_by_all else joined(["(", listing(holders, most=1), ")"], "")
    return joined([phrases.amount(study, attribute, value), products])


def _errors(study: Profile, attribute: str, errors: pd.Series) -> Text:
    """The standard error of a row's means, or the range of those where they are unequal."""
    ends = (printed(study, attribute, se, more=1) for se in (errors.min(), errors.max()))
    return joined(dict.fromkeys(ends), "–")


def f_and_p(f: float, p: float) -> str:
    return NOT_COMPARED if pd.isna(p) else joined([number(f, 1), " (", p_value(p), ")"], "")
