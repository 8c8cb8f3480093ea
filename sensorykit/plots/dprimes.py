"""Paired comparisons: each product's d-prime against the control, and its action standards."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from .. import paired
from ..errors import require_choice
from ..messages import Text, column, joined, message
from ..paired.comparisons import against_control
from ..reading.names import is_liking
from ..study import Paired, require_kind
from ..study.wishes import MARKS, NO_RESULT, PRINTED, STRONGER, TINTS, WEAKER, Wishes, outcomes
from ..words import percent, signed
from . import dprime_axes
from .heat import heat_map
from .style import colours, literal, sizes, styled

PREFERENCES = {STRONGER: message("Preferred"), WEAKER: message("Less liked")}


@styled
def dprime_intervals(
    study: Paired,
    attribute: str,
    *,
    alpha: float = 0.05,
    model: str = "auto",
    ax: Axes | None = None,
) -> Axes:
    """Draw the products' d-primes on one attribute, from high to low, with confidence intervals.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    attribute : str
        The attribute to draw.
    alpha : float
        The significance level. The intervals are at 1 − `alpha`.
    model : {"auto", "glm", "assessor", "interaction"}
        The model, as in `sensorykit.paired.fit`. Under "auto", the rows of the products that are
        significantly stronger or weaker than the control are tinted, and say so.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    dprime_profile : One product on every attribute.

    Notes
    -----
    This is Figure 5 of the paper. The vertical line is the control, and an arrow runs off towards
    an infinite value. If there are more products than can be labelled, those furthest from the
    control are drawn, and the axis says so.

    References
    ----------
    Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality and Preference 75, 220-229.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> ax = sk.plots.dprime_intervals(study, "Silky 5 min")
    """
    fit = paired.fit(study, attribute, model=model)
    if model == "auto":
        table = against_control(fit, alpha)
    else:
        table = fit.intervals(1 - alpha).assign(verdict="")
    table["word"] = column((_word(attribute, verdict) for verdict in table["verdict"]), table.index)
    return _intervals(ax, table, colours(study.products), attribute, _axis_label(fit.model, alpha))


@styled
def dprime_profile(
    study: Paired, product: str, *, alpha: float = 0.05, ax: Axes | None = None
) -> Axes:
    """Draw one product's d-primes on every attribute, from high to low, with confidence intervals.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    product : str
        The product to draw.
    alpha : float
        The significance level. The intervals are at 1 − `alpha`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    dprime_intervals : Every product on one attribute.

    Notes
    -----
    The figures are those of `sensorykit.paired.verdicts`. The vertical line is the control, and a
    tinted row is a significant difference.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> ax = sk.plots.dprime_profile(study, "D")
    """
    require_kind(study, Paired)
    product = require_choice(product, study.products, "product")
    table = paired.verdicts(study, alpha=alpha).xs(product, level="product")
    table = table.assign(word=column(map(_word, table.index, table["verdict"]), table.index))
    tints = dict.fromkeys(study.attributes, colours(study.products)[product])
    title = message("{product} against the control", product=product)
    return _intervals(ax, table, tints, title, _axis_label("auto", alpha))


@styled
def dprime_map(study: Paired, *, alpha: float = 0.05, ax: Axes | None = None) -> Axes:
    """Draw a heat map of the d-primes, attributes × products, with the significant ones marked.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    alpha : float
        The significance level.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    sensorykit.paired.verdicts : The same as a table.

    Notes
    -----
    ▲ is significantly stronger than the control, and ▼ significantly weaker. For a liking
    attribute they mean preferred and less liked. A comparison that could not be made is hatched.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> ax = sk.plots.dprime_map(study)
    """
    table = paired.verdicts(study, alpha=alpha)
    dprimes, verdicts = (
        pd.DataFrame({name: table.loc[name, column] for name in study.attributes}).T
        for column in ("dprime", "verdict")
    )
    marks = verdicts.map(lambda verdict: dprime_axes.VERDICT_MARKS.get(verdict, ""))
    is_compared = verdicts != NO_RESULT
    texts = dprimes.map(lambda dprime: literal(signed(dprime, 1))).where(is_compared, "") + marks
    is_our_figure = ax is None
    ax = heat_map(
        (0.5 + dprimes / 7).clip(0, 1).where(is_compared),
        texts,
        short=marks,
        cell_width=0.85,
        groups=study.groups,
        not_compared=~is_compared,
        ax=ax,
    )
    if is_our_figure:
        figure, taller = ax.figure.figure, 1.7 if sizes().medium == "slide" else 1.3
        figure.set_figheight(min(taller * figure.get_figheight(), sizes().max_height))
    label = joined([message("Typical assessor's d′"), key_to_marks(study.attributes)], " · ")
    ax.set_xlabel(literal(label), loc="left")
    return ax


@styled
def wish_table(
    study: Paired, wanted: Wishes, *, alpha: float = 0.05, ax: Axes | None = None
) -> Axes:
    """Draw the outcome of each action standard for each product, the best product first.

    Parameters
    ----------
    study : Paired
        Paired comparisons against a control.
    wanted : dict
        The action standards, as for `sensorykit.paired.wishes`.
    alpha : float
        The significance level.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is made.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the plot.

    See Also
    --------
    sensorykit.paired.wish_evidence : The intervals behind the outcomes.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 5 min")
    >>> ax = sk.plots.wish_table(study, {"Silky 5 min": "more"})
    """
    evidence = paired.wish_evidence(study, wanted, alpha=alpha)
    table = outcomes(evidence).T
    table.index = [f"{name}: {evidence.loc[name, 'wish'].iloc[0]}" for name in table.index]
    key = {
        literal(joined([MARKS[outcome], PRINTED[outcome]])): Patch(color=tint)
        for outcome, tint in TINTS.items()
        if outcome != NO_RESULT or (table == NO_RESULT).any(axis=None)
    }
    return heat_map(
        table.map(list(TINTS).index),
        table.map(MARKS.get),
        limits=(0, len(TINTS) - 1),
        colours=ListedColormap(list(TINTS.values())),
        cell_width=0.5,
        least_width=4.5,
        key=key,
        ax=ax,
    )


def key_to_marks(attributes: Sequence[str]) -> Text:
    """What ▲ and ▼ mean, in the words that suit these attributes."""
    ordered = sorted(attributes, key=is_liking)
    entries = [
        joined([mark, joined(dict.fromkeys(_word(name, verdict) for name in ordered), " / ")])
        for verdict, mark in dprime_axes.VERDICT_MARKS.items()
    ]
    return joined(entries, " · ")


def _word(attribute: str, verdict: str) -> str:
    return (PREFERENCES if is_liking(attribute) else PRINTED).get(verdict, "")


def _axis_label(model: str, alpha: float) -> Text:
    scale = message("Panel-wide d′") if model == "glm" else message("Typical assessor's d′")
    return message("{measure}, with {level} interval", measure=scale, level=percent(1 - alpha))


def _intervals(
    ax: Axes | None, table: pd.DataFrame, tints: dict[str, str], title: str, label: str
) -> Axes:
    """The d-primes from high to low. Where there are too many to label, the largest."""
    largest = table["dprime"].abs().fillna(-1).nlargest(dprime_axes.most_rows())
    shown = table[table.index.isin(largest.index)].sort_values("dprime", ascending=False)
    ax = dprime_axes.rows(ax, list(shown.index), title)
    if len(shown) < len(table):
        part = message("The {n} largest differences of {total}", n=len(shown), total=len(table))
        ax.set_ylabel(literal(part))
    dprime_axes.intervals(ax, shown, [tints[name] for name in shown.index], label)
    return ax
