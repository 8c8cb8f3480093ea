"""Bringing a notebook that a learner saved from an earlier release up to date.

An upgrade deletes nothing. It amends a line that is as released, or turns it into a comment.
"""

import ast
import json
from typing import Any

from .lessons import as_file, tags

# For each notebook, a line of a released version and what takes its place.
AMENDED_LINES = {
    # In 0.1.0. The reader now asks about the file's 99s, and the lesson is about to show why.
    "09_your_own_data.ipynb": (
        "first_try = sk.read(path)",
        "first_try = sk.read(path, scale=[0, 99])",
    ),
    # In 0.2.0, an earlier study stayed in use when a new file could not be read.
    "my_study.ipynb": (
        "sk.course.peek(file)",
        "study = None  # forget any earlier study\nsk.course.peek(file, rows=8)",
    ),
}


def upgraded(name: str, saved: bytes) -> bytes | None:
    """The saved notebook as it must be today. None if it needs no change, or is no notebook."""
    try:
        notebook = json.loads(saved)
        cells = [_upgraded_cell(name, cell) for cell in notebook["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return None if cells == notebook["cells"] else as_file(notebook | {"cells": cells})


def _upgraded_cell(name: str, cell: dict[str, Any]) -> dict[str, Any]:
    if cell["cell_type"] != "code":
        return cell
    before = "".join(cell["source"])
    released, amended = AMENDED_LINES.get(name, (None, ""))
    after = "\n".join(amended if line == released else line for line in before.split("\n"))
    if "claims" in tags(cell):
        other_tags = [tag for tag in tags(cell) if tag != "claims"]
        after = _with_claims_as_comments(after)
        cell = cell | {"metadata": cell["metadata"] | {"tags": other_tags}}
    return cell if after == before else cell | {"source": after.splitlines(keepends=True)}


def _with_claims_as_comments(source: str) -> str:
    """Switch off the assertions of a hidden cell of 0.1.0, which expect that release's results."""
    lines = source.split("\n")
    python = "\n".join("" if line.startswith(("%", "!")) else line for line in lines)
    try:
        statements = ast.parse(python).body
    except SyntaxError:  # the learner's own work in progress
        return source
    for statement in statements:
        if ast.unparse(statement).startswith(("assert ", "sk.course.quoted(")):
            for place in range(statement.lineno - 1, statement.end_lineno or 0):
                lines[place] = f"# {lines[place]}"
    return "\n".join(lines)
