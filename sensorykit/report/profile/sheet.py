"""What one assessor is told in private: about themselves alone, and kindly."""

import pandas as pd

from ... import profile
from ...plots.units import printed
from ...profile.assessors.standing import DIFFERS, FOLLOWS
from ...show import Paragraph
from ...study import Profile
from ...words import count, listing
from .panel import lagging, why_no_standing

CLEAR = 0.7  # a correlation worth mentioning
# The most useful first.
PRACTICE = {
    "reversed": (
        "Check the direction of the scale.",
        "On {} you put the products in the opposite order to the others. This is a common slip: "
        "ask which end means more.",
    ),
    "disagrees": (
        "Revisit the definition.",
        "On {} you noticed other differences than the panel did. Tasting the references together "
        "will show whether you mean the same thing.",
    ),
    "flat": (
        "Try the references.",
        "On {} you gave every product the same score. People differ in what they can perceive, "
        "and a strong reference will show whether you pick it up.",
    ),
    "noisy": (
        "Practise on repeats.",
        "On {} your scores for the same product varied more than the others'. A few blind repeats "
        "usually help.",
    ),
    "narrow": (
        "Use more of the scale.",
        "On {} your scores lay closer together than the panel's. References from both ends help.",
    ),
    "wide": (
        "Check the anchors.",
        "On {} your scores lay further apart than the panel's. Compare the ends of your scale "
        "with the references.",
    ),
}


def own_standing(study: Profile, assessor: str, *, alpha: float = 0.05) -> list[Paragraph]:
    """An assessor's standing, what they did well, and their level."""
    table = profile.assessor_summary(study, alpha=alpha)
    own = table.loc[assessor]
    said: list[Paragraph] = []
    if own["standing"] == FOLLOWS:
        said.append(("You follow the panel.", "Overall you find the differences that others find."))
    elif own["standing"] == DIFFERS:
        rest = "That may be no more than a different reading of some terms, and is worth a talk."
        said.append(("This time you saw the products differently from the panel.", rest))
    else:
        reason = why_no_standing(study, alpha) or "your scores give too little evidence either way"
        said.append(("We cannot yet say how closely you follow the panel:", f"{reason}."))

    judged = _judged(study, assessor, alpha)
    text = []
    if len(best := judged["correlation"][judged["correlation"] >= CLEAR].nlargest(3)):
        text.append(f"You agreed best with the panel on {listing(best.index)}.")
    if pd.notna(own["discriminates"]):
        text.append(
            f"Of the {count(len(judged), 'attribute')} on which the products differ, your scores "
            f"alone told them apart on {own['discriminates']}; a typical assessor's did on "
            f"{table['discriminates'].median():g}."
        )
    size = printed(study, study.attributes[0], abs(own["level"]))
    if float(size) > 0:
        side = "higher" if own["level"] > 0 else "lower"
        text.append(f"You score {size} {side} than the panel on average, which does no harm.")
    return [*said, " ".join(text)] if text else said


def to_practise(
    study: Profile, assessor: str, *, alpha: float = 0.05, most: int = 3
) -> list[Paragraph]:
    """At most `most` things to practise, from the assessor's flags and standing."""
    flags = profile.feedback(study, alpha=alpha).xs(assessor, level="assessor")
    advice: list[Paragraph] = [
        (lead_in, text.format(listing(flags.index[flags[flag]], most=3)))
        for flag, (lead_in, text) in PRACTICE.items()
        if flags[flag].any()
    ]
    table = profile.assessor_summary(study, alpha=alpha)
    judged = _judged(study, assessor, alpha)
    # With few products this is too little for a flag, and still no ground for praise.
    opposed = judged.index[
        (judged["correlation"] <= -CLEAR) & (judged["p_discrimination"] <= alpha)
    ]
    if len(opposed) and not flags["reversed"].any():
        text = f"On {listing(opposed, most=3)} your scores ran the other way from the panel's."
        advice.insert(0, (PRACTICE["reversed"][0], f"{text} That may be chance, but do ask."))
    weakest = listing(judged["correlation"].fillna(0).nsmallest(3).index)
    if weakest and table.loc[assessor, "standing"] == DIFFERS:
        advice.append(("Taste along with the panel leader.", f"Start with {weakest}."))
    if assessor in lagging(table["discriminates"]).index:
        text = "Rank a few references that lie close together, and then do it again blind."
        advice.append(("Sharpen small differences.", text))
    return advice[:most] or ["Nothing stands out beyond chance. Keep scoring as you do."]


def own_attributes(study: Profile, assessor: str, most: int, *, alpha: float = 0.05) -> list[str]:
    """Up to `most` of the attributes that they scored: any with a flag, and then the clearest."""
    scored = profile.performance(study).xs(assessor, level="assessor")["level"].notna()
    flags = profile.feedback(study, alpha=alpha).xs(assessor, level="assessor").any(axis=1)
    table = profile.verdicts(study, alpha=alpha).assign(flagged=flags)[scored]
    chosen = table.sort_values(["flagged", "F"], ascending=False).index[:most]
    return [name for name in study.attributes if name in chosen]


def own_table(study: Profile, assessor: str, *, alpha: float = 0.05) -> pd.DataFrame:
    """An assessor's figures on each attribute, beside the panel's."""
    table = profile.performance(study)
    own = table.xs(assessor, level="assessor")
    panel = profile.mean_table(study).mean()
    columns = {
        "Your level": panel + own["level"],
        "Panel's level": panel,
        "Agreement": _judged(study, assessor, alpha)["correlation"],
        "Your repeat SD": own["repeatability"],
        "Typical repeat SD": table["repeatability"].groupby(level="attribute").median(),
    }
    return pd.DataFrame(columns, own.index).dropna(axis=1, how="all").rename_axis("Attribute")


def _judged(study: Profile, assessor: str, alpha: float) -> pd.DataFrame:
    """Their performance on the attributes that separate the products."""
    own = profile.performance(study).xs(assessor, level="assessor")
    return own[profile.verdicts(study, alpha=alpha)["significant"]]
