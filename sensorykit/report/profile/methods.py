"""The statistician's appendix: the methods in words, and the paper's comparison of methods."""

import pandas as pd

from ... import profile, show
from ...messages import joined, message
from ...plots.units import intensities
from ...study import Profile
from ...words import p_value, percent
from .. import consumer, parts
from ..settings import Settings
from . import phrases, tables

PERMUTATION_PAPER = "Großmann et al. (2023), doi:10.1016/j.foodqual.2022.104792"
MIXED_MODEL_PAPER = "Kuznetsova et al. (2017), doi:10.18637/jss.v082.i13"
MAM_EFFECTS = {
    "assessor": message("Assessor"),
    "product": message("Product"),
    "scaling": message("Scaling"),
    "disagreement": message("Disagreement"),
}


def show_methods(study: Profile, settings: Settings) -> None:
    """Describe the model, the adjustments and the software behind the report.

    Parameters
    ----------
    study : Profile
        The study of the report.
    settings : Settings
        The settings of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> settings = sk.report.Settings()
    >>> sk.report.profile.show_methods(study, settings)  # doctest: +ELLIPSIS
    P-values come from a permutation test that permutes the...
    """
    level = message("The significance level is {alpha}.", alpha=percent(settings.alpha))
    if len(study.products) == 1:
        show.text(*consumer.methods(study, settings), joined([level, parts.software()]))
        return
    source = ""
    if intensities(study):
        model = profile.model(study)
        paper = MIXED_MODEL_PAPER if model.mixed else PERMUTATION_PAPER
        source = message("The tests of the product effect build on {source}.", source=paper)
        draws = message(
            "There were {n} permutations, with seed {seed}.",
            n=settings.permutations,
            seed=str(settings.seed),
        )
        show.text(joined([model.reason, model.description, "" if model.mixed else draws]))
    if len(intensities(study)) > 1:
        text = message(
            "Page one and the shading rest on results that remain significant after Benjamini and "
            "Hochberg’s adjustment over the attributes. Differences from the average product are "
            "t tests, with Holm’s adjustment within an attribute. Tests of the serving order and "
            "the replicates have Holm’s adjustment over the attributes."
        )
        show.text(text)
    if intensities(study) and (study.factors or len(study.replicates) > 1):
        text = message(
            "For CATA terms, and where some products lie at an end of the scale, the tests of "
            "interactions have the Greenhouse–Geisser correction."
        )
        show.text(text)
    show.text(*consumer.methods(study, settings), joined([level, source, parts.software()]))


def show_mam(mam: pd.DataFrame) -> None:
    """Show the mixed assessor model, with a row for each attribute.

    Parameters
    ----------
    mam : pandas.DataFrame
        The result of `sk.profile.mam`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> sk.report.profile.show_mam(sk.profile.mam(study))  # doctest: +ELLIPSIS
    The mixed assessor model (MAM): F, and in brackets...
    """
    f, p = (mam[column].unstack(sort=False) for column in ("F", "p_value"))
    effects = [effect for effect in MAM_EFFECTS if effect in f and f[effect].notna().any()]
    rows = {
        name: [tables.f_and_p(f.loc[name, effect], p.loc[name, effect]) for effect in effects]
        for name in mam.index.unique("attribute")
    }
    show.table(
        mam,
        message(
            "The mixed assessor model (MAM): F, and in brackets its p from the F distribution."
        ),
        shown=phrases.frame(rows, message("Attribute"), map(MAM_EFFECTS.__getitem__, effects)),
        sheet="MAM",
        note=message(
            "Assessors are tested against the interaction, scaling against disagreement, and "
            "disagreement against error. The report’s own tests take their p from permutations."
        ),
    )


def show_method_comparison(test: profile.PermutationTest) -> None:
    """Show each attribute's permutation p-value by each method of Großmann et al.

    Parameters
    ----------
    test : PermutationTest
        The result of `sk.profile.permutation_test`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.profile(6, 4, attributes=3, effects=2)
    >>> test = sk.profile.permutation_test(study, n_resamples=99)
    >>> sk.report.profile.show_method_comparison(test)  # doctest: +ELLIPSIS
    Permutation p-values of the product effect, by method...
    """
    p = test.wide().dropna(axis=1, how="all")
    rows = {name: [p_value(value) for value in row] for name, row in p.iterrows()}
    headings = [profile.METHOD_NAMES[method] for method in p.columns]
    note = message(
        "The report’s test was fixed beforehand as MAM-CA. The other methods are for comparison: "
        "choosing the smallest p-value among them would not be a valid test."
    )
    show.table(
        test.table,
        message("Permutation p-values of the product effect, by method."),
        shown=phrases.frame(rows, message("Attribute"), headings),
        sheet=message("Methods"),
        note=joined([note, tables.notes(test.table)]),
    )
