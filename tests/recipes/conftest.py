from pathlib import Path
from runpy import run_path

import pytest

import sensorykit as sk

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def run_recipe():
    return run_path(str(ROOT / "benchmarks" / "recipe_cells.py"))["run"]


@pytest.fixture(scope="session")
def makers():
    return run_path(str(ROOT / "data" / "make_recipe_files.py"))


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """Recipes run in an empty folder, and any download fails."""

    def refuse(*arguments, **options):
        raise OSError("offline")

    monkeypatch.setattr("pooch.HTTPDownloader.__call__", refuse)
    monkeypatch.setenv("SENSORYKIT_DATA", str(tmp_path / "real"))
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.chdir(tmp_path)
    # Drawing costs more than all the statistics. One recipe is printed whole in test_printing.py.
    monkeypatch.setattr(sk.show, "as_svg", lambda figure: "<svg/>")
