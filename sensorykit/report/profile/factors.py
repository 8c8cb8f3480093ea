"""The factors of a factorial design: which matter, and what each level does."""

from collections.abc import Iterator, Sequence

from ... import plots, profile, show
from ...messages import Text, joined, message
from ...plots.units import intensities, wide
from ...study import Profile
from ...words import either, listing
from ..answer import Answer
from ..settings import Settings
from . import findings, phrases, tables
from .phrases import NOT_COMPARED


def answer(study: Profile, alpha: float) -> Answer:
    """Which factors matter. With no significant effect, a factor that was not tested leads."""
    outcomes = _outcomes(study, alpha)
    said = []
    affected = {name: findings.affected(study, [name], alpha) for name in outcomes.significant}
    if ranked := sorted(affected, key=lambda name: -len(affected[name])):
        said.append(joined(_affects_some(name, affected[name]) for name in ranked))
    if ranked and len(intensities(study)) > 1:
        said += filter(None, [joined(_on_levels(study, ranked[0], alpha))])
    if findings.affected(study, findings.interactions(study), alpha):
        said.append(interaction_finding(study, alpha))
    untested = [*outcomes.not_compared, *outcomes.partly_compared]
    said += [factor_finding(study, factor, alpha) for factor in untested]
    if outcomes.not_significant:
        said.append(_no_effect(outcomes.not_significant))
    if apart := findings.affected(study, ["control"] * bool(profile.model(study).apart), alpha):
        text = message(
            "{products}, outside the factorial design, differs from the average of the other "
            "products in {attributes}.",
            products=phrases.names(study, profile.model(study).apart),
            attributes=listing(apart, most=3),
        )
        said.insert(len(said) if outcomes.significant else 0, text)
    return Answer(said[0], said[1:])


def factor_finding(study: Profile, factor: str, alpha: float) -> Text:
    """Where one factor has an effect; or that it has none, or was not tested."""
    outcomes = _outcomes(study, alpha)
    if factor in outcomes.not_significant:
        return _no_effect([factor])
    if factor not in outcomes.significant:
        return message("The effect of {factor} could not be fully tested.", factor=factor)
    return _affects(factor, _some(study, findings.affected(study, [factor], alpha)))


def interaction_finding(study: Profile, alpha: float) -> Text:
    terms = findings.interactions(study)
    if attributes := findings.affected(study, terms, alpha):
        return message(
            "The effects of {factors} depend on each other for {attributes}.",
            factors=listing(name for name in study.factors if _interacting(study, name, alpha)),
            attributes=_some(study, attributes),
        )
    if _outcomes(study, alpha, terms).not_significant == terms:
        return message("No significant interaction between the factors was found.")
    return message("The interaction between the factors could not be fully tested.")


def show_factor_plots(study: Profile, settings: Settings, *, most: int = 3) -> None:
    """Show interaction plots of the attributes on which the factors have most effect.

    Parameters
    ----------
    study : Profile
        A study whose products combine two or more factors.
    settings : Settings
        Its alpha is used.
    most : int, default 3
        The number of attributes: up to six on a page, or three on a slide. A liking score goes
        first, and then those with a significant interaction.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, ["ax", "ay", "bx", "by"], effects=2).to_frame()
    >>> scores[["Fat", "Salt"]] = [list(name) for name in scores.pop("product")]
    >>> study = sk.read(scores, product=["Fat", "Salt"])
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_factor_plots(study, settings)  # doctest: +ELLIPSIS
    Run the notebook to see this figure...
    """
    interacting = findings.affected(study, findings.interactions(study), settings.alpha)
    affected = findings.affected(study, list(study.factors), settings.alpha)
    ranked = filter(None, [study.liking, *interacting, *affected, *intensities(study)])
    attributes = list(dict.fromkeys(ranked))[:most]
    finding = interaction_finding(study, settings.alpha)
    lines = message("Lines that are not parallel suggest an interaction.")
    caption = joined([message("Means ± standard error."), lines if interacting else finding])
    show.figure(plots.factor_panels(study, attributes), caption, finding=finding)


def show_levels(study: Profile, settings: Settings) -> None:
    """Show a row for each level, with where it lies significantly above or below the average.

    Parameters
    ----------
    study : Profile
        A study whose products combine two or more factors.
    settings : Settings
        Its alpha is used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, ["ax", "ay", "bx", "by"], effects=2).to_frame()
    >>> scores[["Fat", "Salt"]] = [list(name) for name in scores.pop("product")]
    >>> study = sk.read(scores, product=["Fat", "Salt"])
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_levels(study, settings)  # doctest: +ELLIPSIS
    How each level of a factor differs from the average...
    """
    outcomes = _outcomes(study, settings.alpha)
    rows: dict[str, Sequence[str]] = {}
    for name in study.factors:
        if name not in outcomes.significant:
            is_tested = name in outcomes.not_significant
            rows[name] = [message("No significant effect") if is_tested else NOT_COMPARED] * 2
            continue
        table = findings.levels(study, name, settings.alpha)
        for level in table.index.unique(1):
            sizes = findings.largest(study, table.xs(level, level=1))
            rows[_level(study, name, level)] = phrases.higher_and_lower(study, sizes)
    shown = phrases.frame(rows, message("Level of a factor"), [phrases.HIGHER, phrases.LOWER])
    interacting = findings.affected(study, findings.interactions(study), settings.alpha)
    note = message(
        "For {attributes}, the effect of one factor depends on another. There, these averages do "
        "not describe every product.",
        attributes=_some(study, interacting),
    )
    show.table(
        shown,
        message(
            "How each level of a factor differs from the average. Only the largest significant "
            "differences are listed."
        ),
        shade=phrases.grey_where_not_compared(shown),
        note=note if interacting else "",
    )


def show_factor_tables(study: Profile, settings: Settings) -> None:
    """Show the F test of each factor and interaction, and the means of each factor's levels.

    Parameters
    ----------
    study : Profile
        A study whose products combine two or more factors.
    settings : Settings
        Its alpha is used.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, ["ax", "ay", "bx", "by"], effects=2).to_frame()
    >>> scores[["Fat", "Salt"]] = [list(name) for name in scores.pop("product")]
    >>> study = sk.read(scores, product=["Fat", "Salt"])
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_factor_tables(study, settings)  # doctest: +ELLIPSIS
    The test of each factor and interaction: F, and...
    """
    table = findings.effects(study, settings.alpha)
    f, p, significant = (wide(table[column]) for column in ("F", "p_adjusted", "significant"))
    headings = {term: term.replace(":", " × ") for term in profile.model(study).terms}
    if profile.model(study).apart:
        headings["control"] = phrases.names(study, profile.model(study).apart)
    rows, shades = {}, {}
    for name in f.index:
        tests = [(f.loc[name, t], p.loc[name, t], significant.loc[name, t]) for t in headings]
        rows[name] = [tables.f_and_p(f_value, adjusted) for f_value, adjusted, _ in tests]
        shades[name] = [tables.ground(adjusted, holds) for _, adjusted, holds in tests]
    show.table(
        table,
        message("The test of each factor and interaction: F, and its adjusted p in brackets."),
        shown=phrases.frame(rows, message("Attribute"), headings.values()),
        shade=phrases.frame(shades, message("Attribute"), headings.values()),
        sheet=message("Effects"),
        note=joined([tables.SHADED, tables.notes(table)]),
    )
    for factor in study.factors:
        show_factor_means(study, factor, settings)


def show_factor_means(
    study: Profile, factor: str, settings: Settings, *, most: int | None = None
) -> None:
    """Show the means of one factor's levels, with letters, shaded where a level stands out.

    Parameters
    ----------
    study : Profile
        A study whose products combine two or more factors.
    factor : str
        The factor. Its means are taken over the levels of the others.
    settings : Settings
        Its alpha is used.
    most : int, optional
        Show only this many attributes: those that the factor affects most, if it affects any.

    Examples
    --------
    >>> import sensorykit as sk
    >>> scores = sk.simulate.profile(6, ["ax", "ay", "bx", "by"], effects=2).to_frame()
    >>> scores[["Fat", "Salt"]] = [list(name) for name in scores.pop("product")]
    >>> study, settings = sk.read(scores, product=["Fat", "Salt"]), sk.report.Settings()
    >>> sk.report.profile.show_factor_means(study, "Fat", settings)  # doctest: +ELLIPSIS
    Means for each level of Fat...
    """
    levels = findings.levels(study, factor, settings.alpha)
    if most:
        affected = findings.affected(study, [factor], settings.alpha)
        levels = levels[levels.index.isin(affected[:most], level=0)]
    if levels.empty:
        return
    shown, shade = tables.lettered(study, levels, levels, factor)
    show.table(
        levels.drop(columns="difference"),
        message("Means for each level of {factor}, over the other factors.", factor=factor),
        shown=shown,
        shade=shade,
        sheet=message("Means by {factor}", factor=factor),
        note=tables.letters_note(study, levels, levels),
        finding=factor_finding(study, factor, settings.alpha) if most else None,
    )


def _level(study: Profile, factor: str, level: str) -> str:
    is_shared = sum(level in labels for labels in study.factors.values()) > 1
    return f"{factor} {level}" if is_shared else phrases.level_name(factor, level)


def _on_levels(study: Profile, factor: str, alpha: float) -> Iterator[Text]:
    """What each of a few levels does most, where that does not depend on another factor."""
    table = findings.levels(study, factor, alpha)
    levels, interacting = list(table.index.unique(1)), _interacting(study, factor, alpha)
    # With two levels, one is the mirror image of the other.
    for level in {2: levels[1:], 3: levels}.get(len(levels), []):
        sizes = findings.largest(study, table.xs(level, level=1))
        sizes = sizes.groupby(sizes > 0).head(phrases.MOST_IN_A_CELL)  # those that the table lists
        if len(sizes := sizes.drop(interacting, errors="ignore")):
            yield phrases.high_and_low(_level(study, factor, level), sizes, most=1)


def _interacting(study: Profile, factor: str, alpha: float) -> list[str]:
    """The attributes on which a factor has a significant interaction with any other."""
    terms = [term for term in findings.interactions(study) if f":{factor}:" in f":{term}:"]
    return findings.affected(study, terms, alpha)


def _affects(factor: str, attributes: Text) -> Text:
    return message("{factor} affects {attributes}.", factor=factor, attributes=attributes)


def _affects_some(factor: str, attributes: list[str]) -> Text:
    if len(attributes) <= 3:
        return _affects(factor, listing(attributes))
    return message(
        "{factor} affects {n} attributes, such as {attributes}.",
        factor=factor,
        n=len(attributes),
        attributes=listing(attributes[:2]),
    )


def _outcomes(study: Profile, alpha: float, terms: list[str] | None = None) -> findings.Outcomes:
    """Of the factors, or of these terms. A test within sessions alone counts as a partial one."""
    table = findings.effects(study, alpha)
    table = table[table.index.isin(terms or list(study.factors), level="term")]
    outcomes = findings.outcomes(table)
    noted = table[table["p_value"].notna() & (table["note"] != "")].index.unique("term")
    return outcomes._replace(
        not_significant=[term for term in outcomes.not_significant if term not in noted],
        partly_compared=[*outcomes.partly_compared, *noted.intersection(outcomes.not_significant)],
    )


def _no_effect(factors: list[str]) -> Text:
    return message("No significant effect of {factors} was found.", factors=either(factors))


def _some(study: Profile, attributes: list[str]) -> Text:
    """A few attributes by name, and more by their number."""
    if len(attributes) <= 3:
        return listing(attributes)
    total = len(intensities(study))
    return message("{n} of the {total} attributes", n=len(attributes), total=total)
