"""Each kind of report, as a PDF, a web page and a deck. Every study here is simulated."""

from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pypdfium2

import sensorykit as sk
from sensorykit.common.folders import DATA

FORMATS = {".pdf": "PDF", ".html": "web page", ".pptx": "deck"}


@dataclass(frozen=True)
class Example:
    """A study, and the options of its report."""

    name: str
    heading: str
    study: Any
    options: dict[str, Any] = field(default_factory=dict)


def _read(name: str, **options: Any) -> Any:
    return sk.read(DATA / name, simulated=True, **options)


def _yoghurts() -> Any:
    """Four recipes with less sugar, beside the current one."""
    effects = {
        "Sweet": [0, -0.2, -0.4, -2.4, -1.0],
        "Creamy": [0, 0.1, -0.3, 0.2, -2.2],
        "Aftertaste": [0, 0.1, 2.4, 0.2, 0.6],
        "Sour": [0, 0.9, 0.4, 1.6, 0.8],
        "Thick": [0, 1.6, -0.2, 0.9, -1.8],
        "Fruity": [0, -0.1, 0.2, -0.8, 0.3],
    }
    products = ["Current", "Fibre", "Stevia", "Lactase", "Blend"]
    scores = sk.simulate.profile(
        12, products, 3, attributes=list(effects), effects=effects, level=0.6, disagreement=0.4
    ).to_frame()
    scores[list(effects)] = scores[list(effects)].clip(0, 10).round(1)
    return sk.read(scores, control="Current", scale=[0, 10], simulated=True)


def examples() -> list[Example]:
    """The studies of the gallery. The first is also docs/sample-report.pdf."""
    yoghurts = _yoghurts()
    standards = {"Sweet": "similar:1", "Creamy": "not less:1", "Aftertaste": "not more:1"}
    french = ["Sucré", "Crémeux", "Arrière-goût", "Acide", "Épais", "Fruité"]
    in_french = dict(zip(yoghurts.attributes, french, strict=True))
    creams = ["Sticky 0 min", "Greasy 0 min", "Silky 0 min", "Absorption"]
    terms = {"Fruity": [0.7, 0.5, 0.2], "Creamy": [0.3, 0.6, 0.4], "Watery": [0.1, 0.15, 0.5]}
    drinks = ["Berry", "Banana", "Green"]
    return [
        Example(
            "control",
            "Action standards against a control: a client's copy",
            yoghurts,
            {"title": "Yoghurts with less sugar", "audience": "client", "wishes": standards},
        ),
        Example(
            "french",
            "The same report in French",
            yoghurts.renamed(attributes=in_french, products={"Current": "Actuel", "Blend": "Mix"}),
            {
                "title": "Yaourts à teneur réduite en sucre",
                "language": "fr",
                "audience": "client",
                "wishes": {in_french[name]: standard for name, standard in standards.items()},
            },
        ),
        Example(
            "profile",
            "Descriptive analysis, with panel performance",
            sk.datasets.simulated_cheese(),
            {"title": "Fourteen cheeses"},
        ),
        Example(
            "factors",
            "A factorial design",
            _read("biscuits.csv", product=["Fat", "Sugar"]),
            {"title": "Fat and sugar in a biscuit"},
        ),
        Example(
            "liking",
            "Liking and just-about-right",
            _read("lemonades.csv", liking="Liking", jar=["Sweet", "Sour", "Fizzy"]),
            {"title": "Lemonades"},
        ),
        Example(
            "cata",
            "Check-all-that-apply",
            sk.simulate.cata(
                100,
                drinks,
                attributes=list(terms),
                citation=terms,
                lift={"Fruity": 1.0, "Creamy": 0.3, "Watery": -1.2},
            ),
            {"title": "Three smoothies"},
        ),
        Example(
            "paired",
            "Paired comparisons against a control",
            sk.datasets.skin_cream().select(creams),
            {"title": "Skin creams", "wishes": {"Sticky 0 min": "less", "Silky 0 min": "more"}},
        ),
        Example(
            "triangle",
            "A discrimination test for similarity",
            _read("colas.csv", kind="triangle"),
            {"title": "A new sweetener", "wishes": {"Difference": "similar:1.5"}},
        ),
        Example(
            "ranking",
            "A ranking test",
            _read("lemonade_ranks.csv", kind="ranking", rank_one="most"),
            {"title": "Lemonades, ranked"},
        ),
        Example(
            "pairs",
            "Paired comparisons of all products",
            sk.simulate.pairs(30, drinks, attributes=["Thick"], dprime=[0, 0.9, -0.9]),
            {"title": "Three smoothies in pairs"},
        ),
    ]


def write(source: Path, workers: Executor) -> None:
    """Make every report, and the page that shows them."""
    folder = source / "gallery"
    folder.mkdir()
    shown = examples()
    jobs = [
        workers.submit(sk.report.write, one.study, folder / f"{one.name}{ending}", **one.options)
        for one in shown
        for ending in FORMATS
    ]
    for job in jobs:
        job.result()
    lines = ["# Gallery", "", "One report of each kind. All of these studies are simulated."]
    for example in shown:
        with pypdfium2.PdfDocument(folder / f"{example.name}.pdf") as pdf:
            pdf[0].render(scale=1.8).to_pil().save(folder / f"{example.name}.png")
        links = [f"[{text}](gallery/{example.name}{ending})" for ending, text in FORMATS.items()]
        lines += ["", f"## {example.heading}", "", " · ".join(links), ""]
        lines.append(f"![Page one of the report](gallery/{example.name}.png)")
    (source / "gallery.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
