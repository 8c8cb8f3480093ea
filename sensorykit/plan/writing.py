"""From a question to the four files of a tasting."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from .. import languages, render
from ..common.folders import TEMPLATES
from ..description import Description, Report, updated
from ..description.draft import draft
from ..errors import DataError, require_probability
from ..kinds import PROTOCOLS
from ..report import Template, outputs
from ..study import LONE_ATTRIBUTE, limits
from ..study.codes import lab_key
from ..study.wishes import Wish
from ..words import either
from .evenness import balance
from .questions import Questions, checked_questions
from .score_sheet import ScoreSheet, as_workbook, has_answers, score_sheet
from .sensitivity import panel_for, sensitivity
from .servings import ARRANGEMENTS, comparisons, product_names, serving, trials

SERVING, BALLOTS, SCORES, STUDY = "serving.pdf", "ballots.pdf", "scores.xlsx", "study.toml"
NOTEBOOKS = ("serving.ipynb", "ballots.ipynb")
MOST_BALLOT_LINES = 12_000  # servings × questions, which fill about 500 pages


@dataclass(frozen=True, repr=False)
class Tasting:
    """A planned study. Printing it says what was written, and what the panel could detect.

    Attributes
    ----------
    plan : pandas.DataFrame
        The table from `serving` or `trials`.
    files : tuple of pathlib.Path
        The serving sheet, the ballots, the workbook and the study's description.
    balance, power : str
        How well the plan is balanced, and the smallest difference that it is likely to detect.
    """

    plan: pd.DataFrame
    files: tuple[Path, ...]
    balance: str
    power: str

    def __repr__(self) -> str:
        panel = f"The plan is for {self.plan['assessor'].nunique():,} assessors."
        written = [f"Wrote {file}" for file in self.files]
        return "\n".join([panel, self.balance, self.power, *written])


def write(
    folder: str | os.PathLike[str],
    products: Sequence[str],
    attributes: Sequence[str] = (),
    *,
    assessors: int | Sequence[str] | None = None,
    kind: str = "profile",
    control: str | None = None,
    replicates: int = 1,
    per_session: int | None = None,
    scale: Sequence[float] | None = None,
    anchors: Sequence[str] = (),
    liking: str | None = None,
    jar: Sequence[str] = (),
    ties: bool = False,
    power: float = 0.8,
    dprime: float | None = None,
    margin: float | str | None = None,
    title: str | None = None,
    language: str | None = None,
    paper: str | None = None,
    templates: str | os.PathLike[str] | None = None,
    replace: bool = False,
    rng: int = 0,
) -> Tasting:
    """Plan a tasting, and write its serving sheet, ballots, workbook and description.

    Type the answers into ``scores.xlsx``. Then ``sk.read("study.toml")`` gives the study, and
    ``sk.report.write("study.toml")`` its report.

    Parameters
    ----------
    folder
        Where to write serving.pdf, ballots.pdf, scores.xlsx and study.toml.
    products
        The products' names.
    attributes
        What is scored, ranked or compared, or the terms of a CATA question. A 2-AFC or 3-AFC test
        takes one, in which the test product is expected to be the stronger.
    assessors
        How many assessors there are, or their names. For a discrimination test, leave it out to
        get the panel that reaches `power`.
    kind
        Any kind of study that `sk.read` takes, such as "profile", "paired" or "triangle".
    control
        The product that the others are compared with. In a paired study or a discrimination test
        it is by default the first.
    replicates
        How often each assessor tastes each product.
    per_session
        The most products, or trials, in one session. By default all of them.
    scale, anchors
        The ends of the intensity scale, by default 0 and 10, and two words for them.
    liking, jar
        The name of a liking question on the 9-point hedonic scale, and the names of 5-point
        just-about-right questions.
    ties
        Whether a pair may be answered with "no difference".
    power
        The wanted chance of detecting a difference, or of demonstrating similarity.
    dprime
        The true difference for which a discrimination panel is sized. By default 1, and with a
        `margin` 0.
    margin
        Makes a discrimination test one of similarity: the largest d-prime that does not matter, or
        a proportion of discriminators such as "30%".
    title, language, paper
        The report's title, language and paper size. The last two apply to the ballots too.
    templates
        A folder with your own copy of serving.ipynb or ballots.ipynb.
    replace
        Also replace files that were edited. A workbook with answers in it is never replaced.
    rng
        The seed. The same seed gives the same orders and codes, so change it for a new study.

    Returns
    -------
    Tasting
        The plan, the files, and sentences on the balance and the power.

    See Also
    --------
    serving, trials : The plan alone, as a table.

    Examples
    --------
    >>> import sensorykit as sk
    >>> sk.plan.write("tasting", ["Classic", "Oat"], ["Sweet"], assessors=12)  # doctest: +SKIP
    """
    questions = checked_questions(kind, attributes, scale, anchors, liking, jar, ties)
    kind = questions.kind
    _require_sizing(kind, assessors, power, dprime, margin)
    standards = _standards(questions, margin)
    if assessors is None:
        n_tests = len(comparisons(products, kind, control))
        assessors = panel_for(kind, n_tests, power, dprime, margin)
    panel = {"assessors": assessors, "replicates": replicates, "per_session": per_session}
    plan, control, n_products = _planned(products, kind, control, panel, rng)

    sheet = score_sheet(plan, questions, control)
    n_lines = len(sheet.design) * len(sheet.rules)
    limits.require_within(n_lines, MOST_BALLOT_LINES, "answers to print", "Plan it in parts.")
    report = updated(
        Report(), {"title": title, "language": language, "paper": paper, "wishes": standards}
    )
    language = languages.checked(language or languages.current())
    if templates is not None and not any(Path(templates, name).is_file() for name in NOTEBOOKS):
        raise DataError(f"{templates} is no folder with {either(NOTEBOOKS)}. Check its name.")
    targets = _writable(Path(folder).expanduser(), replace)

    evenness = balance(plan)
    detects = sensitivity(
        questions, n_products, plan["assessor"].nunique(), replicates, target=power, margin=margin
    )
    pdfs = _serving_and_ballots(plan, questions, [evenness, detects], report, templates, language)
    contents = [*pdfs, as_workbook(sheet), _description(sheet, questions, report)]
    outputs.put(dict(zip(targets, contents, strict=True)))
    return Tasting(plan, targets, evenness, detects)


def _require_sizing(
    kind: str, assessors: object, power: float, dprime: float | None, margin: float | str | None
) -> None:
    """The panel's size is stated, or in a discrimination test it follows from the power."""
    require_probability(power, "power")
    if kind not in PROTOCOLS and (dprime is not None or margin is not None):
        raise DataError("dprime and margin are for discrimination tests. Leave them out.")
    if assessors is not None and dprime is not None:
        raise DataError("dprime sets the size of the panel. Give either it or the assessors.")
    if assessors is None and kind not in PROTOCOLS:
        raise DataError("Say how many assessors there are, such as 12.")


def _standards(questions: Questions, margin: float | str | None) -> dict[str, str] | None:
    """The action standard of a similarity test, as its description states it."""
    if margin is None:
        return None
    attribute = (*questions.attributes, LONE_ATTRIBUTE)[0]
    return {attribute: Wish.parse(("similar", margin), "the plan").setting}


def _planned(
    products: Sequence[str], kind: str, control: str | None, panel: dict[str, Any], rng: int
) -> tuple[pd.DataFrame, str | None, int]:
    """The plan, its control, and the number of products that its power is for."""
    if kind not in ARRANGEMENTS:
        products, control = _with_control(products, control, kind, panel["per_session"])
        return serving(products, rng=rng, **panel), control, len(products)
    compared = comparisons(products, kind, control)
    plan = trials(products, kind=kind, control=control, rng=rng, **panel)
    return (plan, None, len(products)) if kind == "pairs" else (plan, compared[0][0], len(compared))


def _with_control(
    products: Sequence[str], control: str | None, kind: str, per_session: int | None
) -> tuple[list[str], str | None]:
    """The products that are served one by one, with the control among them."""
    names = product_names(products, least=1)
    if kind == "ranking" and (control or per_session):
        raise DataError("A ranking compares all products at once, with no control or per_session.")
    if control is None:
        return names, None
    (control,) = product_names([control], least=1)
    return names if control in names else [control, *names], control


def _writable(folder: Path, replace: bool) -> tuple[Path, ...]:
    targets = tuple(folder / name for name in (SERVING, BALLOTS, SCORES, STUDY))
    if folder.is_file():
        raise DataError(f"{folder} is a file. Give a folder for the plan.")
    if (folder / SCORES).is_file() and has_answers(folder / SCORES):
        raise DataError(
            f"{folder / SCORES} has scores in it, so nothing was written. Choose another folder."
        )
    if folder.is_dir():
        outputs.require_writable(targets, [], replace=replace)
    return targets


def _serving_and_ballots(
    plan: pd.DataFrame,
    questions: Questions,
    remarks: list[str],
    report: Report,
    templates: str | os.PathLike[str] | None,
    language: str,
) -> tuple[bytes, bytes]:
    """The two PDFs. The ballots' template is never given a product's name or a right answer."""
    for_kitchen = {"plan": plan, "questions": questions, "remarks": remarks}
    sheet_layout = render.Layout(subtitle=report.title, paper=report.paper)
    blind = plan.drop(columns=["product", "test_product", "arrangement"], errors="ignore")
    for_assessors = {"plan": blind, "questions": questions}
    ballot_layout = render.Layout(paper=report.paper, template=TEMPLATES / "panel_ballots")
    return (
        _printed("serving.ipynb", templates, language, for_kitchen, sheet_layout),
        _printed("ballots.ipynb", templates, language, for_assessors, ballot_layout),
    )


def _printed(
    name: str,
    templates: str | os.PathLike[str] | None,
    language: str,
    variables: dict[str, object],
    layout: "render.Layout",
) -> bytes:
    copy = None if templates is None else Path(templates, name)
    with Template(name, copy if copy and copy.is_file() else None, language=language) as template:
        return template.printed(variables, layout)


def _description(sheet: ScoreSheet, questions: Questions, report: Report) -> bytes:
    # The one column of a discrimination test is headed Chosen, whatever the question was.
    is_directional = questions.kind in PROTOCOLS and questions.attributes
    names = {LONE_ATTRIBUTE: questions.attributes[0]} if is_directional else {}
    description = Description(
        Path(SCORES), sheet.data, attributes=names, report=report, code_key=lab_key()
    )
    labels = {
        "assessors": list(map(str, sheet.design["Assessor"].unique())),
        "attributes": questions.columns or [LONE_ATTRIBUTE],
    }
    if "Product" in sheet.design:
        labels["products"] = sorted(sheet.design["Product"].unique())
    return draft(description, roles={}, labels=labels).encode("utf-8")
