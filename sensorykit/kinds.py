"""Every kind of study, registered once. The reader, the command and the explorer look here.

The parts of a kind are given by name and loaded on first use, because the command's flags come
from this table, and `--help` must not wait for NumPy.
"""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Literal

from .errors import require_choice
from .messages import Text, message

Answers = Literal["scores", "citations", "choices", "right or wrong", "ranks", "pairs"]
Part = Literal["study", "statistics", "simulator", "reader"]


@dataclass(frozen=True)
class Kind:
    """A kind of study.

    Attributes
    ----------
    name, title
        The value of the option `kind`, and what a form or a report calls it.
    answers
        What a cell of its data holds, which decides how the reader takes it.
    study, statistics, simulator
        Its class, the module that analyses it and the function that simulates it.
    report
        Its report: the notebook ``templates/<report>_report.ipynb`` and the module
        ``sensorykit.report.<report>``.
    reader
        The function that makes its study from a table, where the kind has one of its own.
    """

    name: str
    title: Text
    answers: Answers
    study: str
    statistics: str
    simulator: str
    report: str
    reader: str | None = None

    def load(self, part: Part) -> Any:
        """The class, module or function that a field names."""
        return resolve_name(f"sensorykit.{getattr(self, part)}")


def _discrimination_test(name: str, title: Text) -> Kind:
    return Kind(
        name,
        title,
        answers="right or wrong",
        study="study:Discrimination",
        statistics="discrimination",
        simulator="simulate:discrimination",
        report="discrimination",
    )


_KINDS = (
    Kind(
        "profile",
        message("Descriptive analysis"),
        answers="scores",
        study="study:Profile",
        statistics="profile",
        simulator="simulate:profile",
        report="profile",
    ),
    Kind(
        "cata",
        message("Check-all-that-apply (CATA)"),
        answers="citations",
        study="study:Profile",
        statistics="profile",
        simulator="simulate:cata",
        report="profile",
    ),
    Kind(
        "paired",
        message("Paired comparisons against a control"),
        answers="choices",
        study="study:Paired",
        statistics="paired",
        simulator="simulate:paired",
        report="paired",
    ),
    _discrimination_test("triangle", message("Triangle test")),
    _discrimination_test("tetrad", message("Tetrad test")),
    _discrimination_test("duo-trio", message("Duo-trio test")),
    _discrimination_test("2-afc", message("2-AFC test")),
    _discrimination_test("3-afc", message("3-AFC test")),
    Kind(
        "ranking",
        message("Ranking test"),
        answers="ranks",
        study="ranking:Ranking",
        statistics="ranking",
        simulator="simulate:ranking",
        report="ranking",
        reader="ranking.reading:ranks",
    ),
    Kind(
        "pairs",
        message("Paired comparisons of all products"),
        answers="pairs",
        study="ranking:Pairs",
        statistics="ranking",
        simulator="simulate:pairs",
        report="ranking",
        reader="ranking.reading:pairs",
    ),
)
KINDS = {kind.name: kind for kind in _KINDS}
CONSUMER_TEST = message("Consumer test")
TITLES = (*(kind.title for kind in _KINDS), CONSUMER_TEST)
PROTOCOLS = tuple(kind.name for kind in _KINDS if kind.answers == "right or wrong")


def kind_named(name: str) -> Kind:
    """The entry of a kind of study. An unknown kind raises `DataError`."""
    return KINDS[require_choice(name, KINDS, "kind of study")]
