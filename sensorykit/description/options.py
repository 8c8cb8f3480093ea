"""Every option, once. Keywords, flags, the TOML file and the explorer's form come from here."""

# ruff: noqa: RUF009  (`_option` makes a dataclass field)

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from ..errors import DataError, require_choice
from ..kinds import KINDS
from . import values
from .values import LABEL, LABELS, PAIRS, PATH, SWITCH, TEXT

ANSWERS = {"test": 1, "control": 0, "tie": 0.5, "right": 1, "wrong": 0, "yes": 1, "no": 0}
ANSWERS |= {"first": 1, "second": 0}
JAR_ANSWERS = ("too_little", "just_right", "too_much")
NONE = "none"  # for `product`, `liking` and `ideal`: there is none, whatever the file says
BLANK_IS_MISSING = "blank"  # as a code in the option `missing`


@dataclass(frozen=True)
class Option:
    """`title` names an option in a form. `flags` replace its own name on the command line."""

    type: values.Type
    title: str
    help: str
    choices: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    def checked(self, name: str, value: Any) -> Any:
        try:
            value = self.type.convert(value)
        except TypeError:
            raise DataError(f"{name} takes {self.type.expected}, and got {value!r}.") from None
        if not self.choices:
            return value
        if isinstance(value, str):
            return require_choice(value.lower(), self.choices, self.title.lower())
        keys = {key: re.sub("[ -]", "_", key.lower()) for key in value}
        return {require_choice(keys[key], self.choices, "answer"): value[key] for key in value}


def _option(type: values.Type, title: str, help: str, **more: Any) -> Any:
    about = {"option": Option(type, title, help, **more)}
    if type in (PAIRS, values.LISTS):
        return field(default_factory=dict, metadata=about)
    return field(default=() if type in (LABELS, values.TEXTS) else None, metadata=about)


@dataclass(frozen=True)
class Data:
    """How to read the data file: the table [data], and the keywords of `sensorykit.read`."""

    kind: str | None = _option(LABEL, "Kind of study", "The kind of study.", choices=tuple(KINDS))
    assessor: tuple[str, ...] = _option(LABELS, "Assessor", "The column or columns of assessors.")
    product: tuple[str, ...] = _option(
        LABELS,
        "Product",
        "The column of products. Several columns that cross are factors. With none, every row is "
        "about the same product.",
    )
    replicate: tuple[str, ...] = _option(LABELS, "Replicate", "The column of replicates.")
    session: tuple[str, ...] = _option(LABELS, "Session", "The column of sessions or days.")
    order: str | None = _option(LABEL, "Serving order", "The column of serving positions.")
    attributes: tuple[str, ...] = _option(
        LABELS, "Attributes", "The only attributes to read.", flags=("--attributes", "--attribute")
    )
    keep: tuple[str, ...] = _option(
        LABELS, "Also scores", "Columns that hold scores, whatever else they look like."
    )
    ignore: tuple[str, ...] = _option(LABELS, "Ignored", "Columns to leave out.")
    attribute_column: str | None = _option(
        LABEL, "Attribute names", "With one score to a row, the column that names its attribute."
    )
    columns_are: str | None = _option(
        LABEL,
        "Headers are",
        "What the headers of the scores hold, such as {product} or {attribute}.{assessor}.",
    )
    control: str | None = _option(
        LABEL, "Control", "The product that the others are compared with."
    )
    answers: Mapping[str, str] = _option(
        PAIRS,
        "Coding of answers",
        "The code of each answer: test, control and tie; first, second and tie; right and wrong; "
        "yes and no; or too_little, just_right and too_much.",
        choices=(*ANSWERS, *JAR_ANSWERS),
    )
    odd: str | None = _option(
        LABEL, "Odd sample", "In a discrimination test, the column with the right answer's code."
    )
    liking: str | None = _option(
        LABEL, "Liking", "The liking score, where its header does not say so; or none."
    )
    jar: tuple[str, ...] = _option(
        LABELS, "Just-about-right", "The columns of just-about-right (JAR) answers."
    )
    ideal: str | None = _option(
        LABEL,
        "Ideal product",
        "An imagined product, which is kept out of every test and average; or none.",
    )
    blank: float | None = _option(
        values.NUMBER,
        "An empty score means",
        "What an empty score means, such as 0 in rate-all-that-apply (RATA), or a last rank.",
    )
    rank_one: str | None = _option(
        LABEL, "Rank 1 is", "Whether rank 1 is the most or the least.", choices=("most", "least")
    )
    pair: tuple[str, ...] = _option(
        LABELS,
        "Products of a pair",
        "The two columns with a trial's products. With no answers, the first was chosen. "
        "Against a control: the columns with the test product's code and the control's.",
    )
    missing: tuple[str, ...] = _option(
        LABELS, "Codes for no answer", "Codes that mean no answer, such as 99."
    )
    scale: tuple[float, float] | None = _option(
        values.RANGE, "Scale", "The lowest and the highest score that can be given."
    )
    batches: bool | None = _option(
        SWITCH, "Replicates are batches", "Each replicate of a product was made anew."
    )
    simulated: bool | None = _option(SWITCH, "Simulated", "Say that the data are simulated.")
    sheet: str | None = _option(LABEL, "Sheet", "A sheet's name or number, or * for all.")
    decimal: str | None = _option(
        LABEL, "Decimal mark", "For a file in which 1,234 could mean either.", choices=(".", ",")
    )
    encoding: str | None = _option(
        LABEL, "Text encoding", "For text that is not Unicode or Windows-1252, such as cp1250."
    )

    @property
    def codes(self) -> dict[str, str]:
        """Those of the `answers` that code a choice, and not a just-about-right answer."""
        return {answer: code for answer, code in self.answers.items() if answer in ANSWERS}


@dataclass(frozen=True)
class Exclude:
    """What is left out, each label with the reason that the report prints: the table [exclude]."""

    assessors: Mapping[str, str] = _option(PAIRS, "Assessors", "Assessors to leave out.")
    products: Mapping[str, str] = _option(PAIRS, "Products", "Products to leave out.")
    attributes: Mapping[str, str] = _option(PAIRS, "Attributes", "Attributes to leave out.")


@dataclass(frozen=True)
class Report:
    """The table [report], and the keywords of `sensorykit.report.write`."""

    output: Path | None = _option(
        PATH, "Output", "A .pdf, .html, .docx, .pptx or .ipynb file.", flags=("--output", "-o")
    )
    tables: Path | None = _option(PATH, "Workbook", "Also write every table to this .xlsx file.")
    figures: Path | None = _option(PATH, "Figures", "Also write every figure into this folder.")
    audience: str | None = _option(
        LABEL,
        "Audience",
        "Whose copy it is. The client's has no result on an assessor.",
        choices=("all", "client", "panel"),
        flags=("--for",),
    )
    replace: bool | None = _option(
        SWITCH, "Replace files", "Also replace a file that sensorykit did not write, or was edited."
    )
    language: str | None = _option(LABEL, "Language", "The report's language: en, fr, de or es.")
    title: str | None = _option(TEXT, "Title", "The report's title.")
    subtitle: str | None = _option(
        TEXT, "Subtitle", "By default the data file's name, except in a client's copy."
    )
    author: str | None = _option(TEXT, "Author", "Who signs it.")
    date: str | None = _option(TEXT, "Date", "By default today.")
    conclusions: tuple[str, ...] = _option(
        values.TEXTS, "Conclusions", "Your own paragraphs for page one.", flags=("--conclusion",)
    )
    wishes: Mapping[str, str] = _option(
        PAIRS,
        "Action standards",
        "What you require of an attribute against the control: more, less or similar:0.5.",
        flags=("--wish",),
    )
    name_assessors: bool | None = _option(
        SWITCH, "Show the assessors' names", "Show assessors' own labels, and not codes."
    )
    logo: Path | None = _option(PATH, "Logo", "An SVG, PNG or JPEG file.")
    paper: str | None = _option(LABEL, "Paper", "By default a4.", choices=("a4", "letter", "legal"))
    template: Path | None = _option(PATH, "Template", "Your own template, .docx or .pptx.")
    show_code: bool | None = _option(SWITCH, "Show the code", "Print the code too.")
    alpha: float | None = _option(values.NUMBER, "Alpha", "The significance level: 0.05.")
    seed: int | None = _option(values.WHOLE, "Seed", "Starts the permutations: 0.")
    permutations: int | None = _option(
        values.WHOLE, "Permutations", "How many: 9999.", flags=("--permutations", "--n-resamples")
    )


@dataclass(frozen=True)
class Description:
    """All that is stated about a study. `code_key` makes its assessors' codes."""

    file: Path | None = None
    data: Data = field(default_factory=Data)
    exclude: Exclude = field(default_factory=Exclude)
    products: Mapping[str, str] = _option(
        PAIRS, "Products", "The label in the file = the name to show, in the order to show."
    )
    attributes: Mapping[str, str] = _option(PAIRS, "Attributes", "Likewise for the attributes.")
    groups: Mapping[str, tuple[str, ...]] = _option(
        values.LISTS, "Groups", "Attributes that belong together."
    )
    report: Report = field(default_factory=Report)
    code_key: str | None = None


Section = TypeVar("Section", Data, Exclude, Report, Description)


def options_of(section: Any) -> dict[str, Option]:
    """A section's options by name, in order."""
    return {f.name: f.metadata["option"] for f in fields(section) if f.metadata}


def updated(section: Section, given: Mapping[str, Any]) -> Section:
    """The section with these options, checked, in place of its own. None changes nothing."""
    known, changes = options_of(section), {}
    for name, value in given.items():
        require_choice(name, known, "option")
        if value is not None:
            changes[name] = known[name].checked(name, value)
    return replace(section, **changes)


def stated(section: Section) -> dict[str, Any]:
    """The options that have a value."""
    given = {name: getattr(section, name) for name in options_of(section)}
    return {name: value for name, value in given.items() if value not in (None, (), {})}
