"""What one assessor is told in private: about themselves alone, and kindly."""

import pandas as pd

from ... import profile
from ...messages import Text, joined, message
from ...plots.units import decimals, printed
from ...profile.assessors.standing import DIFFERS, FOLLOWS
from ...show import Paragraph
from ...study import Profile
from ...words import brief, listing
from ..settings import Settings
from . import findings, panel

STRONG = 0.7  # a correlation worth mentioning


def overall(study: Profile, assessor: str, settings: Settings) -> list[Paragraph]:
    """Tell an assessor how they agree with the panel, what they did well, and their level.

    Parameters
    ----------
    study : Profile
        A descriptive analysis by a trained panel.
    assessor : str
        The reader of the sheet.
    settings : Settings
        Its alpha is used.

    Returns
    -------
    list
        Paragraphs for `sk.show.text`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> paragraphs = sk.report.profile.overall(study, "1", settings)
    """
    table, judged = panel.summary(study, settings.alpha), _judged(study, assessor, settings.alpha)
    row, said = table.loc[assessor], []
    if len(best := judged["correlation"][judged["correlation"] >= STRONG].nlargest(3)):
        names = listing(best.index)
        said.append(message("You agreed best with the panel on {attributes}.", attributes=names))
    if pd.notna(row["discriminates"]):
        said.append(
            message(
                "Your scores alone discriminated between the products on {n} of the {total} "
                "attributes in which they differ. A typical assessor’s did on {typical}.",
                n=int(row["discriminates"]),
                total=len(judged),
                typical=brief(table["discriminates"].median()),
            )
        )
    if round(row["level"], decimals(study)):
        said.append(
            message(
                "On average your scores differ from the panel’s by {size}, which does no harm.",
                size=printed(study, study.attributes[0], row["level"], signed=True),
            )
        )
    standing = _standing(study, row["standing"], settings.alpha)
    return [standing, joined(said)] if said else [standing]


def to_practise(
    study: Profile, assessor: str, settings: Settings, *, most: int = 3
) -> list[Paragraph]:
    """Tell an assessor what to practise, the most useful first.

    Parameters
    ----------
    study : Profile
        A descriptive analysis by a trained panel.
    assessor : str
        The reader of the sheet.
    settings : Settings
        Its alpha is used.
    most : int, default 3
        The largest number of points.

    Returns
    -------
    list
        Points for `sk.show.bullets`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> points = sk.report.profile.to_practise(study, "1", settings)
    """
    alpha = settings.alpha
    flags = panel.flags(study, alpha).xs(assessor, level="assessor")
    advice: list[Paragraph] = [
        (panel.TRAINING[flag], _explained(flag, listing(flags.index[flags[flag]], most=3)))
        for flag in ("reversed", "disagrees", "flat", "noisy", "narrow", "wide")
        if flags[flag].any()
    ]
    judged = _judged(study, assessor, alpha)
    # With few products this is too little for a flag, and still no ground for praise.
    is_opposed = (judged["correlation"] <= -STRONG) & (judged["p_discrimination"] <= alpha)
    if is_opposed.any() and not flags["reversed"].any():
        text = message(
            "For {attributes} your scores ran the other way from the panel’s. That may be chance, "
            "but do ask.",
            attributes=listing(judged.index[is_opposed], most=3),
        )
        advice.insert(0, (panel.TRAINING["reversed"], text))
    weakest = listing(judged["correlation"].fillna(0).nsmallest(3).index)
    if weakest and panel.summary(study, alpha).loc[assessor, "standing"] == DIFFERS:
        start = message("Start with {attributes}.", attributes=weakest)
        advice.append((message("Assess some samples together with the panel leader."), start))
    if assessor in panel.lagging(study, alpha):
        text = message("Rank a few references that lie close together, and then do it again blind.")
        advice.append((message("Practise on small differences."), text))
    return advice[:most] or [message("No weakness stands out. Keep scoring as you do.")]


def own_table(study: Profile, assessor: str, settings: Settings, *, most: int = 30) -> pd.DataFrame:
    """Tabulate an assessor's figures for each attribute, beside the panel's.

    Parameters
    ----------
    study : Profile
        A descriptive analysis by a trained panel.
    assessor : str
        The reader of the sheet.
    settings : Settings
        Its alpha is used.
    most : int, default 30
        The largest number of rows. Flagged attributes go first, then those with the largest F.

    Returns
    -------
    pandas.DataFrame
        A row for each attribute that they scored: their level and the panel's, their agreement,
        and with replicates their repeatability SD and the typical one.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> table = sk.report.profile.own_table(study, "1", settings)
    """
    table = profile.performance(study)
    theirs, level = table.xs(assessor, level="assessor"), profile.mean_table(study).mean()
    columns = {
        message("Your level"): level + theirs["level"],
        message("Panel’s level"): level,
        message("Agreement"): _judged(study, assessor, settings.alpha)["correlation"],
        message("Your repeatability SD"): theirs["repeatability"],
        message("Typical repeatability SD"): table["repeatability"].groupby(level=0).median(),
    }
    flagged = panel.flags(study, settings.alpha).xs(assessor, level="assessor").any(axis=1)
    ranked = findings.verdicts(study, settings.alpha).assign(flagged=flagged)
    ranked = ranked[theirs["level"].notna()].sort_values(["flagged", "F"], ascending=False)
    rows = theirs.index[theirs.index.isin(ranked.index[:most])]
    figures = pd.DataFrame(columns, rows).set_axis(pd.Index(list(columns), dtype=object), axis=1)
    return figures.dropna(axis=1, how="all")


def _standing(study: Profile, standing: str, alpha: float) -> Paragraph:
    if standing == FOLLOWS:
        rest = message("Overall, you find the differences that the others find.")
        return message("You agree with the panel."), rest
    if standing == DIFFERS:
        rest = message("You may just read some terms differently, which is worth a talk.")
        return message("This time you saw the products differently from the panel."), rest
    reason = panel.why_no_standing(study, alpha)
    return (
        message("We cannot yet say how well you agree with the panel."),
        reason or message("Your scores give too little evidence either way."),
    )


def _explained(flag: str, attributes: Text) -> Text:
    return {
        "reversed": message(
            "For {attributes} you put the products in the opposite order to the others. This is a "
            "common slip: ask which end of the scale means more.",
            attributes=attributes,
        ),
        "disagrees": message(
            "For {attributes} you noticed other differences than the panel did.",
            attributes=attributes,
        ),
        "flat": message(
            "For {attributes} you gave every product the same score. People differ in what they "
            "can perceive, and a strong reference will show whether you pick it up.",
            attributes=attributes,
        ),
        "noisy": message(
            "For {attributes} your scores for the same product varied more than the others’.",
            attributes=attributes,
        ),
        "narrow": message(
            "For {attributes} your scores lay closer together than the panel’s.",
            attributes=attributes,
        ),
        "wide": message(
            "For {attributes} your scores lay further apart than the panel’s.",
            attributes=attributes,
        ),
    }[flag]


def _judged(study: Profile, assessor: str, alpha: float) -> pd.DataFrame:
    """Their performance on the attributes with a significant product effect."""
    theirs = profile.performance(study).xs(assessor, level="assessor")
    return theirs[findings.verdicts(study, alpha)["significant"]]
