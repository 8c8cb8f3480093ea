"""The original notebooks of the course, and the forms in which they are handed out."""

import json
import re
from pathlib import Path
from typing import Any

from ..common.folders import GLOSSARY, NOTEBOOKS

Notebook = dict[str, Any]

FIRST_LESSON = "00_start_here.ipynb"
OWN_STUDY = "my_study.ipynb"
BLANK_ANSWER = ["# Work here, and put your answer in place of the dots.\n", "answer = ...\n"]
BLANK_FUNCTION = ["    # Work here. Keep every line indented.\n", "    return ...\n", "\n", "\n"]


def lessons() -> list[Path]:
    """The lessons, in the order of their numbers: 05b follows 05."""
    return sorted(NOTEBOOKS.glob("[0-9][0-9]*_*.ipynb"), key=number_of)


def quizzes() -> list[Path]:
    return sorted(NOTEBOOKS.glob("quiz_*.ipynb"))


def recipes() -> list[Path]:
    return sorted(NOTEBOOKS.glob("recipes/*.ipynb"))


def number_of(lesson: Path) -> str:
    return lesson.name.partition("_")[0]


def load(path: Path) -> Notebook:
    return json.loads(path.read_text(encoding="utf-8"))


def as_file(notebook: Notebook) -> bytes:
    """As Jupyter saves it."""
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def tags(cell: dict[str, Any]) -> list[str]:
    return cell["metadata"].get("tags", [])


def without_claims(notebook: Notebook) -> Notebook:
    """The lesson without the cells that check its prose against its results.

    They would stop a learner who tries other numbers, or who keeps a copy past an update.
    """
    return notebook | {"cells": [cell for cell in notebook["cells"] if "claims" not in tags(cell)]}


def without_solutions(notebook: Notebook) -> Notebook:
    """The lesson with a blank for each solution.

    The check, which is a solution's last line, stays. So does the first line of a function.
    """
    cells = []
    for cell in notebook["cells"]:
        if "solution" not in tags(cell):
            cells.append(cell)
        elif cell["cell_type"] == "code":
            first, check = cell["source"][0], cell["source"][-1]
            blank = [first, *BLANK_FUNCTION] if first.startswith("def ") else BLANK_ANSWER
            cells.append(cell | {"source": [*blank, check], "metadata": {"tags": ["exercise"]}})
    return notebook | {"cells": cells}


def glossary() -> Notebook:
    """The glossary as a notebook, which JupyterLab shows formatted, with links to the lessons."""
    text = GLOSSARY.read_text(encoding="utf-8")
    for lesson in lessons():
        number = number_of(lesson)
        text = re.sub(rf"(?<=[( ]){number}(?=[,)])", f"[{number}]({lesson.name})", text)
    cell = {"cell_type": "markdown", "id": "terms", "metadata": {}, "source": text}
    return load(NOTEBOOKS / FIRST_LESSON) | {"cells": [cell]}
