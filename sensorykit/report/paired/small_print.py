"""The notes on a paired study's models, and its methods."""

from collections.abc import Iterable, Mapping

from ...paired import Fit
from ...show import Paragraph
from ...study import Paired
from ...words import listing, percent
from .. import parts
from .page_one import has_ties


def grouped(notes: Iterable[tuple[str, str]]) -> list[Paragraph]:
    """From (attribute, note) pairs: each note once, led by the attributes that it is about."""
    about: dict[str, dict[str, None]] = {}
    for attribute, note in notes:
        about.setdefault(note, {})[attribute] = None
    return [(f"{listing(names, most=6)}:", note) for note, names in about.items() if note]


def model_notes(fits: Mapping[str, Fit]) -> list[Paragraph]:
    """The fits' notes that name no assessor."""
    return grouped(
        (name, note)
        for name, fit in fits.items()
        for note in fit.notes
        if note not in fit.assessor_notes
    )


def assessor_notes(fits: Mapping[str, Fit]) -> list[Paragraph]:
    return grouped((name, note) for name, fit in fits.items() for note in fit.assessor_notes)


def methods(study: Paired, alpha: float, permutations: int, seed: int) -> list[Paragraph]:
    threshold = (
        "The threshold τ is the perceived difference below which the answer is “no difference”, "
        "and the control is chosen at the same distance on the other side."
        if has_ties(study)
        else "The threshold τ is 0, since there are no “no difference” answers."
    )
    return [
        f"The assessor effect b and the interaction d are normal. {threshold} The likelihood is "
        "integrated numerically, and the interaction stays in the estimates where its test has "
        "p < 0.05. Intervals allow for a small panel and for an interaction that the test missed. "
        f"Verdicts against the control are at {percent(alpha)}, with Holm's adjustment within an "
        "attribute. Where page one allows for the number of attributes, it applies Benjamini and "
        "Hochberg's rule to each one's smallest p-value. The two variance tests allow for 0 being "
        f"a boundary. The product test's p-value comes from {permutations:,} permutations (seed "
        f"{seed}) that relabel the products within each assessor.",
        "The model is that of Linander, Christensen, Cleaver and Brockhoff (2019), Food Quality "
        f"and Preference 75, 220–229, doi:10.1016/j.foodqual.2019.01.010. {parts.software()}",
    ]
