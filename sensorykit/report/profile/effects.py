"""Sentences and tables on a profile's factors, serving order and replicates."""

import numpy as np
import pandas as pd

from ... import profile
from ...common.multiplicity import holm
from ...plots.products import wide
from ...plots.units import printed
from ...show import Paragraph
from ...study import Profile
from ...words import MISSING, listing, number, p_value, share_of


def effects_table(study: Profile, *, alpha: float = 0.05) -> pd.DataFrame:
    """Attribute by attribute: which factors or interactions matter, and each one's F and p."""
    f, p = wide(profile.effects(study)["F"]), _p_values(study)
    holds = _p_values(study, "p_adjusted") <= alpha

    def what_matters(name: str) -> str:
        found = p.columns[p.loc[name] <= alpha]
        named = [_term_name(term) + ("" if holds.loc[name, term] else "?") for term in found]
        return ", ".join(named) or (MISSING if p.loc[name].isna().all() else "Nothing shown")

    columns = {("", "What matters"): p.index.to_series().map(what_matters)}
    for term in p.columns:
        columns[_term_name(term), "F"] = f[term].map(lambda value: number(value, 1))
        columns[_term_name(term), "p"] = p[term].map(p_value)
    return pd.DataFrame(columns).rename_axis("Attribute")


def effects_finding(study: Profile, *, alpha: float = 0.05) -> str:
    """On how many attributes the factors interact."""
    p, adjusted = _p_interaction(study)
    if p.isna().all():
        return f"The design cannot show whether {listing(study.factors)} interact"
    if where := _where(p, adjusted, alpha):
        return f"{listing(study.factors)} interact {where}"
    return f"{listing(study.factors)} were not shown to interact"


def factor_finding(study: Profile, factor: str, *, alpha: float = 0.05) -> str:
    """On how many attributes a factor matters."""
    if _p_values(study)[factor].isna().all():
        return f"{factor} could not be tested in this design"
    if where := _where(_p_values(study)[factor], _p_values(study, "p_adjusted")[factor], alpha):
        return f"{factor} matters {where}"
    return f"{factor} was not shown to matter on average"


def about_factors(study: Profile, *, alpha: float = 0.05) -> list[Paragraph]:
    """For each factor, where it matters and how much at most; and where the factors interact."""
    said: list[Paragraph] = []
    for factor in study.factors:
        text = factor_finding(study, factor, alpha=alpha).removeprefix(f"{factor} ")
        means = wide(profile.factor_means(study, factor, alpha=alpha)["mean"])
        means = means[_p_values(study, "p_adjusted")[factor] <= alpha]
        if len(means):
            spans = means.max(axis=1) - means.min(axis=1)
            name = spans.idxmax()
            high, low = (
                f"{factor} {level}" if level.isdigit() else level
                for level in (means.loc[name].idxmax(), means.loc[name].idxmin())
            )
            where = f", most on {name}" if len(means) > 1 else ""
            text += f"{where}: {high} averages {printed(study, name, spans.max())} above {low}"
        said.append((factor, f"{text}."))
    p, adjusted = _p_interaction(study)
    advice = "A small interaction may still exist." if p.notna().any() else ""
    if _where(p, adjusted, alpha):
        advice = "There the effect of one depends on the other, so go by the combinations."
        if 0 < len(others := p.index[p > alpha]) <= 4:
            advice += f" None was shown on {listing(others)}."
    return [*said, (f"{effects_finding(study, alpha=alpha)}.", advice)]


def shifted(effect: pd.DataFrame, *, alpha: float = 0.05) -> list[str]:
    """The attributes whose `p_value` passes after Holm's adjustment for their number."""
    return list(effect.index[holm(effect["p_value"]) <= alpha])


def order_sentence(study: Profile, *, alpha: float = 0.05) -> str:
    """Whether the place in the serving order changed the scores."""
    effect = profile.order_effect(study)
    if effect["p_value"].isna().all():
        return f"The serving order could not be tested. {effect['note'].iloc[0]}"
    if not (names := shifted(effect, alpha=alpha)):
        return "The serving order was not shown to change any score."
    name = (effect["shift"] / effect["product_range"])[names].idxmax()
    first, shift = effect.loc[name, ["first", "shift"]]
    products = np.ptp(profile.mean_table(study)[name].dropna())
    it = f"On {name} it" if len(names) > 1 else "It"
    side = "above" if first > 0 else "below"
    return (
        f"The serving order changed the scores on {listing(names, most=3)}. {it} moved them by up "
        f"to {printed(study, name, shift)}, where the products differ by up to "
        f"{printed(study, name, products)}; the first sample scored "
        f"{printed(study, name, abs(first))} {side} the later ones."
    )


def replicates(effect: pd.DataFrame, *, alpha: float = 0.05) -> str:
    """Whether the panel drifted between replicates, from `profile.replicate_effect`."""
    if effect["p_value"].isna().all():
        return "There are no replicates to compare."
    if not (names := shifted(effect, alpha=alpha)):
        return "No attribute was scored clearly higher in one replicate than in another."
    sizes = [f"{name} (by {effect.loc[name, 'shift']:.2g})" for name in names]
    return (
        f"The panel's scores moved between replicates on {listing(sizes, most=4)}. "
        "Check whether the samples or the conditions changed."
    )


def replicate_sentences(study: Profile, *, alpha: float = 0.05) -> str:
    """Whether the panel's level, or the differences between the products, changed on repeating."""
    drift = replicates(profile.replicate_effect(study), alpha=alpha)
    effect = profile.product_by_replicate(study)
    if effect["p_value"].isna().all():
        return drift
    if not (names := shifted(effect, alpha=alpha)):
        return f"{drift} The differences between the products were not shown to change."
    return (
        f"{drift} The differences between the products changed from one replicate to another on "
        f"{listing(names, most=6)}. Samples or days varied there, so another batch may not "
        "repeat these results."
    )


def _term_name(term: str) -> str:
    return term.replace(":", " × ")


def _p_values(study: Profile, column: str = "p_value") -> pd.DataFrame:
    """Attributes × the factors and their interactions."""
    return wide(profile.effects(study)[column])[list(profile.model(study).terms)]


def _p_interaction(study: Profile) -> tuple[pd.Series, pd.Series]:
    """For each attribute, the plain and adjusted test of any interaction. There may be four."""
    p, adjusted = (
        _p_values(study, column).drop(columns=list(study.factors))
        for column in ("p_value", "p_adjusted")
    )
    return p.min(axis=1) * p.count(axis=1), adjusted.min(axis=1) * p.count(axis=1)


def _where(p: pd.Series, adjusted: pd.Series, alpha: float) -> str:
    """The attributes that pass, and how many still do when their number is allowed for."""
    found, firm = p.index[p <= alpha], int((adjusted <= alpha).sum())
    if not firm:
        return ""
    which = listing(found) if len(found) <= 2 else f"{share_of(len(found), len(p))} attributes"
    doubt = f" ({len(found) - firm} unconfirmed)" if firm < len(found) else ""
    return f"on {which}{doubt}"
