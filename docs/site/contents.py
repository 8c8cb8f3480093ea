"""The front page, and the pages that list the others."""

from pathlib import Path

from sensorykit.course import lessons

TASKS = [
    "docs/data-files",
    "docs/description",
    "docs/reports",
    "docs/explorer",
    "docs/planning",
    "docs/teaching",
    "docs/templates",
]
METHODS = [
    "docs/papers",
    "docs/methods-profile",
    "docs/assessors",
    "docs/methods-paired",
    "docs/difference-tests",
    "docs/consumer-tests",
    "docs/rankings",
    "docs/evidence",
]
ABOUT = ["data/README", "CHANGELOG", "CONTRIBUTING"]


def listed(pages: list[str], caption: str = "", *, hidden: bool = False) -> str:
    """A table of contents, as MyST writes it."""
    options = [":maxdepth: 1", *[f":caption: {caption}"] * bool(caption), *[":hidden:"] * hidden]
    return "\n".join(["", "```{toctree}", *options, "", *pages, "```", ""])


def write(source: Path, readme: str) -> None:
    """Add the front page, and the contents of the manual, the course and the methods."""
    notebooks = {
        "Lessons": [f"notebooks/{file.stem}" for file in lessons.lessons()],
        "Quizzes": [f"notebooks/{file.stem}" for file in lessons.quizzes()],
    }
    recipes = sorted((source / "notebooks" / "recipes").glob("*.ipynb"))
    own_study = ["notebooks/my_study", "docs/recipes"]
    own_study += [f"notebooks/recipes/{file.stem}" for file in recipes]
    sections = ["manual", "course", "gallery", "methods", "API <docs/api>"]
    pages = {
        "index": readme + listed(sections, hidden=True),
        "manual": "# Manual\n" + listed(TASKS, "Tasks") + listed(ABOUT, "The project"),
        "course": "# Course\n\nEach lesson is shown as it looks after it has been run. To move the "
        "sliders and have your answers checked, [open the course](docs/teaching.md).\n"
        + "".join(listed(names, caption) for caption, names in notebooks.items())
        + listed(own_study, "Your own questions")
        + listed(["docs/glossary"], "Terms"),
        "methods": "# Methods\n" + listed(METHODS),
    }
    for name, text in pages.items():
        (source / f"{name}.md").write_text(text, encoding="utf-8")
    for page in source.rglob("*.md"):
        up = "../" * len(page.relative_to(source).parents[:-1])
        text = page.read_text(encoding="utf-8").replace(f"]({up}README.md", f"]({up}index.md")
        page.write_text(text, encoding="utf-8")
