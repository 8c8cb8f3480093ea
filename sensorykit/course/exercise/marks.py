"""What a check tells the learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, Protocol

from ...words import NO_MATHS

LEADS = {
    "correct": "Correct.",
    "wrong": "Not yet.",
    "blank": "Not answered yet.",
    "unmarked": "Check this one yourself.",
}
COLOURS = {"correct": "#009e73", "wrong": "#d55e00", "blank": "#777777", "unmarked": "#0072b2"}


@dataclass(frozen=True, repr=False)
class Mark:
    """The result of a check. It is true only if the answer was marked, and was right."""

    outcome: Literal["correct", "wrong", "blank", "unmarked"]
    advice: str = ""
    checklist: Sequence[str] = ()

    def __bool__(self) -> bool:
        return self.outcome == "correct"

    def __repr__(self) -> str:
        return "\n- ".join([f"{LEADS[self.outcome]} {self.advice}".strip(), *self.checklist])

    def _repr_html_(self) -> str:
        lead = f'<strong style="color: {COLOURS[self.outcome]}">{LEADS[self.outcome]}</strong>'
        points = "".join(f"<li {NO_MATHS}>{escape(point)}</li>" for point in self.checklist)
        return f"<p {NO_MATHS}>{lead} {escape(self.advice)}</p>" + (points and f"<ul>{points}</ul>")


class Exercise(Protocol):
    def mark(self, given: Any) -> Mark: ...


def wrong(*advice: str) -> Mark:
    return Mark("wrong", " ".join(filter(None, advice)))


@dataclass(frozen=True)
class Written:
    """A conclusion in the learner's own words, which a program cannot judge.

    The learner is shown the `model` answer, and the questions of the `checklist`.
    """

    model: str
    checklist: Sequence[str]

    def mark(self, given: Any) -> Mark:
        if not isinstance(given, str) or not any(map(str.isalpha, given)):
            return wrong("Write your answer in words, between quotes.")
        advice = f"Here is a model answer: “{self.model}” Ask these questions of yours:"
        return Mark("unmarked", advice, self.checklist)
