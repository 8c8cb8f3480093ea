"""What the reports of every kind of study share: the answer, the study, and the conclusion."""

import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from math import ceil
from typing import TYPE_CHECKING, TypeVar

import pandas as pd

from .. import __version__, show
from ..discrimination.counts import printed_label
from ..messages import Text, joined, message, plural, worded
from ..show import Paragraph
from ..study import LONE_ATTRIBUTE, LONE_PRODUCT, Profile, Study
from ..study.notes import SIMULATED
from ..words import listing, series
from . import standards
from .answer import Answer
from .settings import Settings

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

T = TypeVar("T")

HALF_PAGE = 4.3  # inches. Figures up to this height leave no large blank at the foot of a page.
MOST_ON_A_SLIDE = 10  # labels in a list
COUNTS = {message("Number"): worded}  # prints the design's counts with their thousands grouped


def show_answer(study: Study, answer: Answer, settings: Settings) -> None:
    """Open page one: the study in one line, the analyst's conclusions, and the answer in its box.

    Parameters
    ----------
    study : Study
        The study of the report.
    answer : Answer
        Its headline and details are shown. `show_caveats` shows the rest.
    settings : Settings
        Its conclusions come before the answer. A deck keeps them for `show_conclusion`.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study, answer = sk.simulate.paired(6, 2, 1), sk.report.Answer("P1 is sweeter.")
    >>> sk.report.parts.show_answer(study, answer, sk.report.Settings())
    2 products · 6 assessors · simulated data
    P1 is sweeter.
    """
    from ..plots.style import sizes

    show.subtitle(one_line(study), kind=study.title)
    if settings.conclusions and sizes().medium == "page":
        show.heading(message("Conclusions"), 3)
        show.text(*settings.conclusions)
    show.answer(answer.headline, *answer.details)


def show_caveats(answer: Answer) -> None:
    """Show what could change the decision, under "Before you decide", if there is anything.

    Parameters
    ----------
    answer : Answer
        The answer of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.parts.show_caveats(sk.report.Answer("P1 is sweeter.", caveats=["Few came."]))
    Before you decide
    - Few came.
    """
    if answer.caveats:
        show.heading(message("Before you decide"), 3)
        show.bullets(answer.caveats)


def show_for_panel(answer: Answer) -> None:
    """Show the caveats that a client does not see. The cell needs the tag ``for-panel``.

    Parameters
    ----------
    answer : Answer
        The answer of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.parts.show_for_panel(sk.report.Answer("P1 is sweeter.", for_panel=["Few came."]))
    For the panel leader. Few came.
    """
    if answer.for_panel:
        show.text((message("For the panel leader."), joined(answer.for_panel)))


def show_study(study: Study) -> None:
    """Show who assessed what, and the notes on the data that a client may read.

    Parameters
    ----------
    study : Study
        The study of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.parts.show_study(sk.simulate.paired())  # doctest: +ELLIPSIS
    The design of the study.
    ...
    """
    caption = message("The design of the study.")
    show.table(design_table(study), caption, formats=COUNTS, sheet=message("Design"))
    show.bullets(study.client_notes)


def show_assessor_notes(study: Study) -> None:
    """Show the notes on the data that are for the panel leader. The cell needs ``for-panel``.

    Parameters
    ----------
    study : Study
        The study of the report.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.paired(6).without(assessors="3", reason="Had a cold")
    >>> sk.report.parts.show_assessor_notes(study)  # doctest: +ELLIPSIS
    - ...Had a cold...
    """
    show.bullets(study.assessor_notes)


def show_question(study: Study, settings: Settings, question: str | None = None) -> None:
    """Open a deck with the question, over a table of the study. The cell needs ``slide-only``.

    Parameters
    ----------
    study : Study
        The study of the report.
    settings : Settings
        Its action standards are listed.
    question : str, optional
        The slide's headline. By default it follows from the action standards and the control.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.paired()
    >>> sk.report.parts.show_question(study, sk.report.Settings())  # doctest: +ELLIPSIS
    Paired comparisons against a control
    ...
    """
    rows = _design(study, MOST_ON_A_SLIDE)
    if settings.wishes:
        wanted = standards.in_words(study, settings.wishes)
        details = [
            phrase if name == LONE_ATTRIBUTE else labelled(name, phrase)
            for name, phrase in wanted.items()
        ]
        rows[message("Action standards")] = len(wanted), series(details)
    headline = question or _question(study, settings)
    show.table(_as_table(rows), study.title, formats=COUNTS, finding=headline)


def show_conclusion(study: Study, answer: Answer, settings: Settings) -> None:
    """Close a deck with the conclusions, the answer and its caveats. The cell needs ``slide-only``.

    Parameters
    ----------
    study : Study
        The study of the report.
    answer : Answer
        All of it is shown, except the caveats for the panel leader.
    settings : Settings
        Its conclusions come first.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study, answer = sk.simulate.paired(6, 2, 1), sk.report.Answer("P1 is sweeter.")
    >>> sk.report.parts.show_conclusion(study, answer, sk.report.Settings())  # doctest: +ELLIPSIS
    Conclusion
    - P1 is sweeter...
    """
    show.heading(message("Conclusion"))
    points: list[Paragraph] = [(paragraph, "") for paragraph in settings.conclusions]
    points += [(answer.headline, ""), *answer.details, *answer.caveats]
    if len(points) == 1:  # a single sentence would get no slide of its own
        points.append(labelled(study.title, one_line(study)))
    show.bullets(points)


def design_table(study: Study) -> pd.DataFrame:
    """Tabulate who assessed what. The table names no assessor, so it suits a client's copy.

    Parameters
    ----------
    study : Study
        A study of any kind.

    Returns
    -------
    pandas.DataFrame
        A row each for the assessors, products, any control and factors, attributes and answers,
        with the columns Number and Details.

    Examples
    --------
    >>> import sensorykit as sk
    >>> int(sk.report.design_table(sk.simulate.profile(8)).loc["Assessors", "Number"])
    8
    """
    given = int(pd.notna(study.values).sum())
    if blanks := study.values.size - given:
        missing = plural("{n} more is missing", "{n} more are missing", blanks)
    else:
        missing = message("None was left blank")
    rows = _design(study, 60)
    rows[message("Answers")] = given, missing
    return _as_table(rows)


def software() -> Text:
    """Name the versions that made the numbers.

    Returns
    -------
    str
        One sentence, for the end of the methods.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.software().startswith("Computed by sensorykit")
    True
    """
    libraries = [f"{name} {version(name.lower())}" for name in ("NumPy", "SciPy", "pandas")]
    return message(
        "Computed by sensorykit {version} with {libraries}.",
        version=__version__,
        libraries=listing([f"Python {platform.python_version()}", *libraries]),
    )


def one_line(study: Study) -> Text:
    """The size of a study, for the line under the title."""
    tested = _tested(study)
    products: str = plural("{n} product", "{n} products", len(tested))
    if len(tested) == 1 and tested != [LONE_PRODUCT]:
        products = product_name(tested[0])
    if study.control:
        products = message("{products} against {control}", products=products, control=study.control)
    people = plural("{n} assessor", "{n} assessors", len(study.assessors))
    if isinstance(study, Profile) and study.is_consumer_test:
        people = plural("{n} consumer", "{n} consumers", len(study.assessors))
    counts = [products, people]
    served = study.servings[study.servings > 0]
    if served.min() < served.max():
        counts.append(message("up to {n} replicates", n=served.max()))
    elif served.max() > 1:
        counts.append(plural("{n} replicate", "{n} replicates", served.max()))
    if len(study.attributes) > 1:
        counts.append(plural("{n} attribute", "{n} attributes", len(study.attributes)))
    if SIMULATED.text in study.warnings:
        counts.append(message("simulated data"))
    return joined(counts, " · ")


def public_warnings(study: Study) -> list[str]:
    """The study's warnings that a client may read, for `Answer.caveats`."""
    return [warning for warning in study.warnings if warning in study.client_notes]


def assessor_warnings(study: Study) -> list[str]:
    """The study's other warnings, for `Answer.for_panel`."""
    return [warning for warning in study.warnings if warning not in study.client_notes]


def is_bare(label: str) -> bool:
    """Whether a label is a mere number or letter, which means nothing by itself."""
    return len(label) == 1 or not any(map(str.isalpha, label))


def product_name(label: str) -> str:
    """A label that can start a sentence, which a bare number or letter cannot."""
    return message("Product {label}", label=label) if is_bare(label) else printed_label(label)


def labelled(label: str, text: str) -> Text:
    """A label, a colon as the language sets it, and what is said of the label."""
    return message("{label}: {text}", label=label, text=text)


def pages(items: Sequence[T], most: int, row: int = 1) -> list[list[T]]:
    """Items in as few pages of at most `most` as will hold them, evenly filled with whole rows.

    Parameters
    ----------
    items : sequence
        What is to be shown, such as a study's attributes.
    most : int
        The most items on one page.
    row : int
        The number of items in a row.

    Returns
    -------
    list of list
        The items of each page.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.report.pages("ABCDE", 4), sk.report.pages("ABCDE", 4, row=2)
    ([['A', 'B', 'C'], ['D', 'E']], [['A', 'B', 'C', 'D'], ['E']])
    """
    items = list(items)
    size = row * ceil(len(items) / ceil(len(items) / most) / row) if items else 1
    return [items[start : start + size] for start in range(0, len(items), size)]


def panel_pages(
    names: Sequence[str], columns: int, height: float
) -> Iterator[tuple["Figure", dict[str, "Axes"]]]:
    """Grids with a panel for each name, each row `height` inches tall, none over half a page.

    Yields each figure, with its axes by name.
    """
    from ..plots import panels

    rows = max(int(HALF_PAGE // height), 1)
    for page in pages(names, rows * columns, row=columns):
        figure, axes = panels(len(page), columns, height)
        yield figure, dict(zip(page, axes, strict=True))


def _tested(study: Study) -> list[str]:
    return [product for product in study.products if product != study.control]


def _question(study: Study, settings: Settings) -> Text:
    tested = len(_tested(study))
    if settings.wishes:
        return plural(
            "Does the product meet the action standards?",
            "Which products meet the action standards?",
            tested,
        )
    if study.control or study.analysis in ("paired", "discrimination"):
        return plural(
            "Does the product differ from the control?",
            "Which products differ from the control?",
            tested,
        )
    if len(study.products) == 1:
        return message("What do consumers think of the product?")
    return message("How do the products differ?")


def _design(study: Study, most: int) -> dict[str, tuple[int, str]]:
    """The number and the details of each part of the design, in lists of `most` labels."""
    products = listing(map(printed_label, study.products), most=most)
    rows: dict[str, tuple[int, str]] = {
        message("Assessors"): (len(study.assessors), _attendance(study)),
        message("Products"): (len(study.products), products),
    }
    if study.control:
        rows[message("Control")] = 1, study.control
    for name, levels in study.factors.items():
        distinct = list(dict.fromkeys(levels))
        rows[message("Factor {name}", name=name)] = len(distinct), listing(distinct, most=most)
    if study.attributes != (LONE_ATTRIBUTE,):
        rows[message("Attributes")] = len(study.attributes), _attributes(study, most)
    rows[message("Servings")] = len(study.keys), _replication(study)
    return rows


def _as_table(rows: dict[str, tuple[int, str]]) -> pd.DataFrame:
    index = pd.Index(list(rows), dtype=object)
    columns = pd.Index([message("Number"), message("Details")], dtype=object)
    return pd.DataFrame(list(rows.values()), index, columns, dtype=object)


def _attendance(study: Study) -> Text:
    complete = int(study.servings.all(axis=1).sum())
    if complete == len(study.assessors):
        return message("Each assessed every product")
    if not complete:
        return message("Each assessed some of the products")
    return plural("{n} assessed every product", "{n} assessed every product", complete)


def _replication(study: Study) -> Text:
    served = study.servings[study.servings > 0]
    least, most = served.min(), served.max()
    if least < most:
        return message("{least} to {most} per assessor and product", least=least, most=most)
    return plural(
        "One per assessor and product",
        "{n} per assessor and product",
        most,
    )


def _attributes(study: Study, most: int) -> Text:
    if not study.groups or len(study.attributes) > most:
        return listing(study.attributes, most=most)
    grouped = {name for members in study.groups.values() for name in members}
    groups = [labelled(group, listing(members)) for group, members in study.groups.items()]
    others = [name for name in study.attributes if name not in grouped]
    return series([*groups, listing(others)])
