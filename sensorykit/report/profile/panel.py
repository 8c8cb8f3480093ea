"""Panel performance, for the panel leader. None of it is for a client."""

import pandas as pd

from ... import profile, show
from ...errors import DataError
from ...messages import Text, joined, message, plural
from ...plots.units import decimals, wide
from ...profile.assessors.standing import DIFFERS, FOLLOWS, NOT_SHOWN
from ...study import Profile, once
from ...study.notes import assessors_named
from ...words import listing, number
from .. import parts
from ..settings import Settings
from . import findings

MOST_LISTED = 64
STANDINGS = {
    FOLLOWS: message("Agrees"),
    NOT_SHOWN: message("Not demonstrated"),
    DIFFERS: message("Disagrees"),
}
TRAINING = {
    "reversed": message("Check the direction of the scale."),
    "disagrees": message("Go over the definition with reference samples."),
    "noisy": message("Practise on blind replicates."),
    "flat": message("Check that the attribute is perceived."),
    "narrow": message("Practise with references from both ends of the scale."),
    "wide": message("Agree on anchors for the scale."),
}


@once
def summary(study: Profile, alpha: float) -> pd.DataFrame:
    return profile.assessor_summary(study, alpha=alpha)


@once
def flags(study: Profile, alpha: float) -> pd.DataFrame:
    return profile.feedback(study, alpha=alpha)


def caveats(study: Profile, alpha: float) -> list[Text]:
    """What page one tells the panel leader."""
    said = []
    if (summary(study, alpha)["standing"] == DIFFERS).any():
        said.append(agreement_finding(study, alpha))
    if to_train(study, alpha):
        said.append(training_finding(study, alpha))
    return (
        [*said, message("All scores are included. The appendix has the details.")] if said else []
    )


def show_panel(study: Profile, settings: Settings) -> None:
    """Show each assessor's agreement, discrimination, scaling, repeatability and level.

    Parameters
    ----------
    study : Profile
        A descriptive analysis by a trained panel.
    settings : Settings
        Its alpha is used.

    Notes
    -----
    The text also says what would change without the assessors who disagree with the panel, or who
    reversed a scale. Of a large panel, the table has the 64 who need most attention.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_panel(study, settings)  # doctest: +ELLIPSIS
    Agreement with the panel was demonstrated for 5 of...
    """
    table, finding = summary(study, settings.alpha), agreement_finding(study, settings.alpha)
    show.text((finding, why_no_standing(study, settings.alpha)))
    if few := lagging(study, settings.alpha):
        text = message(
            "These assessors discriminate on at most a third as many attributes as a typical "
            "assessor: {assessors}.",
            assessors=assessors_named(few),
        )
        show.text(text)
    if said := without_outliers(study, settings.alpha):
        show.text(said)
    headings = {
        "standing": message("With the panel"),
        "agreement": message("Agreement"),
        "discriminates": message("Attributes discriminated"),
        "scaling": message("Scaling"),
        "repeatability": message("Repeatability SD"),
        "level": message("Level"),
    }
    shown = table.loc[assessors_to_watch(study, settings, MOST_LISTED), list(headings)]
    shown["standing"] = pd.Series([STANDINGS[k] for k in shown["standing"]], shown.index, object)
    shown = shown.dropna(axis=1, how="all")
    show.table(
        table,
        message("Each assessor over all attributes."),
        shown=shown.set_axis(pd.Index([headings[k] for k in shown], dtype=object), axis=1),
        decimals=max(decimals(study) + 1, 2),
        sheet=message("Assessors"),
        note=message(
            "Agreement is one correlation with the other assessors, over all attributes. Scaling "
            "is the median slope on the panel, where 1 is average. Level is the mean score minus "
            "the panel’s. “Not demonstrated” is a lack of evidence, and no sign of disagreement."
        ),
        finding=finding,
    )


def show_training(study: Profile, settings: Settings) -> None:
    """Show who needs what training: the weaknesses that are significant after adjustment.

    Parameters
    ----------
    study : Profile
        A descriptive analysis by a trained panel.
    settings : Settings
        Its alpha is used, with Holm's adjustment over every assessor, attribute and check.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_training(study, settings)  # doctest: +ELLIPSIS
    No assessor has a significant weakness on any attribute...
    """
    rows, table = [], flags(study, settings.alpha)
    for assessor, row in table.groupby(level="assessor", sort=False).any().iterrows():
        for flag in row.index[row]:
            flagged = table[flag].xs(assessor, level="assessor")
            attributes = listing(flagged.index[flagged], most=5)
            rows.append([assessor, profile.FLAGS[flag], attributes, TRAINING[flag]])
    finding = training_finding(study, settings.alpha)
    if not rows:
        show.text(finding)
        return
    headings = [message("Assessor"), message("Weakness"), message("Attributes")]
    columns = pd.Index([*headings, message("Suggested training")], dtype=object)
    show.table(
        pd.DataFrame(sorted(rows, key=lambda row: row[0]), columns=columns, dtype=object),
        message("Who needs what training."),
        sheet=message("Training"),
        note=message(
            "A panel is put through hundreds of checks, and some fail by chance. A weakness on an "
            "attribute is listed only if it is significant after adjustment for that."
        ),
        finding=finding,
    )


def assessors_to_watch(study: Profile, settings: Settings, most: int) -> list[str]:
    """Choose the assessors who need most attention, where a figure has no room for all.

    Parameters
    ----------
    study : Profile
        A descriptive analysis by a trained panel.
    settings : Settings
        Its alpha is used.
    most : int
        How many to choose: first those who disagree with the panel, then the most flagged.

    Returns
    -------
    list of str
        In the study's order.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> assessors = sk.report.profile.assessors_to_watch(study, settings, most=2)
    """
    n_flags = flags(study, settings.alpha).sum(axis=1).groupby(level="assessor").sum()
    table = summary(study, settings.alpha)
    table = table.assign(differs=table["standing"] == DIFFERS, n_flags=n_flags)
    ranked = table.sort_values(["differs", "n_flags", "agreement"], ascending=[False, False, True])
    return [assessor for assessor in study.assessors if assessor in ranked.index[:most]]


def attributes_to_watch(study: Profile, settings: Settings, most: int) -> dict[str, list[str]]:
    """Choose attributes for a closer look at the panel, with the assessors to name on each.

    Parameters
    ----------
    study : Profile
        A descriptive analysis by a trained panel.
    settings : Settings
        Its alpha is used.
    most : int
        How many to choose: first the most flagged, then those with the largest product F.

    Returns
    -------
    dict
        For each attribute, those who are flagged on it and those who disagree with the panel.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> attributes = sk.report.profile.attributes_to_watch(study, settings, most=1)
    """
    flagged = wide(flags(study, settings.alpha).any(axis=1))
    differs = summary(study, settings.alpha)["standing"] == DIFFERS
    table = findings.verdicts(study, settings.alpha).assign(n_flags=flagged.sum(axis=1))
    chosen = table.sort_values(["n_flags", "F"], ascending=False).index[:most]
    return {
        name: [*row.index[row], *row.index[differs & ~row]]
        for name, row in flagged.iterrows()
        if name in chosen
    }


def agreement_finding(study: Profile, alpha: float) -> Text:
    standing = summary(study, alpha)["standing"]
    n_agree, n_differ = ((standing == word).sum() for word in (FOLLOWS, DIFFERS))
    if n_differ:
        return plural(
            "{n} assessor disagrees with the rest of the panel.",
            "{n} assessors disagree with the rest of the panel.",
            n_differ,
        )
    if why_no_standing(study, alpha):
        return message("The assessors’ agreement could not be judged.")
    if n_agree == len(standing):
        return message("Every assessor agrees with the panel.")
    return message(
        "Agreement with the panel was demonstrated for {n} of the {total} assessors.",
        n=n_agree,
        total=len(standing),
    )


def to_train(study: Profile, alpha: float) -> set[str]:
    """The assessors with a weakness that is significant after adjustment."""
    flagged = flags(study, alpha).any(axis=1)
    return set(flagged[flagged].index.unique("assessor"))


def training_finding(study: Profile, alpha: float) -> Text:
    if not (who := to_train(study, alpha)):
        return message("No assessor has a significant weakness on any attribute.")
    return plural(
        "{n} assessor would gain from training.",
        "{n} assessors would gain from training.",
        len(who),
    )


def why_no_standing(study: Profile, alpha: float) -> str:
    """Why nobody could be shown to agree with the panel; empty if they could."""
    if study.servings.astype(bool).sum(axis=1).max() <= 3:
        return message("Three products or fewer are too few to demonstrate agreement.")
    agrees = summary(study, alpha)["standing"] == FOLLOWS
    if not findings.separating(study, alpha) and agrees.mean() < 0.5:
        return message("The panel found no significant differences to agree on.")
    return ""


def lagging(study: Profile, alpha: float) -> list[str]:
    """Those who discriminate on at most a third as many attributes as a typical assessor."""
    counts = summary(study, alpha)["discriminates"].dropna().astype(int)
    return list(counts.index[counts <= counts.median() / 3]) if counts.median() >= 3 else []


def without_outliers(study: Profile, alpha: float) -> Text | None:
    """What changes without those who disagree with the panel, or who reversed a scale."""
    differs = summary(study, alpha)["standing"] == DIFFERS
    turned = flags(study, alpha)["reversed"].groupby(level="assessor").any()
    if not (who := [label for label in study.assessors if differs[label] or turned[label]]):
        return None
    lead_in = message("Without {assessors}", assessors=assessors_named(who))
    too_few = parts.labelled(lead_in, message("Too few scores are left to compare all products."))
    try:
        rest = study.without(assessors=who)
    except DataError:
        return too_few
    if rest.products != study.products:
        return too_few
    before, after = (set(findings.separating(part, alpha)) for part in (study, rest))
    said = []
    if gained := [name for name in study.attributes if name in after - before]:
        said.append(message("The products also differ in {names}.", names=listing(gained, most=5)))
    if lost := [name for name in study.attributes if name in before - after]:
        names = listing(lost, most=5)
        said.append(message("The differences in {names} are no longer significant.", names=names))
    moved = (profile.mean_table(rest) - profile.mean_table(study)).abs().max()
    said = said or [message("The same attributes separate the products.")]
    said.append(
        message(
            "No mean moves by more than {size}. The rest of this report includes their scores.",
            size=number(moved.max(), decimals(study) + 1),
        )
    )
    return parts.labelled(lead_in, joined(said))
