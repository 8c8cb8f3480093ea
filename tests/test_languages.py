"""The catalogues are complete, and nothing that a report prints goes round them."""

import datetime
import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from babel.messages import Catalog, pofile
from matplotlib.text import Text

import sensorykit as sk
from sensorykit import languages, report, show, words
from sensorykit.common.folders import TEMPLATES
from sensorykit.discrimination.planning import panel_size
from sensorykit.kinds import KINDS
from sensorykit.plots.style import localise_ticks
from sensorykit.report import notebooks

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "make_catalogues.py"))
each_language = pytest.mark.parametrize("language", SCRIPT["LANGUAGES"])


@pytest.fixture(scope="module")
def messages():
    return list(SCRIPT["source_messages"]())


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@each_language
def test_every_message_is_translated_and_no_entry_is_stale(language, messages):
    entries = {entry.id: entry.string for entry in SCRIPT["read"](language) if entry.id}
    untranslated = [text for text in messages if not all(forms(entries.get(text, "")))]
    assert not untranslated, "Run make_catalogues.py, and translate what it adds."
    assert not set(entries) - set(messages), "Run make_catalogues.py, which removes these."


@each_language
def test_a_translation_has_the_places_of_its_message(language):
    for entry in SCRIPT["read"](language):
        if entry.id and any(forms(entry.string)):
            for english, translation in zip(forms(entry.id), forms(entry.string), strict=True):
                # A language may spell out a count of one.
                optional = {"n"} if entry.pluralizable and english == entry.id[0] else set()
                wanted, given = languages.places(english), languages.places(translation)
                assert given | optional == wanted | optional, translation


@each_language
def test_both_plural_forms_are_used(language):
    """Babel gives some languages a third form, unless the catalogue's header states two."""
    catalogue = languages.catalogue(language)
    for entry in SCRIPT["read"](language):
        if entry.pluralizable:
            assert [catalogue.ngettext(*entry.id, n) for n in (1, 2)] == list(entry.string)


def test_french_punctuation_never_starts_a_line():
    for entry in SCRIPT["read"]("fr"):
        for text in forms(entry.string) if entry.id else ():
            assert not re.search(r"\w ?[:;?!»%]|« |«\w|\w'\w", text), text


# A pseudo-language writes every letter of every message as ж. It is called Bulgarian, which has a
# decimal comma and joins lists with a Cyrillic word, so any Latin word missed the catalogue.


def disguised(text):
    return re.sub(r"(\{\w+\})|[A-Za-z]|\.(?=\d)", lambda match: match[1] or "ж", text)


@pytest.fixture(scope="module")
def lab(messages, tmp_path_factory):
    catalogue = Catalog("bg", fuzzy=False)
    for text in messages:
        catalogue.add(text, disguised(text) if isinstance(text, str) else (*map(disguised, text),))
    folder = tmp_path_factory.mktemp("lab")
    (folder / "languages").mkdir()
    with (folder / "languages" / "bg.po").open("wb") as file:
        pofile.write_po(file, catalogue)
    return folder


@pytest.fixture
def texts(lab, monkeypatch):
    """Every text that is shown, in the pseudo-language: on a page, on a slide or in a workbook."""
    texts = []

    def keep(bundle, **about):
        texts.extend([about.get("finding"), about.get("printed_sheet"), about.get("caption")])
        texts.extend(about.get("title_block", {}).values())
        texts.extend(re.split(r"<[^>]*>|&#?\w+;", bundle.get("text/html", "")))
        if table := bundle.get(show.TABLE_DATA):
            texts.append(table["sheet"])
            texts.extend(cell for row in table["head"] + table["body"] for cell in row)

    def keep_labels(figure):
        localise_ticks(figure)
        for ax in figure.axes:
            ax.get_xticklabels(), ax.get_yticklabels()  # they are worded on demand
        texts.extend(text.get_text() for text in figure.findobj(Text) if text.get_visible())
        plt.close(figure)
        return ""

    monkeypatch.setenv("SENSORYKIT_SETTINGS", str(lab))
    monkeypatch.setattr(show, "_display", keep)
    monkeypatch.setattr(show, "as_svg", keep_labels)
    with languages.using("bg"):
        yield texts


def run(template, sections=(), **variables):
    """Run a template's cells for all formats and audiences at once."""
    present = {f"if-{name}" for name in sections}
    for cell in notebooks.load(TEMPLATES / template).cells:
        tags = set(cell.metadata.get("tags", ()))
        applies = {tag for tag in tags if tag.startswith("if-")} <= present
        if cell.cell_type == "code" and applies and not tags & {"settings", "data"}:
            exec(cell.source, variables)


# What is the same in every language: symbols, the names of methods, references and versions.
UNIVERSAL = re.compile(
    r"\b(pd|MAM(-C?A?)?|Ten Berge|Satterthwaite|Python|NumPy|SciPy|pandas|a?b?c?d?)\b"
    r"|(Linander|Großmann|Kuznetsova) et al\. \(\d+\)|doi:\S+|\b\d+\.\d+\.\d+\S*"
)


def leftovers(texts):
    """The texts with a Latin word or a decimal point. The studies' own labels have neither."""
    texts = {text for text in texts if isinstance(text, str)}
    assert any("ж" in text for text in texts)
    english = re.compile(r"[A-Za-z]{2}|\d\.\d")
    return "\n".join(sorted(text for text in texts if english.search(UNIVERSAL.sub("", text))))


NAMES = ["X1", "X2", "X3"]


def scores():
    effects = dict(zip(NAMES, [[0, 0, 3, 3], [2, -2, -2, 2], [0, 2, 0, 2]], strict=True))
    frame = sk.simulate.profile(8, 4, attributes=NAMES, effects=effects).to_frame()
    backwards = frame["assessor"] == frame["assessor"][0]
    frame.loc[backwards, NAMES] = frame[NAMES].max() - frame.loc[backwards, NAMES]
    return frame


def factorial():
    frame = scores().iloc[:-1]
    product = frame.pop("product").str[1].astype(int) - 1
    frame["F1"], frame["F2"] = np.where(product < 2, "L1", "L2"), product % 2 + 1
    frame["order"] = (frame["assessor"].str[-1].astype(int) + product) % 4 + 1
    return sk.read(frame, product=["F1", "F2"], order="order", control="L1 / 1")


def consumers():
    cited = sk.simulate.cata(60, 3, attributes=NAMES[:2], citation=[0.1, 0.5, 0.9]).to_frame()
    liked = sk.simulate.consumer(60, 3, attributes=["X3"], offset=[-1, 0, 1]).to_frame()
    frame = liked.merge(cited).rename(columns={"Liking": "X4"})
    return sk.read(frame, kind="cata", liking="X4", jar=["X3"])


STANDARDS = {"X1": "similar:1.5", "X2": "different"}
STUDIES = {
    "profile": (lambda: sk.read(scores()), {}),
    "factorial": (factorial, STANDARDS),
    "consumers": (consumers, {}),
    "paired": (lambda: sk.simulate.paired(20, 2, attributes=NAMES, dprime=[2, 0]), STANDARDS),
    "discrimination": (
        lambda: sk.simulate.discrimination(30, 2, 2, attributes=NAMES[:2], dprime=[3, 0]),
        STANDARDS,
    ),
    "ranking": (lambda: sk.simulate.ranking(12, 3, attributes=NAMES[:2]), {}),
    "pairs": (lambda: sk.simulate.pairs(12, 3, attributes=NAMES[:1]), {}),
}


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_prints_no_english_and_no_decimal_point(name, texts):
    make, standards = STUDIES[name]
    study, settings = make(), report.Settings(permutations=99, wishes=standards)
    kind = KINDS[study.kind].report
    sections = getattr(report, kind).sections(study, settings)
    run(f"{kind}_report.ipynb", sections, study=study, settings=settings)
    assert leftovers(texts) == ""


def test_a_result_is_shown_in_the_language_with_no_options(texts):
    show.table(panel_size(dprime=1))
    show.table(sk.profile.effects(sk.read(scores())))
    assert leftovers(texts) == ""


def test_counts_and_semicolons_follow_the_language(capsys):
    study = sk.simulate.profile(25, 4, attributes=20, replicates=1)
    for language, count, series in [("en", "2,000", "A; B"), ("fr", "2 000", "A\u00a0; B")]:
        with languages.using(language):
            report.parts.show_study(study)
            assert words.series(["A", "", "B"]) == series
        assert count in capsys.readouterr().out


def test_french_has_an_ordinal_for_the_first_of_the_month():
    with languages.using("fr"):
        dates = [words.date(datetime.date(2024, 3, day)) for day in (1, 11)]
    assert dates == ["1er mars 2024", "11 mars 2024"]


def test_a_private_sheet_prints_no_english(texts):
    study = sk.read(scores())
    settings = report.Settings(permutations=99)
    run("feedback.ipynb", study=study, settings=settings, assessor=study.assessors[0])
    assert leftovers(texts) == ""


@pytest.mark.parametrize("template", ["serving.ipynb", "ballots.ipynb"])
def test_the_sheets_for_a_tasting_print_no_english(template, texts):
    plan = sk.plan.serving(["P1", "P2", "P3"], assessors=2)
    questions = sk.plan.Questions("profile", ("X1",), liking="X2", jar=("X3",))
    run(template, plan=plan, questions=questions, remarks=[sk.plan.balance(plan)])
    assert leftovers(texts) == ""
