"""The tables of a paired report."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ... import paired, show
from ...messages import Text, column, joined, message
from ...plots.dprime_axes import VERDICT_MARKS, VERDICT_TINTS
from ...plots.dprimes import key_to_marks
from ...show.columns import RESULTS
from ...study import Paired
from ...study.wishes import NO_RESULT, PRINTED
from ...words import number, p_value, percent
from ..settings import Settings
from ..standards import interval
from .page_one import has_ties
from .small_print import grouped

EFFECTS = {
    "interaction": message("Assessor × product"),
    "assessor": message("Assessors"),
    "product": message("Products"),
}
MODELS = {
    "glm": message("Products only"),
    "assessor": message("With assessors"),
    "interaction": message("With interaction"),
}


def show_dprimes(verdicts: pd.DataFrame, settings: Settings) -> None:
    """Show each product's d-prime on each attribute, with its interval and significance.

    Parameters
    ----------
    verdicts : pandas.DataFrame
        The table of `sensorykit.paired.verdicts`.
    settings : Settings
        The significance level behind `verdicts`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> verdicts = sk.paired.verdicts(study)
    >>> sk.report.paired.show_dprimes(verdicts, sk.report.Settings())  # doctest: +ELLIPSIS
    A typical assessor's d′ against the control, with 95% intervals.
    ...
    """
    cells = column(map(_with_interval, verdicts.to_dict("records")), verdicts.index)
    note = message(
        "Significant differences from the control are marked: {key}. The marks are adjusted "
        "for the number of products, so an interval can just exclude 0 without one.",
        key=key_to_marks(list(verdicts.index.unique("attribute"))),
    )
    show.table(
        verdicts,
        message(
            "A typical assessor's d′ against the control, with {level} intervals.",
            level=percent(1 - settings.alpha),
        ),
        shown=_by_attribute(cells),
        shade=_by_attribute(verdicts["verdict"].map(VERDICT_TINTS)),
        sheet=message("d-primes"),
        note=joined([note, *infinity_note(verdicts)]),
    )


def show_choices(study: Paired) -> None:
    """Show how often each product was chosen, and with ties how often each answer was given.

    Parameters
    ----------
    study : Paired
        The study of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.show_choices(study)  # doctest: +ELLIPSIS
    How often the product was chosen (%).
    ...
    """
    chosen, caption = paired.proportions(study), message("How often the product was chosen (%).")
    if has_ties(study):
        ties, caption = paired.ties(study), message("How often each answer was given (%).")
        answers = {
            message("Product"): chosen,
            message("No difference"): ties,
            message("Control"): 1 - chosen - ties,
        }
        chosen = _table(
            {(name, key): table[name] for name in ties for key, table in answers.items()}
        )
    show.table(100 * chosen, caption, decimals=1, sheet=message("Choices"))


def show_tests(tests: pd.DataFrame) -> None:
    """Show the paper's likelihood ratio tests, with our p-value beside the χ² one.

    Parameters
    ----------
    tests : pandas.DataFrame
        The table of `sensorykit.paired.tests`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.show_tests(sk.paired.tests(study, n_resamples=99))  # doctest: +ELLIPSIS
    The tests of each attribute.
    ...
    """
    figures: dict[str, tuple[str, Callable[[float], Text]]] = {
        message("LR"): ("statistic", number),
        "p": ("p_value", p_value),
        "p (χ²)": ("p_chi2", p_value),
    }
    columns = {}
    for effect, title in EFFECTS.items():
        rows = tests.xs(effect, level="effect")
        for heading, (name, printed) in figures.items():
            columns[title, heading] = column(map(printed, rows[name]), rows.index)
    note = message(
        "LR is the likelihood ratio statistic. Use p: the χ² value of the original method is "
        "conservative for the first two tests, and anti-conservative for the products where there "
        "is an interaction. A dash is a test that could not be made."
    )
    caption = message("The tests of each attribute.")
    show.table(tests, caption, shown=_table(columns), sheet=message("Tests"), note=note)
    show.bullets(grouped(tests["note"].droplevel("effect").items()))


def show_models(study: Paired) -> None:
    """Show each attribute's model, consensus and standard deviations.

    Parameters
    ----------
    study : Paired
        The study of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.show_models(study)  # doctest: +ELLIPSIS
    The model of each attribute.
    ...
    """
    fits = [paired.fit(study, name) for name in study.attributes]
    columns: dict[Any, Any] = {
        message("Model"): column(MODELS[fit.model] for fit in fits),
        message("Consensus d′"): [fit.consensus for fit in fits],
        message("Assessor SD"): [fit.sd_assessor for fit in fits],
        message("Interaction SD"): [
            fit.sd_interaction if fit.model == "interaction" else np.nan for fit in fits
        ],
    }
    if has_ties(study):
        columns[message("Threshold")] = [fit.threshold for fit in fits]
    columns[message("Log-likelihood")] = [fit.loglik for fit in fits]
    table = _table(columns).set_axis(pd.Index(study.attributes, name="attribute"))
    show.table(table, message("The model of each attribute."), sheet=message("Models"))


def show_pooled(study: Paired) -> None:
    """Show each product's panel-wide d-prime beside that of a typical assessor.

    Parameters
    ----------
    study : Paired
        The study of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.show_pooled(study)  # doctest: +ELLIPSIS
    The panel-wide d′ (pooled) / a typical assessor's d′ (mixed model).
    ...
    """
    models = {message("Pooled"): "glm", message("Mixed model"): "auto"}
    products = {
        (name, title): paired.fit(study, name, model=model).products
        for name in study.attributes
        for title, model in models.items()
    }
    both = _table(
        {
            (title, RESULTS[figure].heading): pd.concat(
                {name: products[name, title][figure] for name in study.attributes},
                names=["attribute"],
            )
            for title in models
            for figure in ("dprime", "se", "lower", "upper")
        }
    )
    pairs = both.xs(RESULTS["dprime"].heading, axis=1, level=1).to_numpy()
    cells = column((joined(map(number, pair), " / ") for pair in pairs), both.index)
    show.table(
        both,
        message("The panel-wide d′ (pooled) / a typical assessor's d′ (mixed model)."),
        shown=_by_attribute(cells),
        sheet=message("Pooled and mixed"),
    )


def infinity_note(verdicts: pd.DataFrame) -> list[Text]:
    """What ∞ means, if any d-prime is infinite."""
    note = message("∞: every choice went one way, so the data give only a bound.")
    return [note] if np.isinf(verdicts["dprime"]).any() else []


def _with_interval(row: Mapping[str, Any]) -> Text:
    if row["verdict"] == NO_RESULT:
        return PRINTED[NO_RESULT]
    estimate = joined([VERDICT_MARKS.get(row["verdict"]), number(row["dprime"])])
    return joined([estimate, interval(number(row["lower"]), number(row["upper"]))], "\n")


def _by_attribute(cells: pd.Series) -> pd.DataFrame:
    """Products × attributes, from printed cells that are indexed by attribute and product."""
    columns = {name: cells.loc[name] for name in cells.index.unique("attribute")}
    return pd.DataFrame(columns).rename_axis(columns="attribute")


def _table(columns: Mapping[Any, Any]) -> pd.DataFrame:
    """Columns side by side, under one or two rows of headings in which a message stays one."""
    table = pd.DataFrame(dict(enumerate(columns.values())))
    if isinstance(next(iter(columns)), tuple):
        levels = [pd.Index(level, dtype=object) for level in zip(*columns, strict=True)]
        return table.set_axis(pd.MultiIndex.from_arrays(levels), axis=1)
    return table.set_axis(pd.Index(list(columns), dtype=object), axis=1)
