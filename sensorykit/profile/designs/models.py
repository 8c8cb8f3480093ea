"""Which model gives a study's verdicts, in words. The design settles that, and never the scores."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress

from ...common.arrays import Codes
from ...messages import Text, joined, message
from ...study import Profile, once
from ...study.factors import factor_sets, outside_factorial
from ...words import listing
from ..cells import attributes
from ..results import analysis
from .design import StudyDesign, design_of


@dataclass(frozen=True)
class Model:
    """The model behind a study's verdicts, means and differences. `model` returns one.

    Attributes
    ----------
    mixed : bool
        Whether it is a mixed model by REML. Otherwise p-values come from a permutation test.
    reason, description : str
        Which model it is and why; and its methods, in a paragraph.
    cautions : tuple of str
        What the design confounds with the products, for a report's first page.
    factors : dict
        Each factor's level for each product; empty unless the products make a factorial.
    groups : tuple of tuples
        The products that always share a session. Usually all are in one group.
    allows_for_order : bool
        Whether the serving position is among its fixed effects.
    shared_noise : bool
        Whether days or batches move some products for the whole panel at once.
    confounded : bool
        Whether each of `groups` had one session, so that different groups are not compared.
    apart : tuple of str
        The products that stand beside the factorial, as a control may.
    exceptions : tuple of str
        The attributes whose missing values call for the other kind of model.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.profile.model(sk.simulate.profile(6, ["A", "B"])).groups
    (('A', 'B'),)
    """

    mixed: bool
    reason: str
    description: str
    cautions: tuple[str, ...]
    factors: Mapping[str, tuple[str, ...]]
    groups: tuple[tuple[str, ...], ...]
    allows_for_order: bool
    shared_noise: bool
    confounded: bool
    apart: tuple[str, ...]
    exceptions: tuple[str, ...]

    @property
    def terms(self) -> tuple[str, ...]:
        """What `effects` tests of the products: "product", or "Fat", "Salt" and "Fat:Salt"."""
        return tuple(map(":".join, factor_sets(self.factors))) or ("product",)


@analysis
def model(study: Profile) -> Model:
    """Say which model a study's design calls for, and why.

    Parameters
    ----------
    study : Profile
        A descriptive analysis or a consumer test, from `sk.read`.

    Returns
    -------
    Model
        The choice, its reason, a description for a methods section, and any cautions.

    See Also
    --------
    verdicts : The test of the products in this model.

    Notes
    -----
    A permutation test takes an assessor's products to be interchangeable when they do not differ.
    They are not when some share a factor's level, a session or a place in the serving order, when
    they are made in batches, or when some miss a replicate. Such a study gets a mixed model. The
    rule is applied to the servings that each attribute has, and the scores play no part in it.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.profile.model(sk.simulate.profile()).mixed
    False
    """
    return _model(study)


@once
def _model(study: Profile) -> Model:
    design = design_of(study)
    tested = {name: design_of(study, name) for name, data in attributes(study) if not data.obstacle}
    exceptions = tuple(name for name, other in tested.items() if other.mixed != design.mixed)
    methods = _mixed_methods(study, design) if design.mixed else _permutation_methods(study)
    return Model(
        mixed=design.mixed,
        reason=joined([*_reasons(design), *_on_exceptions(design, exceptions)]),
        description=joined(methods),
        cautions=(*_on_sessions(design), *_on_order(design)),
        factors=study.factors,
        groups=_members(design, design.session_groups),
        allows_for_order=design.uneven_order,
        shared_noise=any(other.shared_noise for other in (design, *tested.values())),
        confounded=design.confounded,
        apart=_apart(study),
        exceptions=exceptions,
    )


def _apart(study: Profile) -> tuple[str, ...]:
    if not study.factors:
        return ()
    return tuple(compress(study.products, outside_factorial(study.factors)))


def _members(design: StudyDesign, group: Codes) -> tuple[tuple[str, ...], ...]:
    """The labels in each group, from the group of each product."""
    return tuple(tuple(compress(design.products, group == k)) for k in dict.fromkeys(group))


def _reasons(design: StudyDesign) -> Iterator[Text]:
    if not design.mixed:
        yield message(
            "P-values come from a permutation test that permutes the products within each assessor."
        )
        return
    yield message("The results come from a mixed model.")
    if design.factors:
        yield message("The products combine the factors {names}.", names=listing(design.factors))
    if design.split_by_sessions:
        yield message("Each session held only some of the products.")
    if design.batches:
        yield message("Each replicate was a separate batch.")
    if design.unequal:
        yield message("Some products were served more often than others.")
    elif design.missed_replicates:
        yield message("Each replicate held only some of the products.")
    if design.uneven_order:
        yield message("The serving order was not balanced.")


def _on_exceptions(design: StudyDesign, exceptions: tuple[str, ...]) -> Iterator[Text]:
    names = listing(exceptions, most=8)
    if exceptions and design.mixed:
        yield message("The servings with scores for {names} allow a permutation test.", names=names)
    elif exceptions:
        yield message("Missing values call for a mixed model on {names}.", names=names)


def _on_sessions(design: StudyDesign) -> Iterator[Text]:
    if design.confounded:
        yield message(
            "Each product was served in one session only, or on the same visit for everybody, so "
            "products and sessions are confounded. Only products from the same session are "
            "compared."
        )
    elif design.session_groups.any():
        yield message(
            "The same products always shared a session, so differences between products from "
            "different sessions are less certain than the others."
        )


def _on_order(design: StudyDesign) -> Iterator[Text]:
    groups = _members(design, design.order_groups)
    if len(groups) > 1 and max(map(len, groups)) == 1:
        yield message(
            "Everybody had the products in the same order, so an effect of the order cannot be "
            "separated from a difference between the products."
        )
    elif len(groups) > 1:
        unmoved = [group[0] for group in groups if len(group) == 1] or [*min(groups, key=len)]
        yield message(
            "No other product ever took the place of {products} in the serving order, so an effect "
            "of that place cannot be separated from a difference between the products.",
            products=listing(unmoved, most=4),
        )


def _permutation_methods(study: Profile) -> Iterator[Text]:
    if study.ticks:
        yield message(
            "CATA terms were tested by Cochran's Q, in its exact form as a permutation test. Each "
            "pair of products is judged by the assessors who cited the term for only one of them."
        )
    if study.scored:
        yield message(
            "Scores were analysed by least squares on the assessor × product means, with assessors "
            "as a random effect. The products were tested by the F of the conditional adjusted "
            "mixed assessor model (MAM-CA), which with two products is the ordinary F."
        )
    yield from _on_letters(study)


def _mixed_methods(study: Profile, design: StudyDesign) -> Iterator[Text]:
    yield message(
        "Each attribute was analysed by a linear mixed model, fitted by restricted maximum "
        "likelihood, with Satterthwaite's degrees of freedom. The products are a fixed effect, and "
        "have an F test. The random effects, as far as the design separates them, are {terms}.",
        terms=listing(_random_terms(study, design)),
    )
    if design.uneven_order:
        yield message("The serving position is a fixed effect too.")
    if apart := _apart(study):
        yield message("The factors are tested without {products}.", products=listing(apart, most=4))
    if design.few_days:
        yield message("As the sessions were few, the standard errors are Kenward and Roger's.")
    if design.session_groups.any() and not design.confounded:
        yield message(
            "Differences within and between the groups of products that shared a session are "
            "tested separately, and divide the significance level by their degrees of freedom."
        )
    yield from _on_letters(study)


def _random_terms(study: Profile, design: StudyDesign) -> Iterator[Text]:
    yield from (message("assessor"), message("assessor × product"))
    if design.factors:
        yield message("assessor × factor")
    if "session" in design.days:
        yield from (message("session"), message("assessor × session"))
    if "visit" in design.days:
        yield message("the assessor's first, second or later visit")
    if "replicate" in design.days:
        yield from (message("replicate"), message("assessor × replicate"))
    if design.days and study.ticks and design.shared_noise:
        yield message("session × product")
    if design.batches:
        yield message("batch")


def _on_letters(study: Profile) -> Iterator[Text]:
    yield message(
        "Letters come from Tukey's test, and separate products only where their overall test is "
        "significant."
    )
    if study.scored:
        yield message(
            "Where some products vary far less than others, as at an end of the scale, a pair's "
            "standard error is at least that of the assessors' own differences."
        )
