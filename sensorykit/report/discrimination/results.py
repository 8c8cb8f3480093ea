"""The figures, tables and methods of a discrimination test's report."""

from functools import partial

import pandas as pd

from ... import discrimination, plots, show
from ...discrimination.counts import printed_label
from ...discrimination.panel import CAN_TELL
from ...discrimination.planning import panel_size
from ...kinds import KINDS
from ...messages import Text, Who, joined, message
from ...study import Discrimination
from ...study.wishes import PRINTED
from ...words import MISSING, brief, listing, number, p_value, percent
from .. import parts
from ..settings import Settings
from ..standards import interval
from .page_one import finding, has_replicates, result_name

TASKS = {
    "triangle": message("Assessors picked the odd one of three samples, two of which were alike."),
    "tetrad": message("Assessors sorted four samples into two matching pairs."),
    "duo-trio": message("Assessors picked the one of two samples that matched a reference."),
    "2-afc": message("Assessors picked the stronger of two samples."),
    "3-afc": message("Assessors picked the strongest of three samples, two of which were alike."),
}


def show_overview(study: Discrimination, settings: Settings) -> None:
    """Show each product's d-prime and interval, on the attribute that matters most.

    Parameters
    ----------
    study : Discrimination
        The study of the report.
    settings : Settings
        The first attribute with an action standard is drawn, or else the most significant one.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> sk.report.discrimination.show_overview(study, sk.report.Settings())  # doctest: +ELLIPSIS
    Run the notebook to see this figure.
    The size of the difference. ...
    """
    verdicts = discrimination.verdicts(study, alpha=settings.alpha)
    attribute = next(iter(settings.wishes), verdicts["p_value"].idxmin()[0])
    ax = plots.difference_intervals(study, attribute, wanted=settings.wishes, alpha=settings.alpha)
    caption = message("The size of the difference. At d′ = 0 the samples cannot be told apart.")
    show.figure(ax, caption, finding=finding(study, verdicts))


def show_results(study: Discrimination, verdicts: pd.DataFrame, settings: Settings) -> None:
    """Show each product's counts, d-prime, proportion of discriminators and test.

    Parameters
    ----------
    study : Discrimination
        The study of the report.
    verdicts : pandas.DataFrame
        Its `sensorykit.discrimination.verdicts`.
    settings : Settings
        The significance level behind `verdicts`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> verdicts, settings = sk.discrimination.verdicts(study), sk.report.Settings()
    >>> sk.report.discrimination.show_results(study, verdicts, settings)  # doctest: +ELLIPSIS
    Each product against the control, with 95% intervals.
    ...
    """
    headings = [
        message("Correct answers"),
        "d′",
        message("Discriminators (%)"),
        "p",
        message("Result"),
    ]
    rows = [
        [
            message("{correct} of {trials}", correct=row["correct"], trials=row["trials"]),
            _with_limits(row[["dprime", "lower", "upper"]], 2),
            _with_limits(100 * row[["pd", "pd_lower", "pd_upper"]], 0),
            p_value(row["p_value"]),
            PRINTED[row["verdict"]],
        ]
        for _, row in verdicts.iterrows()
    ]
    products = [printed_label(product) for _, product in verdicts.index]
    index = pd.Index(products, dtype=object, name="product")
    if len(study.attributes) > 1:
        index = pd.MultiIndex.from_arrays([verdicts.index.get_level_values("attribute"), index])
    note = message("A similarity limit is judged by a one-sided test, and so by another interval.")
    show.table(
        verdicts,
        message(
            "Each product against the control, with {level} intervals.",
            level=percent(1 - settings.alpha),
        ),
        shown=pd.DataFrame(rows, index, pd.Index(headings, dtype=object), dtype=object),
        sheet=message("Results"),
        note=note if settings.wishes else None,
    )


def show_pairs(study: Discrimination, pairs: pd.DataFrame, settings: Settings) -> None:
    """Say which products are easier to tell from the control than others.

    Parameters
    ----------
    study : Discrimination
        The study of the report.
    pairs : pandas.DataFrame
        Its `sensorykit.discrimination.pairwise`.
    settings : Settings
        The significance level behind `pairs`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.discrimination(60, ["Oat", "Soy"], dprime=[0, 5])
    >>> pairs, settings = sk.discrimination.pairwise(study), sk.report.Settings()
    >>> sk.report.discrimination.show_pairs(study, pairs, settings)
    - Soy is easier to tell from the control than Oat.
    Two products that are equally far from the control can still differ.
    """
    easier: dict[tuple[str, str], list[str]] = {}
    for (attribute, *pair), row in pairs[pairs["p_value"] <= settings.alpha].iterrows():
        first, second = pair if row["difference"] > 0 else pair[::-1]
        easier.setdefault((attribute, first), []).append(second)
    show.bullets(
        message(
            "{product} is easier to tell from the control than {others}.",
            product=result_name(study, key),
            others=listing(others, most=8),
        )
        for key, others in easier.items()
    )
    sentences = []
    if not easier and pairs["p_value"].notna().any():
        sentences.append(message("No product is shown to be easier to tell than another."))
    if pairs["p_value"].isna().any():
        sentences.append(message("Products with no answers could not be compared."))
    caveat = message("Two products that are equally far from the control can still differ.")
    show.text(joined([*sentences, caveat]))


def show_assessors(study: Discrimination, settings: Settings) -> None:
    """Show whether the assessors differ, and who discriminates. The cell needs ``for-panel``.

    Parameters
    ----------
    study : Discrimination
        A study with replicates.
    settings : Settings
        Its significance level, seed and number of permutations.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts([2, 4, 12, 12], 12, "triangle")
    >>> sk.report.discrimination.show_assessors(study, sk.report.Settings())  # doctest: +ELLIPSIS
    These assessors are shown to discriminate: 3 (12 of 12) and 4 (12 of 12). ...
    """
    spread = discrimination.heterogeneity(
        study, n_resamples=settings.permutations, rng=settings.seed
    )
    if (spread["p_value"] <= settings.alpha).any():
        headline = message("Some assessors are correct significantly more often than others.")
    elif spread["p_value"].notna().any():
        headline = message("The assessors are not shown to differ in how often they are correct.")
    else:
        headline = message("Differences between the assessors could not be tested.")
    assessors = discrimination.assessors(study, alpha=settings.alpha)
    has_figure = len(study.attributes) == 1
    sentences = [] if has_figure else [headline]
    for attribute in study.attributes:
        sentence = _who_discriminates(assessors.loc[attribute])
        sentences.append(
            parts.labelled(attribute, sentence) if len(study.attributes) > 1 else sentence
        )
    caveat = message(
        "It takes many trials to show that one person discriminates, so these counts are no ground "
        "for dropping anybody."
    )
    show.text(joined([*sentences, caveat]))
    if has_figure:
        caption = message("How often each assessor was correct, over all their trials.")
        show.figure(plots.right_answers(study), joined([headline, caption]), finding=headline)


def show_panel_sizes(study: Discrimination, settings: Settings, dprime: float = 1) -> None:
    """Show how many assessors each protocol needs, for planning the next test.

    Parameters
    ----------
    study : Discrimination
        The next test is taken to have as many products.
    settings : Settings
        Its significance level.
    dprime : float
        The difference to detect, and the limit for similarity.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> sk.report.discrimination.show_panel_sizes(study, sk.report.Settings())  # doctest: +ELLIPSIS
    Assessors needed for a power of 80%, at one trial each.
    ...
    """
    size, shown = (
        partial(panel_size, alpha=settings.alpha, products=len(study.products)),
        brief(dprime),
    )
    columns = {
        message("To detect d′ = {dprime}", dprime=shown): size(dprime=dprime),
        message("To show d′ < {dprime}, if it is 0", dprime=shown): size(margin=dprime),
    }
    table = pd.concat([sizes["stable"] for sizes in columns.values()], axis=1)
    table.index = pd.Index([KINDS[name].title for name in table.index], dtype=object)
    table.columns = pd.Index(list(columns), dtype=object)
    show.table(
        table,
        message("Assessors needed for a power of 80%, at one trial each."),
        sheet=message("Sample sizes"),
        note=message("2-AFC and 3-AFC need the fewest, but you must know which attribute differs."),
    )


def methods(study: Discrimination, settings: Settings) -> list[Text]:
    """Describe the analysis, for the end of the report.

    Parameters
    ----------
    study : Discrimination
        The study of the report.
    settings : Settings
        Its significance level.

    Returns
    -------
    list of str
        The paragraphs.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> sk.report.discrimination.methods(study, sk.report.Settings())[0]  # doctest: +ELLIPSIS
    "Assessors sorted four samples into two matching pairs. ..."
    """
    sentences = [
        message(
            "The test is the exact one-sided binomial test against guessing, at the {alpha} level. "
            "The intervals are Clopper and Pearson's. They are two-sided, so one can just reach 0 "
            "beside a significant difference. d′ inverts the protocol's Thurstonian psychometric "
            "function.",
            alpha=percent(settings.alpha),
        )
    ]
    if has_replicates(study):
        sentences.append(
            message(
                "With no difference every trial is a guess, so the test counts all replicates. The "
                "intervals use Korn and Graubard's effective number of trials, which is smaller "
                "the more the assessors differ."
            )
        )
    if len(study.products) > 1:
        sentences.append(
            message(
                "The tests have Holm's adjustment for the number of products. Similarity limits "
                "and comparisons between products have Bonferroni's."
            )
        )
    return [joined([TASKS[study.kind], *sentences, parts.software()])]


def _with_limits(figures: pd.Series, decimals: int) -> str:
    if figures.isna().all():
        return MISSING
    value, lower, upper = (number(figure, decimals) for figure in figures)
    return joined([value, " (", interval(lower, upper), ")"], "")


def _who_discriminates(assessors: pd.DataFrame) -> Text:
    able = assessors[assessors["standing"] == CAN_TELL].sort_values("p_value")
    if able.empty:
        return message("Nobody is shown to discriminate on their own.")
    counts = [
        message("{who} ({correct} of {trials})", who=Who(name), correct=correct, trials=trials)
        for name, correct, trials in able[["correct", "trials"]].itertuples()
    ]
    return message(
        "These assessors are shown to discriminate: {who}.", who=listing(counts, most=20)
    )
