"""What the reader asks when a file does not say what it means."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import DataError
from . import spelling

NOT_ANALYSED = (
    "sensorykit reads scores, CATA, choices, rankings and pairs of products. It does not analyse "
    "sorting, napping or temporal data (TDS, TCATA, time-intensity)."
)


@dataclass
class Choice:
    """One answer to a `Question`: what it means, the options that say so, and the design then."""

    meaning: str
    settings: Mapping[str, Any]
    outcome: str = ""

    @property
    def described(self) -> str:
        return f"If {self.meaning}" + (f" ({self.outcome})" if self.outcome else "")

    @property
    def in_words(self) -> str:
        """For a form: the meaning, with the codes and columns that it takes for granted."""
        told = [
            f"{code or 'blank'} = {answer}"
            for answer, code in self.settings.get("answers", {}).items()
        ]
        if "columns_are" in self.settings:
            told += [f"not {column}" for column in self.settings.get("ignore", ())]
        meaning = re.sub("[{}]", "", self.meaning) + (f" ({', '.join(told)})" if told else "")
        return meaning[0].upper() + meaning[1:] + (f": {self.outcome}" if self.outcome else "")


class Question(DataError):
    """A file can be read in more than one way. The order of the `choices` means nothing.

    The message spells them as keywords and flags; or, with `description`, as that file's lines.
    """

    def __init__(self, text: str, *choices: Choice) -> None:
        super().__init__(text)
        self.text, self.choices = text, choices
        self.place, self.description = "", ""

    def __str__(self) -> str:
        lines = [self.place + self.text]
        for choice in self.choices:
            if self.description:
                settings = " and ".join(spelling.as_toml(*s) for s in choice.settings.items())
                remedy = f"write {settings} under [data] in {self.description}"
            else:
                remedy = f"give {spelling.as_keywords(choice.settings)}"
            lines.append(f"- {choice.described}, {remedy}.")
        return "\n".join(lines)


class Layout(Question):
    """A question on what the rows and columns are. The file may be of a kind that is not read."""

    def __str__(self) -> str:
        return f"{super().__str__()}\n{NOT_ANALYSED}"
