"""The workbook that the answers are typed into, and how to read it back."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import xlsxwriter
from python_calamine import CalamineError, CalamineWorkbook

from ..description import Data, updated
from ..errors import DataError
from ..kinds import kind_named
from .questions import HEDONIC_SCALE, JAR_SCALE, Questions

TIE = "same"
Rule = dict[str, Any]  # a data validation, as XlsxWriter takes it
_KEYS = ["assessor", "replicate", "session", "order"]
_DESIGN_HEADERS = {
    *("Assessor", "Replicate", "Session", "Order", "Product", "Code", "Right answer"),
    *("Test code", "Control code", "First", "Second", "Codes"),
}


@dataclass(frozen=True)
class ScoreSheet:
    """A row for each serving or trial, in the order of the ballots.

    Attributes
    ----------
    design
        The columns that are filled in already.
    rules
        For each column of answers, what each row allows.
    data
        The options with which `sk.read` takes the sheet.
    """

    design: pd.DataFrame
    rules: dict[str, list[Rule]]
    data: Data


def score_sheet(plan: pd.DataFrame, questions: Questions, control: str | None) -> ScoreSheet:
    """The sheet for a table from `serving` or `trials`."""
    answers = kind_named(questions.kind).answers
    if answers == "right or wrong":
        design, rules, options = _discrimination(plan, questions)
    elif answers in ("choices", "pairs"):
        design, rules, options = _pairs(plan, questions)
    else:
        design, rules, options = _one_by_one(plan, questions)
    taken = {header.casefold() for header in _DESIGN_HEADERS}
    for name in rules:
        if name.casefold() in taken:
            raise DataError(f"{name} is a column of the workbook's design. Rename that attribute.")
    roles = {"kind": questions.kind, "assessor": "Assessor", "replicate": "Replicate"}
    return ScoreSheet(design, rules, updated(Data(), {**roles, "control": control, **options}))


_Layout = tuple[pd.DataFrame, dict[str, list[Rule]], dict[str, Any]]


def _one_by_one(plan: pd.DataFrame, questions: Questions) -> _Layout:
    design = plan[[*_KEYS, "product", "code"]].rename(columns=str.capitalize)
    options: dict[str, Any] = {
        "product": "Product",
        "session": "Session",
        "order": "Order",
        "ignore": "Code",
        "keep": questions.attributes,
        "liking": questions.liking,
        "jar": questions.jar,
    }
    scales = dict.fromkeys(questions.jar, JAR_SCALE)
    if questions.liking:
        scales[questions.liking] = HEDONIC_SCALE
    rules = {name: _between(*scale, whole=True) for name, scale in scales.items()}
    if questions.kind == "ranking":
        for_attributes = _between(1, plan["product"].nunique())
        options["rank_one"] = "most"
    elif questions.kind == "cata":
        for_attributes = _one_of([1, 0], "Type 1 if the term was ticked, and 0 if it was not.")
    else:
        for_attributes = _between(*questions.scale)
        ends = [*scales.values(), *([questions.scale] if questions.attributes else [])]
        options["scale"] = min(low for low, _ in ends), max(high for _, high in ends)
    if questions.jar:
        options["answers"] = {"just_right": sum(JAR_SCALE) / 2}
    columns = {name: [rules.get(name, for_attributes)] * len(design) for name in questions.columns}
    return design, columns, options


def _pairs(plan: pd.DataFrame, questions: Questions) -> _Layout:
    first, second = (plan[plan["place"] == place].reset_index(drop=True) for place in (1, 2))
    design = first[_KEYS].rename(columns=str.capitalize)
    ties = [TIE] if questions.ties else []
    if questions.kind == "pairs":
        design["First"], design["Second"] = first["product"], second["product"]
        design["Codes"] = first["code"].astype(str) + "  " + second["code"].astype(str)
        hint = "Type 1 if the left code was circled, and 2 for the right."
        rules = [_one_of([1, 2, *ties], hint)] * len(design)
        options = {
            "pair": ["First", "Second"],
            "ignore": ["Session", "Order", "Codes"],
            "answers": {"first": 1, "second": 2, **({"tie": TIE} if ties else {})},
        }
    else:
        test_first = first["product"] == first["test_product"]
        design["Product"] = first["test_product"]
        design["Test code"] = first["code"].where(test_first, second["code"])
        design["Control code"] = second["code"].where(test_first, first["code"])
        rules = [
            _one_of([*codes, *ties], "Type the code that was circled.")
            for codes in zip(first["code"], second["code"], strict=True)
        ]
        options = {
            "product": "Product",
            "pair": ["Test code", "Control code"],
            "ignore": ["Session", "Order"],
        }
    return (
        design,
        dict.fromkeys(questions.attributes, rules),
        {**options, "keep": questions.attributes},
    )


def _discrimination(plan: pd.DataFrame, questions: Questions) -> _Layout:
    rows, rules = [], []
    for keys, tray in plan.groupby(_KEYS, sort=False):
        codes, arrangement = tray["code"].tolist(), str(tray["arrangement"].iloc[0])
        right = codes[right_place(arrangement, questions.kind)]
        offered = codes[1:] if questions.kind in ("duo-trio", "tetrad") else codes
        rows.append([*keys, tray["test_product"].iloc[0], right])
        rules.append(_one_of(offered, "Type the code that was circled."))
    design = pd.DataFrame(rows, columns=[*map(str.capitalize, _KEYS), "Product", "Right answer"])
    options = {"product": "Product", "odd": "Right answer", "ignore": ["Session", "Order"]}
    return design, {"Chosen": rules}, options


def right_place(arrangement: str, kind: str) -> int:
    """The place, from 0, of the sample that an assessor should circle.

    >>> right_place("ABA", "triangle"), right_place("ABA", "duo-trio"), right_place("AB", "2-afc")
    (1, 2, 1)
    """
    if kind in ("duo-trio", "tetrad"):  # the match of the first sample
        return arrangement.index(arrangement[0], 1)
    if kind == "triangle":
        return arrangement.index(min("AB", key=arrangement.count))
    return arrangement.index("B")


def _between(low: float, high: float, *, whole: bool = False) -> Rule:
    return {
        "validate": "integer" if whole else "decimal",
        "criteria": "between",
        "minimum": low,
        "maximum": high,
        "error_message": f"Type a number from {low:g} to {high:g}, or leave the cell empty.",
    }


def _one_of(allowed: Sequence[int | str], hint: str) -> Rule:
    return {
        "validate": "list",
        "source": [str(answer) for answer in allowed],
        "input_message": hint,
        "error_message": hint,
    }


def as_workbook(sheet: ScoreSheet) -> bytes:
    """The .xlsx file: a grey design, white cells for the answers, and a line under a ballot."""
    file = io.BytesIO()
    plain_text = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(file, plain_text) as book:
        page = book.add_worksheet("Scores")
        headers = [*sheet.design, *sheet.rules]
        page.write_row(0, 0, headers, book.add_format({"bold": True, "bottom": 1}))
        page.freeze_panes(1, sheet.design.shape[1])
        for column, header in enumerate(headers):
            longest = (
                sheet.design[header].astype(str).str.len().max() if header in sheet.design else 6
            )
            page.set_column(column, column, max(len(header), longest) + 2)

        ballot = sheet.design.groupby(["Assessor", "Session"]).ngroup()
        ends_ballot = ballot != ballot.shift(-1)
        filled = [book.add_format({"bg_color": "#eeeeee", "bottom": line}) for line in (0, 1)]
        empty = [book.add_format({"bottom": line}) for line in (0, 1)]
        for row, cells in enumerate(sheet.design.itertuples(index=False)):
            line = int(ends_ballot.iloc[row])
            page.write_row(row + 1, 0, cells, filled[line])
            page.write_row(row + 1, len(cells), [None] * len(sheet.rules), empty[line])
        for column, rules in enumerate(sheet.rules.values(), sheet.design.shape[1]):
            if all(rule is rules[0] for rule in rules):
                page.data_validation(1, column, len(rules), column, rules[0])
                continue
            for row, rule in enumerate(rules, 1):
                page.data_validation(row, column, row, column, rule)
    return file.getvalue()


def has_answers(path: Path) -> bool:
    """Whether a workbook holds anything besides its design. One that cannot be read may."""
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]
    except (CalamineError, OSError):
        return True
    for headers, *rows in filter(None, sheets):
        answers = [k for k, header in enumerate(headers) if header not in _DESIGN_HEADERS]
        if any(row[k] != "" for row in rows for k in answers):
            return True
    return False
