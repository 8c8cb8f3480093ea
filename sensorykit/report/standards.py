"""Action standards in a report: which products meet them, in words and as a coloured grid.

Everything here reads a table of `wish_evidence`, whether it comes from a descriptive analysis, from
paired comparisons or from a discrimination test.
"""

from math import inf

import pandas as pd

from .. import show, words
from ..discrimination.counts import printed_label
from ..messages import Text, column, joined, message, plural
from ..study import Discrimination, Paired, Study
from ..study.wishes import (
    MARKS,
    MET,
    MISSED,
    NO_RESULT,
    PRINTED,
    TINTS,
    UNDECIDED,
    Wish,
    Wishes,
    is_cata_term,
    outcomes,
    parsed,
)
from .answer import Answer, short_list
from .settings import Settings

MOST_ROWS = 10  # products; `show_intervals` has them all
MOST_IN_WORDS = 3  # standards; a page has room for more only as marks
WHOLE_INTERVAL = message(
    "A limit is met only if the whole confidence interval lies inside it, not just the number."
)
UNANIMOUS = {-inf: message("never chosen"), inf: message("always chosen")}
NOT_SIMILARITY = message(
    "A difference that is not significant may still exist. A claim of similarity needs a limit "
    "that was set beforehand."
)


def answer(evidence: pd.DataFrame) -> Answer:
    """Say which products meet the action standards, and which still could.

    Parameters
    ----------
    evidence : pandas.DataFrame
        A table of `wish_evidence`.

    Returns
    -------
    Answer
        The headline; the best candidates if no product meets every standard; and as caveats,
        what was not compared and what a larger panel could settle.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(14, 49, "triangle")
    >>> evidence = sk.discrimination.wish_evidence(study, {"Difference": "similar:1"})
    >>> sk.report.standards.answer(evidence).headline
    'Test product meets the action standard.'
    """
    table = outcomes(evidence)
    met, best = (table == MET).sum(axis=1), leaders(evidence)
    details, caveats = [], []
    if len(table) > 1 and best and 0 < met[best[0]] < table.shape[1]:
        details.append(
            plural(
                "The best candidate is {products}, which meets {met} of the {total} standards.",
                "The best candidates are {products}, which each meet {met} of the {total} "
                "standards.",
                len(best),
                products=short_list(best),
                met=met[best[0]],
                total=table.shape[1],
            )
        )
    if len(skipped := table.index[(table == NO_RESULT).any(axis=1)]):
        caveats.append(
            message(
                "Some standards could not be judged for {products}, because the comparison with "
                "the control could not be made.",
                products=short_list(skipped),
            )
        )
    is_open = (table == UNDECIDED).any(axis=1) & table.isin([MET, UNDECIDED]).all(axis=1)
    if is_open.any():
        caveats.append(
            plural(
                "{products} is not ruled out. A larger panel could settle what was not "
                "demonstrated.",
                "{products} are not ruled out. A larger panel could settle what was not "
                "demonstrated.",
                is_open.sum(),
                products=short_list(map(printed_label, table.index[is_open])),
            )
        )
    return Answer(_headline(table), details, caveats)


def show_grid(
    study: Study, evidence: pd.DataFrame, settings: Settings, *, finding: str | None = None
) -> None:
    """Show the outcome of each action standard for each product, the best products first.

    Parameters
    ----------
    study : Study
        The study of the report.
    evidence : pandas.DataFrame
        Its `wish_evidence`, which the workbook gets in full.
    settings : Settings
        The action standards behind `evidence`.
    finding : str, optional
        The slide's headline. By default it says which products meet the standards.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> settings = sk.report.Settings(wishes={"Difference": "similar:1"})
    >>> evidence = sk.discrimination.wish_evidence(study, settings.wishes)
    >>> sk.report.standards.show_grid(study, evidence, settings)  # doctest: +ELLIPSIS
    Action standards.
    ...Not demonstrated...
    """
    everything, phrases = outcomes(evidence), in_words(study, settings.wishes)
    table = everything.head(MOST_ROWS) if len(everything) > MOST_ROWS + 2 else everything
    is_narrow = table.shape[1] > MOST_IN_WORDS
    cells = {}
    for name, standard in parsed(study, settings.wishes).items():
        sizes, _, _ = _figures(study, evidence, name, standard)
        if isinstance(study, Paired):
            dprimes = evidence.loc[name, "dprime"]
            sizes = column(map(UNANIMOUS.get, dprimes, sizes), sizes.index)
        cells[joined([name, phrases[name]], "\n")] = [
            _marked(outcome)
            if outcome == NO_RESULT and not is_narrow
            else joined([MARKS[outcome] if is_narrow else _marked(outcome), sizes[product]], "\t")
            for product, outcome in table[name].items()
        ]
    note = [_numbers_note(study, settings)]
    if (table == UNDECIDED).any(axis=None):
        if any(standard.has_margin for standard in parsed(study, settings.wishes).values()):
            note.append(WHOLE_INTERVAL)
        note.append(
            message("“Not demonstrated”: the data neither confirm nor rule out a standard.")
        )
    if len(table) < len(everything):
        part = message(
            "Only the best {n} of {total} products are shown.", n=len(table), total=len(everything)
        )
        note.insert(0, part)
    key = [_marked(outcome) for outcome in MARKS if is_narrow and (table == outcome).any(axis=None)]
    shown, shade = _grid(cells, table)
    wanted = column((phrases[name] for name, _ in evidence.index), evidence.index)
    show.table(
        evidence.assign(wish=wanted).rename(columns={"level": message("Confidence level")}),
        message("Action standards."),
        shown=shown,
        shade=shade,
        sheet=message("Action standards"),
        note=joined([*key, joined(note)], " · "),
        finding=finding or _headline(everything),
    )


def show_intervals(study: Study, evidence: pd.DataFrame, settings: Settings) -> None:
    """Show the confidence interval that decides each outcome of `show_grid`.

    Parameters
    ----------
    study : Study
        The study of the report.
    evidence : pandas.DataFrame
        Its `wish_evidence`.
    settings : Settings
        The action standards behind `evidence`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> settings = sk.report.Settings(wishes={"Difference": "similar:1"})
    >>> evidence = sk.discrimination.wish_evidence(study, settings.wishes)
    >>> sk.report.standards.show_intervals(study, evidence, settings)  # doctest: +ELLIPSIS
    The confidence intervals behind the action standards.
    ...0.00 to 1.03
    """
    table, phrases = outcomes(evidence), in_words(study, settings.wishes)
    cells = {}
    for name, standard in parsed(study, settings.wishes).items():
        _, lower, upper = _figures(study, evidence, name, standard)
        level = words.percent(round(evidence.loc[name, "level"].max(), 4))
        cells[joined([name, joined([phrases[name], level], " · ")], "\n")] = [
            _marked(outcome)
            if outcome == NO_RESULT
            else joined([MARKS[outcome], interval(lower[product], upper[product])], "\t")
            for product, outcome in table[name].items()
        ]
    note = message(
        "✓ met, ✗ not met, ? not demonstrated. A margin is met when the whole interval lies within "
        "it, at a confidence level that is adjusted for the number of products. A standard with no "
        "margin follows the test against the control."
    )
    shown, shade = _grid(cells, table)
    caption = message("The confidence intervals behind the action standards.")
    note = joined([note, _numbers_note(study, settings)])
    show.table(shown, caption, shade=shade, sheet=message("Intervals"), note=note)


def leaders(evidence: pd.DataFrame) -> list[str]:
    """The products that fail no standard and meet the most, if they meet any."""
    table = outcomes(evidence)
    met = (table == MET).sum(axis=1)[(table != MISSED).all(axis=1)]
    return list(met.index[(met == met.max()) & (met > 0)])


def in_words(study: Study, wanted: Wishes) -> dict[str, Text]:
    """Each attribute's standard as a short phrase, such as "at most 1.5 lower"."""
    return {name: _phrase(study, name, wish) for name, wish in parsed(study, wanted).items()}


def interval(lower: str, upper: str) -> Text:
    """Two printed limits. A word parts them, since a comma may be the decimal mark."""
    return message("{lower} to {upper}", lower=lower, upper=upper)


def _headline(table: pd.DataFrame) -> Text:
    if (table == NO_RESULT).all(axis=None):
        return message("The action standards could not be judged: no comparison could be made.")
    if len(table) == 1:
        return _on_one_product(printed_label(table.index[0]), table.iloc[0])
    winners, n_standards = table.index[(table == MET).all(axis=1)], table.shape[1]
    if len(winners) == 1:
        return plural(
            "Only {product} is shown to meet the action standard.",
            "Only {product} is shown to meet every action standard.",
            n_standards,
            product=winners[0],
        )
    if len(winners):
        return plural(
            "{products} are shown to meet the action standard.",
            "{products} are shown to meet every action standard.",
            n_standards,
            products=short_list(winners),
        )
    if (table == MISSED).any(axis=1).all():
        return plural(
            "No product meets the action standard.",
            "No product meets every action standard.",
            n_standards,
        )
    return plural(
        "No product is shown to meet the action standard.",
        "No product is shown to meet every action standard.",
        n_standards,
    )


def _on_one_product(product: str, outcome: pd.Series) -> Text:
    if len(failed := outcome.index[outcome == MISSED]):
        return message(
            "{product} does not meet the action standard for {attributes}.",
            product=product,
            attributes=short_list(failed),
        )
    if len(unproven := outcome.index[outcome != MET]):
        return message(
            "{product} is not shown to meet the action standard for {attributes}.",
            product=product,
            attributes=short_list(unproven),
        )
    return plural(
        "{product} meets the action standard.",
        "{product} meets every action standard.",
        len(outcome),
        product=product,
    )


def _phrase(study: Study, attribute: str, standard: Wish) -> Text:
    in_percent = _is_in_percent(study, attribute, standard)
    margin = (words.percent if in_percent else words.brief)(standard.margin)
    if isinstance(study, Discrimination) and standard.has_margin:
        measure = "pd" if standard.in_pd else "d′"
        return message("{measure} below {margin}", measure=measure, margin=margin)
    return {
        "more": message("higher"),
        "less": message("lower"),
        "different": message("different"),
        "similar": message("within {margin}", margin=margin),
        "not more": message("at most {margin} higher", margin=margin),
        "not less": message("at most {margin} lower", margin=margin),
    }[standard.kind]


def _is_in_percent(study: Study, attribute: str, standard: Wish) -> bool:
    return standard.in_pd or is_cata_term(study, attribute)


def _figures(study: Study, evidence: pd.DataFrame, name: str, standard: Wish) -> list[pd.Series]:
    """Each product's printed estimate, lower limit and upper limit, in the unit of the margin."""
    estimate = "dprime" if "dprime" in evidence else "difference"
    columns = ["pd", "pd_lower", "pd_upper"] if standard.in_pd else [estimate, "lower", "upper"]
    figures = evidence.loc[name, columns]
    if _is_in_percent(study, name, standard):
        figures, decimals = 100 * figures, 1
    else:
        decimals = 2 if estimate == "dprime" else words.decimals_for(study.scores(name).ravel())
    printed = words.number if isinstance(study, Discrimination) else words.signed
    return [
        column([printed(value, decimals) for value in values], figures.index)
        for _, values in figures.items()
    ]


def _numbers_note(study: Study, settings: Settings) -> Text:
    """What the numbers are, on each scale that the standards use."""
    sentences = []
    if isinstance(study, Paired):
        sentences.append(message("Numbers are d′, the size of the difference from the control."))
    for name, standard in parsed(study, settings.wishes).items():
        if isinstance(study, Paired) and standard.has_margin:
            sentences.append(message("A standard with a limit uses the panel-wide d′."))
        elif isinstance(study, Paired):
            sentences.append(message("A standard with no limit uses a typical assessor's d′."))
        elif standard.in_pd:
            sentences.append(message("pd is the proportion of discriminators, in percent."))
        elif isinstance(study, Discrimination):
            sentences.append(message("Numbers are d′ against the control."))
        elif is_cata_term(study, name):
            sentences.append(message("For CATA terms, differences are in percentage points."))
        else:
            sentences.append(message("Numbers are differences from the control."))
    return joined(dict.fromkeys(sentences))


def _marked(outcome: str) -> Text:
    return joined([MARKS[outcome], PRINTED[outcome]])


def _grid(cells: dict[Text, list[Text]], table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The printed columns and their tints, in the order of the outcomes in `table`."""
    products = pd.Index(list(map(printed_label, table.index)), dtype=object, name="product")
    headings = pd.Index(list(cells), dtype=object)
    shown = pd.DataFrame(list(zip(*cells.values(), strict=True)), products, headings, dtype=object)
    return shown, pd.DataFrame(table.map(TINTS.get).to_numpy(), products, headings)
