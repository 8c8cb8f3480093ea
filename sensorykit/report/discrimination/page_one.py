"""Page one of a discrimination test: the answer, and what could change the decision."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ... import discrimination
from ...discrimination.counts import TOTALS_ONLY, printed_label
from ...discrimination.planning import detectable
from ...discrimination.products import far_below_chance
from ...discrimination.protocols import GUESSING
from ...messages import Text, message, plural
from ...study import LONE_PRODUCT, Discrimination
from ...study.wishes import DIFFERENT, MET, MISSED, NO_RESULT, UNCLEAR, Wish, outcomes, parsed
from ...words import brief, number, p_phrase, percent, whole_percent
from .. import parts, standards
from ..answer import Answer, short_list
from ..settings import Settings


def answer(study: Discrimination, settings: Settings) -> Answer:
    """Say whether similarity was demonstrated, or else which products differ from the control.

    Parameters
    ----------
    study : Discrimination
        The study of the report.
    settings : Settings
        Its significance level and action standards.

    Returns
    -------
    Answer
        The words of page one.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> settings = sk.report.Settings(wishes={"Difference": "similar:1"})
    >>> sk.report.discrimination.answer(study, settings).headline
    'Similarity was not demonstrated: d′ may be as large as 1.03, and the limit is 1.'
    """
    verdicts = discrimination.verdicts(study, alpha=settings.alpha)
    headline: str = finding(study, verdicts)
    details, caveats = [], []
    decisive = verdicts[verdicts["trials"] > 0]
    if settings.wishes:
        evidence = discrimination.wish_evidence(study, settings.wishes, alpha=settings.alpha)
        core = standards.answer(evidence)
        details, caveats = list(core.details), list(core.caveats)
        # Beside a similarity test, "not shown to differ" would be taken for a pass.
        if len(verdicts) > 1 and (verdicts["verdict"] == DIFFERENT).any():
            details.append(headline)
        # For a lone result, the standard "different" asks just what `finding` has answered.
        general = core.headline if len(verdicts) > 1 else headline
        headline = _on_similarity(study, evidence, settings) or general
        if len(passes := evidence.index[evidence["outcome"] == MET]):
            decisive = verdicts.loc[passes]
    if len(verdicts) == 1:
        details += _on_one_result(study, verdicts.iloc[0], settings)
    elif not settings.wishes:
        details += _on_several_results(study, verdicts)
    counts = zip(decisive["correct"], decisive["trials"], strict=True)
    if all(far_below_chance(correct, trials, study.kind) for correct, trials in counts):
        headline = message("No conclusion yet: far fewer answers were correct than guessing gives.")
    caveats = [*parts.public_warnings(study), *caveats, *_caveats(study, verdicts, settings)]
    return Answer(headline, details, caveats, parts.assessor_warnings(study))


def sections(study: Discrimination, settings: Settings) -> set[str]:
    """Name the parts of the template that apply to a study.

    Parameters
    ----------
    study : Discrimination
        The study of the report.
    settings : Settings
        Its action standards.

    Returns
    -------
    set of str
        A cell with the tag ``if-NAME`` is kept where NAME is in the set.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> "replicates" in sk.report.discrimination.sections(study, sk.report.Settings())
    False
    """
    applies = {
        "standards": bool(settings.wishes),
        "grid": len(settings.wishes) * len(study.products) > 1,
        "no-grid": len(settings.wishes) * len(study.products) <= 1,
        "products": len(study.products) > 1,
        "replicates": has_replicates(study),
    }
    return {name for name, is_needed in applies.items() if is_needed}


def has_replicates(study: Discrimination) -> bool:
    """Whether the study can say anything about individual assessors."""
    return len(study.assessors) > 1 and bool(study.servings.max() > 1)


def finding(study: Discrimination, verdicts: pd.DataFrame) -> Text:
    """Which products differ from the control, as a headline."""
    different = verdicts.index[verdicts["verdict"] == DIFFERENT].unique("product")
    is_compared = verdicts["verdict"] != NO_RESULT
    if not is_compared.any():
        return message("No product could be compared with the control.")
    if len(different):
        n, names = len(different), _subject(list(different))
        if study.control:
            return plural(
                "{products} differs from {control}.",
                "{products} differ from {control}.",
                n,
                products=names,
                control=study.control,
            )
        return plural(
            "{products} differs from the control.",
            "{products} differ from the control.",
            n,
            products=names,
        )
    if not is_compared.all():
        return message(
            "Some comparisons could not be made, and the others show no significant difference."
        )
    if len(study.products) > 1:
        return message("No product is shown to differ from the control.")
    product = _subject(list(study.products))
    if study.control:
        return message(
            "{product} is not shown to differ from {control}.",
            product=product,
            control=study.control,
        )
    return message("{product} is not shown to differ from the control.", product=product)


def result_name(study: Discrimination, key: tuple[str, str]) -> str:
    """A product's name, with the attribute if the study has several."""
    attribute, product = key
    if len(study.attributes) == 1:
        return printed_label(product)
    return message("{product} on {attribute}", product=printed_label(product), attribute=attribute)


def _subject(products: list[str]) -> str:
    if products == [LONE_PRODUCT]:
        return message("The test product")
    if len(products) == 1:
        return parts.product_name(products[0])
    return short_list(products)


def _standards(study: Discrimination, settings: Settings) -> list[Wish]:
    return list(parsed(study, settings.wishes).values()) if settings.wishes else []


def _on_similarity(
    study: Discrimination, evidence: pd.DataFrame, settings: Settings
) -> Text | None:
    """The headline of a similarity test, in which every standard has a margin."""
    wanted, table = _standards(study, settings), outcomes(evidence)
    if not all(standard.has_margin for standard in wanted) or (table == NO_RESULT).all(axis=None):
        return None
    if len(evidence) == 1:
        return _against_the_limit(evidence.iloc[0], wanted[0])
    if len(similar := table.index[(table == MET).all(axis=1)]):
        products = short_list(map(printed_label, similar))
        return message("Similarity was demonstrated for {products}.", products=products)
    if len(table) == 1:
        attributes = short_list(table.columns[table.iloc[0] != MET])
        return message("Similarity was not demonstrated on {attributes}.", attributes=attributes)
    if (table == MET).any(axis=None):
        return message("Similarity on every attribute was not demonstrated for any product.")
    return message("Similarity was not demonstrated for any product.")


def _against_the_limit(row: pd.Series, standard: Wish) -> Text:
    side = "lower" if row["outcome"] == MISSED else "upper"
    bound = row[f"pd_{side}" if standard.in_pd else side]
    if np.isinf(bound):
        return message("Similarity was not demonstrated: the difference could be of any size.")
    # A bound that has just passed the limit must not be rounded onto it.
    decimals = next((k for k in (2, 3) if round(bound, k) != round(standard.margin, k)), 4)
    measure: str
    if standard.in_pd:
        measure, limit = message("the proportion of discriminators"), percent(standard.margin)
        size = percent(round(bound, decimals))
    else:
        measure, limit, size = "d′", brief(standard.margin), number(bound, decimals)
    values = {"measure": measure, "size": size, "limit": limit}
    if row["outcome"] == MET:
        return message(
            "Similarity was demonstrated: {measure} is at most {size}, and the limit is {limit}.",
            **values,
        )
    if row["outcome"] == MISSED:
        return message(
            "Similarity was not demonstrated: {measure} is at least {size}, and the limit is "
            "{limit}.",
            **values,
        )
    return message(
        "Similarity was not demonstrated: {measure} may be as large as {size}, and the limit is "
        "{limit}.",
        **values,
    )


def _on_one_result(study: Discrimination, row: pd.Series, settings: Settings) -> Iterator[Text]:
    yield plural(
        "Of {trials} answers, {n} was correct ({percent}), where guessing gives {guessing} ({p}).",
        "Of {trials} answers, {n} were correct ({percent}), where guessing gives {guessing} ({p}).",
        row["correct"],
        trials=row["trials"],
        percent=whole_percent(row["correct"] / row["trials"]),
        guessing=whole_percent(GUESSING[study.kind]),
        p=p_phrase(row["p_value"]),
    )
    if any(standard.has_margin for standard in _standards(study, settings)):
        # The limit has an interval of its own, and page one gives only that.
        if row["verdict"] == DIFFERENT:
            yield message("The difference is significant.")
    elif row["verdict"] == DIFFERENT:
        yield message(
            "The difference is d′ = {dprime}, with a {level} interval from {lower} to {upper}.",
            dprime=number(row["dprime"]),
            level=percent(1 - settings.alpha),
            lower=number(row["lower"]),
            upper=number(row["upper"]),
        )
    elif 0 < row["upper"] < np.inf:
        yield message("The difference may be as large as d′ = {upper}.", upper=number(row["upper"]))


def _on_several_results(study: Discrimination, verdicts: pd.DataFrame) -> Iterator[Text]:
    if len(different := verdicts[verdicts["verdict"] == DIFFERENT]):
        yield message(
            "The largest difference is d′ = {dprime}, for {product}.",
            dprime=number(different["dprime"].max()),
            product=result_name(study, different["dprime"].idxmax()),
        )
    upper = verdicts.loc[verdicts["verdict"] == UNCLEAR, "upper"].max()
    if 0 < upper < np.inf:
        yield message(
            "A difference that is not significant may still be as large as d′ = {upper}.",
            upper=number(upper),
        )


def _caveats(study: Discrimination, verdicts: pd.DataFrame, settings: Settings) -> Iterator[str]:
    about: dict[str, list[str]] = {}
    for key, note in verdicts["note"].items():
        if note:
            about.setdefault(note, []).append(result_name(study, key))
    for note, names in about.items():
        is_general = len(names) == len(verdicts)
        yield note if is_general else parts.labelled(short_list(names), note)
    if settings.wishes and TOTALS_ONLY.text in study.notes:
        yield TOTALS_ONLY.text
    if not settings.wishes and len(unclear := verdicts[verdicts["verdict"] == UNCLEAR]):
        yield standards.NOT_SIMILARITY
        yield _sensitivity(study, int(unclear["trials"].min()), settings.alpha)
    if len(study.attributes) > 1:
        yield message(
            "Each attribute has its own {alpha} risk of a false positive.",
            alpha=percent(settings.alpha),
        )


def _sensitivity(study: Discrimination, trials: int, alpha: float) -> Text:
    dprime = detectable(trials, study.kind, alpha=alpha / len(study.products))
    if np.isinf(dprime):
        return message(
            "With so few trials, this test could not have shown a difference even if every answer "
            "had been correct."
        )
    return message(
        "With {trials} independent trials, this test has a power of 80% only for differences of "
        "d′ = {dprime} or more.",
        trials=trials,
        dprime=number(dprime, 1),
    )
