"""A template's printed Markdown is translated paragraph by paragraph."""

from nbformat.v4 import new_markdown_cell, new_notebook

from sensorykit.report import prose

SOURCE = "## Methods\n### Sets {a}\n\nOne\nparagraph.\n\n$$x_{i} = y$$\n\n&nbsp;"


def test_headings_and_paragraphs_are_translated_and_all_else_stays(tmp_path, monkeypatch):
    guide = new_markdown_cell("Methods\n\nA guide", metadata={"tags": ["remove-cell"]})
    notebook = new_notebook(cells=[new_markdown_cell(SOURCE), guide])
    assert prose.paragraphs(notebook) == ["Methods", "Sets {{a}}", "One\nparagraph."]
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages" / "it.po").write_text(
        'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
        'msgid "Methods"\nmsgstr "Metodi"\n\nmsgid "Sets {{a}}"\nmsgstr "Insiemi {{a}}"\n',
        encoding="utf-8",
    )
    monkeypatch.setenv("SENSORYKIT_SETTINGS", str(tmp_path))
    prose.translate(notebook, "it")
    assert notebook.cells[0].source == SOURCE.replace("Methods", "Metodi").replace(
        "Sets", "Insiemi"
    )
    assert notebook.cells[1].source == "Methods\n\nA guide"
