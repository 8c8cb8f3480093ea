"""The templates of paired studies and discrimination tests, with their cells run in-process."""

import nbformat
import pytest

import sensorykit as sk
from sensorykit.common.folders import TEMPLATES
from sensorykit.render.layout import AUDIENCES, MEDIA

STUDIES = {
    "paired": lambda: sk.simulate.paired(20, 2, attributes=["Salt", "Sour", "Fat"], dprime=[2, 0]),
    "discrimination": lambda: sk.simulate.discrimination(30, 2, 2, attributes=["Salt"], dprime=2),
}


def shown(name, audience, medium, monkeypatch):
    """The plain text and the slide's headline of each output of the cells that the tags leave."""
    outputs = []

    def display(bundle, finding="", **about):
        outputs.append((bundle["text/plain"], finding))

    monkeypatch.setattr(sk.show, "_display", display)
    monkeypatch.setattr(sk.show, "as_svg", lambda figure: "")
    monkeypatch.setattr(sk.plots.style, "_medium", medium)
    study, settings = STUDIES[name](), sk.report.Settings(0.05, 0, 99, {"Salt": "different"})
    applying = {f"if-{section}" for section in getattr(sk.report, name).sections(study, settings)}
    left_out = {"settings", "data", *AUDIENCES[audience], *MEDIA[medium]}
    variables = {"study": study, "settings": settings}
    for cell in nbformat.read(TEMPLATES / f"{name}_report.ipynb", 4).cells:
        tags = set(cell.metadata.get("tags", ()))
        conditions = {tag for tag in tags if tag.startswith("if-")}
        if cell.cell_type == "code" and conditions <= applying and not tags & left_out:
            exec(cell.source, variables)
    return outputs


@pytest.mark.parametrize(("name", "detail"), [("paired", "p (χ²)"), ("discrimination", "3-AFC")])
def test_only_the_full_report_has_the_statisticians_tables(name, detail, monkeypatch):
    for audience in ("all", "client"):
        text = " ".join(text for text, _ in shown(name, audience, "page", monkeypatch))
        assert (detail in text) == (audience == "all")


@pytest.mark.parametrize("name", STUDIES)
def test_a_deck_opens_with_the_question_and_has_no_headline_twice(name, monkeypatch):
    outputs = shown(name, "client", "slide", monkeypatch)
    headlines = [finding for _, finding in outputs if finding]
    assert headlines[0] == "Which products meet the action standards?"
    assert 3 <= len(headlines) == len(set(headlines)) <= 10  # besides the title and the conclusion
    assert ("Conclusion", "") in outputs
