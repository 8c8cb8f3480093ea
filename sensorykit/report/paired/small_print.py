"""The notes on a paired study's models, and its methods."""

from collections.abc import Iterable

from ... import paired
from ...messages import Text, joined, message
from ...study import Paired
from ...words import listing, percent
from .. import parts
from ..settings import Settings
from .page_one import has_ties

REFERENCE = "Linander et al. (2019), doi:10.1016/j.foodqual.2019.01.010"


def model_notes(study: Paired) -> list[Text]:
    """Collect what is unusual about the models, in notes that name no assessor.

    Parameters
    ----------
    study : Paired
        The study of the report.

    Returns
    -------
    list of str
        Each note once, led by the attributes that it is about.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.model_notes(study)[0]
    'Silky 0 min: H was never chosen, so its d′ is −∞ and the data give only a bound.'
    """
    fits = [paired.fit(study, name) for name in study.attributes]
    return grouped(
        (fit.attribute, note)
        for fit in fits
        for note in fit.notes
        if note not in fit.assessor_notes
    )


def assessor_notes(study: Paired) -> list[Text]:
    """Collect the notes on assessors who always gave one answer. They are for the panel leader.

    Parameters
    ----------
    study : Paired
        The study of the report.

    Returns
    -------
    list of str
        Each note once, led by the attributes that it is about.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> sk.report.paired.assessor_notes(study)
    ['Silky 0 min: Assessors 9 and 23 chose the control every time.']
    """
    return grouped(
        (name, note) for name in study.attributes for note in paired.fit(study, name).assessor_notes
    )


def methods(study: Paired, settings: Settings) -> list[Text]:
    """Describe the analysis, for the end of the report.

    Parameters
    ----------
    study : Paired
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
    >>> study = sk.datasets.skin_cream().select("Silky 0 min")
    >>> len(sk.report.paired.methods(study, sk.report.Settings()))
    2
    """
    model = message(
        "Each attribute was analysed with a Thurstonian mixed model, in which the products are "
        "fixed effects and the assessors random. The assessor × product interaction stays in the "
        "estimates where its test has p < 0.05, and the intervals always allow for it."
    )
    ties = message("“No difference” answers are modelled by a threshold, as in the 2-AC protocol.")
    tests = message(
        "Products are tested against the control at the {alpha} level, with Holm's adjustment "
        "for the number of products.",
        alpha=percent(settings.alpha),
    )
    attributes = message("The adjustment for the number of attributes is Benjamini and Hochberg's.")
    source = message("The model is that of {reference}.", reference=REFERENCE)
    sentences = [model, ties] if has_ties(study) else [model]
    sentences += [tests, attributes] if len(study.attributes) > 1 else [tests]
    return [joined(sentences), joined([source, parts.software()])]


def grouped(notes: Iterable[tuple[str, str]]) -> list[Text]:
    """From (attribute, note) pairs: each note once, led by the attributes that it is about."""
    about: dict[str, dict[str, None]] = {}
    for attribute, note in notes:
        about.setdefault(note, {})[attribute] = None
    return [parts.labelled(listing(names, most=6), note) for note, names in about.items() if note]
