"""Every example in the README and the docs runs, and their links and names are real."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sensorykit.cli import app
from sensorykit.description import Data, Report, options_of

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
OPTION_PAGES = ("description.md", "reports.md")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    """The arguments of each sensorykit command in a page's shell blocks."""
    found = re.findall(
        r"\b(?:sensorykit|run\.py) ((?:report|check|course|feedback|difference|plan) [^&\n]*)",
        "".join(blocks(page, "sh")),
    )
    return [shlex.split(command) for command in found if "--open" not in command]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python") or commands(p)], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    for arguments in commands(page):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
    names = {}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("section", [Data, Report])
def test_every_option_is_explained(section):
    pages = "".join((ROOT / "docs" / name).read_text("utf-8") for name in OPTION_PAGES)
    assert [name for name in options_of(section) if f"`{name}`" not in pages] == []
