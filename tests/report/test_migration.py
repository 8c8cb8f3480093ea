"""Report notebooks of earlier releases keep all that their analyst put into them."""

import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

import sensorykit as sk
from sensorykit.report import composing, notebooks, outputs, running
from sensorykit.report.migration import code, released
from sensorykit.report.migration.merging import migrated

STORED = Path(__file__).parents[1] / "stored"
NOTEBOOKS = sorted(STORED.rglob("*.ipynb"))


def name_of(path):
    return path.relative_to(STORED).as_posix()


def stored(name):
    notebook = notebooks.load(STORED / name)
    return notebook, {cell.id: cell for cell in notebook.cells}


def add_after(notebook, cell, *added):
    place = notebook.cells.index(cell) + 1
    notebook.cells[place:place] = added


def opening_of(notebook, folder, monkeypatch):
    """The variables after the cells up to the settings, run in this process."""
    monkeypatch.chdir(folder)
    variables = {}
    for cell in notebook.cells[
        : notebook.cells.index(notebooks.tagged(notebook, "settings")[0]) + 1
    ]:
        if cell.cell_type == "code":
            exec(cell.source, variables)
    return variables


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_an_unchanged_notebook_becomes_todays_template(path):
    result = migrated(notebooks.load(path))
    today = composing.template(path.stem.removesuffix("_report"))
    ids = [cell.id for cell in result.notebook.cells]
    kept = [cell.source for cell in result.notebook.cells if cell.id.startswith("kept")]
    assert not result.problems and len(kept) == (0 if path.stem == "feedback" else 2)
    assert {cell.id for cell in today.cells if "-data" not in cell.id} <= set(ids)
    assert migrated(result.notebook) is None and len(set(ids)) == len(ids)


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if p.stem != "feedback"], ids=name_of)
def test_settings_data_and_old_variables_are_carried_over(path, monkeypatch):
    old = notebooks.load(path)
    result = migrated(old)
    variables = opening_of(result.notebook, path.parent, monkeypatch)
    assert variables["settings"].permutations == 99 and variables["study"].coded
    assert "Taster Red" in variables["assessor_key"].values() and "named" not in variables
    if result.release == "0.2.0" and path.stem == "profile_report":
        settings = variables["settings"]
        assert settings.alpha == 0.1 and settings.conclusions == ("We recommend P2.",)
    elif result.release == "0.2.0":
        assert len(variables["settings"].wishes) == 1

    (origin,) = (
        template
        for template in released.templates()
        if template.release == result.release and path.stem.startswith(template.template)
    )
    wanted = set(origin.variables) - (
        {"evidence", "differences"} if "profile" in path.stem else set()
    )
    old.cells.append(new_code_cell(f"[{', '.join(sorted(wanted))}]"))
    *_, definitions, using = migrated(old).notebook.cells
    exec(definitions.source, variables)
    assert len(eval(using.source, variables)) == len(wanted)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_every_helper_that_is_gone_has_a_replacement_that_exists(path):
    sources = [cell.source for cell in notebooks.load(path).cells if cell.cell_type == "code"]
    gone = {name for source in sources for name in code.broken_calls(source)}
    assert gone and [name for name in gone if not released.replacement(name)] == []
    assert [name for name in gone if list(code.broken_calls(released.replacement(name)))] == []


def test_the_analysts_cells_tags_and_deletions_stay():
    old, cells = stored("0.2.0/profile_report.ipynb")
    cells["profile-10"].source = "## How we tested"
    add_after(old, cells["profile-23"], new_markdown_cell("On the means."))
    cells["profile-21"].metadata["tags"] = ["for-panel"]
    old.cells.remove(cells["profile-27"])
    old.cells.append(new_markdown_cell("Last words."))
    new = migrated(old).notebook.cells
    sources, by_id = [cell.source for cell in new], {cell.id: cell for cell in new}
    assert "## The study" not in sources and sources[-1] == "Last words."
    assert new[sources.index("## How we tested") + 1].id == "profile-study"
    assert new[sources.index("On the means.") - 1].id == "profile-means"
    assert "for-panel" in by_id["profile-verdicts"].metadata.tags and "profile-spiders" not in by_id


def test_an_old_notebook_prints_with_its_edits_and_keeps_the_codes(tmp_path):
    shutil.copy(STORED / "0.2.0" / "profile.csv", tmp_path)
    old, cells = stored("0.2.0/profile_report.ipynb")
    cells["profile-03"].source += "\nstudy = named.without(assessors='Taster Red', reason='ill')"
    add_after(old, cells["profile-03"], new_code_cell("alpha = 0.2"))
    mine = "show.text(f'{len(tested)} tested, {len(study.assessors)} left, at {settings.alpha}')"
    add_after(old, cells["profile-23"], new_code_cell(mine))
    nbformat.write(old, path := tmp_path / "old.ipynb")
    before = path.read_bytes()
    written = sk.report.write(path, tmp_path / "out.html")
    page = BeautifulSoup(written.files[0].read_text("utf-8"), "html.parser").get_text()
    assert "2 tested, 5 left, at 0.2" in page and "We recommend P2." in page
    assert "Taster" not in page and "Taster Red" in written.key.values()
    assert path.read_bytes() == before


def test_a_cell_that_calls_a_lost_helper_is_named_and_an_upgrade_keeps_the_original(tmp_path):
    shutil.copy(STORED / "0.2.0" / "paired.csv", tmp_path)
    old, cells = stored("0.2.0/paired_report.ipynb")
    cells["paired-16"].source = cells["paired-16"].source.replace("against", "versus")
    nbformat.write(old, path := tmp_path / "old.ipynb")
    before, taken = path.read_bytes(), tmp_path / "old (0.2.0).ipynb"
    taken.write_bytes(b"another")
    remedy = r"(?s)Cell 18 .*report\.paired\.dprime_table.*report\.paired\.show_dprimes"
    with pytest.raises(sk.DataError, match=remedy):
        sk.report.write(path, tmp_path / "out.html")

    upgraded = sk.report.upgrade(path)
    assert upgraded.original.read_bytes() == before and taken.read_bytes() == b"another"
    new = notebooks.load(path)
    place = [cell.source for cell in new.cells].index(cells["paired-16"].source)
    assert "show_dprimes" in new.cells[place - 1].source and len(upgraded.to_mend) == 1
    assert new.metadata.sensorykit.data_name == "paired" and "subtitle" not in new.metadata
    assert not any("no-standards" in running.conditions(cell) for cell in new.cells)
    assert sk.report.upgrade(path).original is None
    with pytest.raises(sk.DataError, match="left as it is"):
        outputs.require_writable([path], [])


@pytest.mark.parametrize("kind", ["profile", "paired", "discrimination"])
def test_an_old_notebook_in_jupyter_is_told_how_to_upgrade(kind):
    with pytest.raises(AttributeError, match="sensorykit upgrade"):
        getattr(sk.report, kind).summary  # noqa: B018
