"""Run a recipe's cells in this process, with other choices than those of its first cell."""

import json

from sensorykit.common.folders import NOTEBOOKS


def run(recipe: str, *, until: str | None = None, **choices: object) -> dict:
    """The recipe's variables after the cell with the id `until`, or after the last one."""
    notebook = json.loads((NOTEBOOKS / "recipes" / f"{recipe}.ipynb").read_text("utf-8"))
    variables: dict = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec(compile("".join(cell["source"]), f"{recipe}: {cell['id']}", "exec"), variables)
        if cell["id"] == "choices":
            variables |= choices
        if cell["id"] == until:
            break
    return variables
