"""Page one says what the data show, and no more."""

from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from hypothesis import given, strategies as st

import sensorykit as sk
from sensorykit import report, show, words
from sensorykit.common.folders import TEMPLATES
from sensorykit.report import notebooks
from sensorykit.report.profile.panel import with_permutations
from sensorykit.report.profile.products import alike


def profile_page(study):
    test = sk.profile.permutation_test(study, methods="mam_ca", n_resamples=199, n_jobs=1)
    return str(report.profile.summary(study, test))


def test_a_profiles_page_names_the_planted_differences():
    effects = {"Sweet": [3, 0, 0, -3], "Sour": [0, 0, 0, 0]}
    study = sk.simulate.profile(10, list("WXYZ"), attributes=list(effects), effects=effects, rng=1)
    page = profile_page(study)
    assert "10 assessors scored 4 products on 2 attributes, each product twice." in page
    assert "The products differ on 1 of the 2 attributes." in page
    assert "No difference was shown on Sour, though one may exist." in page
    sweet = study.scores("Sweet").mean(axis=(0, 2))
    more = f"more Sweet (+{sweet[0] - sweet.mean():.1f}) than average"
    assert f"Product W has {more}." in page and "All other pairs differ," in page
    assert "Not told apart: X and Y (all means within" in page
    assert "These data are simulated." in page


def test_chance_findings_among_many_attributes_are_called_unconfirmed():
    page = profile_page(sk.simulate.profile(8, 4, attributes=40))
    assert "No difference between the products is confirmed." in page
    assert "Allowing for that, 0 of the" in page and "as unconfirmed" in page


def test_a_panel_too_small_for_any_verdict_is_told_so():
    page = profile_page(sk.simulate.profile(5, 2, effects=[0, 9]))
    assert "No attribute was shown to separate the products." in page
    assert "Too few assessors" in page


def test_a_reversed_assessor_gets_advice():
    study = sk.simulate.profile(10, 8, effects=3, scaling=[-1, *[1] * 9], error=0.4)
    (advice,) = map(show.plain, report.profile.training(sk.profile.feedback(study)))
    assert advice.startswith("Assessor 1 ranks the products the other way round on Attribute 1.")


@given(st.integers(0, 80), st.integers(1, 5), st.integers(1, 4))
def test_pages_hold_every_item_in_whole_rows(n, rows, row):
    pages = report.pages(range(n), rows * row, row=row)
    assert [item for page in pages for item in page] == list(range(n))
    assert len(pages) == -(-n // (rows * row)) and all(len(page) <= rows * row for page in pages)
    assert all(len(page) % row == 0 for page in pages[:-1])


def test_the_page_does_not_say_that_everybody_had_every_product_when_they_did_not():
    frame = sk.simulate.profile(6, 4, effects=2).to_frame()
    skipped = (frame["assessor"] == "1") & (frame["product"] == "P1")
    assert "some or all of the products twice" in profile_page(sk.read(frame[~skipped]))


def planted(products, assessors=10, replicates=2, **effects):
    return sk.simulate.profile(
        assessors, products, replicates, attributes=list(effects), effects=effects, error=0.5, rng=3
    )


def test_no_set_of_alike_products_holds_a_pair_that_differs():
    study = planted(9, Sweet=np.linspace(-1, 1, 9), Sour=[0, 1, 0] * 3)
    sets = alike(study)
    assert sorted(product for own in sets for product in own) == list(study.products)
    assert 1 < len(sets) < 9
    for _, first, second in sk.profile.pairwise(study).query("differ").index:
        assert not any(first in own and second in own for own in sets)


def test_with_a_control_the_page_leads_with_it_and_puts_the_wishes_in_words():
    study = planted(["Now", "Same", "Sweeter"], Sweet=[0, 0, 2], Sour=[0, 0, 0])
    summary = report.profile.summary(replace(study, control="Now"), wishes={"Sweet": "similar:1"})
    page, means = str(summary), sk.profile.mean_table(study)["Sweet"]
    assert "Same meets the wish." in page and "Sweet within 1 point of the control" in page
    assert "1 of the 2 products differs from the control, Now. Nearest to it is Same" in page
    assert f"Sweeter has more Sweet (+{means['Sweeter'] - means['Now']:.1f})." in page
    assert "Same showed no confirmed difference. One of up to" in page


def test_each_attribute_says_which_factor_or_interaction_matters():
    study = planted(4, Added=[0, 0, 2, 2], Crossed=[1, -1, -1, 1])
    study = replace(study, factors={"Fat": ("lo", "lo", "hi", "hi"), "Salt": ("no", "yes") * 2})
    assert list(report.profile.effects_table(study).iloc[:, 0]) == ["Fat", "Fat × Salt"]
    page = str(report.profile.summary(study))
    assert "Fat matters on Added: hi averages" in page and "Salt was not shown to matter" in page
    assert "Fat and Salt interact on Crossed." in page


def test_the_page_warns_of_an_effect_of_order_and_of_one_order_for_everybody():
    study = planted(4, 16, 1, Liking=[0, 0, 0, 1])
    rotated = (study.keys[:, 0] + study.keys[:, 1]) % 4 + 1
    tired = replace(study, positions=rotated, values=study.values + 3 * (rotated == 1)[:, None])
    assert "The serving order changed the scores on Liking." in profile_page(tired)
    assert "serving order" not in profile_page(replace(study, positions=rotated))
    assert "in the same order" in profile_page(replace(study, positions=study.keys[:, 1] + 1))


def test_ticks_are_in_percent_and_liking_stands_apart():
    study = planted(3, 30, 1, Liking=[0, 0, 2], Soft=[-1, 0, 1], Dry=[1, 0, -1])
    values = np.column_stack([study.values[:, 0], study.values[:, 1:] > 5])
    study = replace(study, kind="cata", values=values)
    summary = report.profile.summary(study)
    assert "P3 is highest on Liking" in str(summary) and not summary.for_panel
    assert "Liking" not in " ".join(map(show.plain, summary.findings))
    assert list(sk.profile.pca(study).loadings.index) == ["Soft", "Dry"]
    table = report.profile.lettered_means(sk.profile.means(study), ticks=study.ticks)
    assert table.loc["Soft", "P3"].split()[0] == f"{100 * study.scores('Soft')[:, 2].mean():.0f}"


@pytest.fixture(scope="module")
def with_a_rebel():
    study = sk.simulate.profile(7, 6, attributes=6, effects=1.5, scaling=[-1, *[1] * 6], error=0.4)
    return with_permutations(study, 199, 0)


def test_what_is_said_of_assessors_is_kept_from_the_clients_page(with_a_rebel):
    summary = report.profile.summary(with_a_rebel)
    assert "1 of the 7 assessors differs" in " ".join(summary.for_panel)
    assert "assessor" not in " ".join(map(show.plain, [*summary.findings, *summary.cautions]))


def test_the_conclusions_are_tried_without_whoever_differs(with_a_rebel):
    (said,) = map(show.plain, report.profile.without_outliers(with_a_rebel, n_resamples=199))
    cubes = [with_a_rebel.scores(name) for name in with_a_rebel.attributes]
    moved = max(np.abs(c[1:].mean(axis=(0, 2)) - c.mean(axis=(0, 2))).max() for c in cubes)
    assert said.startswith("Without assessor 1,") and f"moves by {moved:.2g} at most" in said


def test_everybody_who_tells_nothing_apart_on_a_real_panel_is_named(public, reference):
    stars = reference("cheese_performance").set_index("assessor")["discrimination_stars"]
    never = ~stars.str.contains("*", regex=False, na=False).groupby(level=0, sort=False).any()
    said = report.profile.standings(with_permutations(sk.read(public / "cheese.csv"), 199, 0))
    assert f"assessors {words.listing(never.index[never])} on none" in show.plain(said[1])


def test_products_from_other_days_are_neither_alike_nor_apart():
    study = planted(4, replicates=1, Sweet=[0, 3, 9, 9], Sour=[0, 0, 0, 0])
    page = str(report.profile.summary(replace(study, sessions=study.keys[:, 1] // 2)))
    sweet = study.scores("Sweet").mean(axis=(0, 2))
    assert f"are on Sweet ({sweet[1] - sweet[0]:.1f})" in page and "all the others" not in page
    assert "Not told apart: P3 and P4" in page


def test_the_template_covers_a_real_design_and_names_assessors_for_the_panel_alone(monkeypatch):
    effects = {"Sweet": [0, 0, 3, 3], "Sour": [2, -2, -2, 2], "Firm": [0, 2, 0, 2]}
    study = sk.simulate.profile(
        8, 4, attributes=list(effects), effects=effects, scaling=[-1, *[1] * 7]
    )
    study = replace(
        study,
        assessors=tuple(f"Person {n}" for n in range(8)),
        control="P1",
        factors={"Fat": ("lo", "lo", "hi", "hi"), "Salt": ("no", "yes") * 2},
        positions=(study.keys[:, 0] + study.keys[:, 1]) % 4 + 1,
    )
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: shown.append(str(bundle)))
    monkeypatch.setattr(show, "figure", lambda figure, caption, **_: plt.close(figure.figure))
    variables = {"study": study, "alpha": 0.05, "seed": 0, "permutations": 99}
    variables["wishes"] = {"Sweet": "more"}
    copies = {"client": "", "panel": ""}
    for cell in nbformat.read(TEMPLATES / "profile_report.ipynb", 4).cells:
        tags = set(cell.metadata.get("tags", ()))
        if cell.cell_type == "code" and not tags & {"settings", "data"}:
            exec(cell.source, variables)
            copies["panel" if "for-panel" in tags else "client"] += " ".join(shown)
            shown.clear()
    for part in ("Wished: Sweet stronger", "minus the control", "Fat × Salt", "Serving order"):
        assert part in copies["client"]
    assert "Person" not in copies["client"] and "Without assessor Person 0" in copies["panel"]


def with_one_slip(size):
    """Of twelve attributes, Unlike differs from Now on all, and Twin by `size` on the first."""
    study = sk.simulate.profile(12, ["Now", "Twin", "Unlike"], 1, attributes=12, level=0, error=0)
    assessor, product, _ = study.keys.T
    noise = np.where(assessor % 2, 1, -1) * np.array([1, -1, 0])[product]  # it averages 0
    values = study.values + (noise + 9 * (product == 2))[:, None]
    values[product == 1, 0] += size
    return with_permutations(replace(study, values=values), 199, 0)


@pytest.mark.parametrize(("t", "holds"), [(2.8, False), (5, True)])
def test_one_finding_among_many_attributes_does_not_set_a_twin_apart(t, holds):
    # The interaction mean square is 24 / 22. On 22 df, t = 2.8 has p = 0.01, and 5 has 0.00005.
    study = with_one_slip(t * np.sqrt(2 * 24 / 22 / 12))
    assert sk.profile.pairwise(study)["differ"].iloc[0]
    assert ("Every product differs" in str(report.profile.summary(study))) == holds
    page = str(report.profile.summary(replace(study, control="Now")))
    assert ("Both products differ from the control" in page) == holds
    assert ("treat Twin on Attribute 1 as unconfirmed" in page) != holds


def test_no_map_is_drawn_of_what_may_be_the_days_alone():
    study = planted(4, replicates=1, Sweet=[0, 0, 3, 3], Sour=[3, 3, 0, 0])
    assert report.profile.product_map(study).real >= 1
    assert report.profile.product_map(replace(study, sessions=study.keys[:, 1] // 2)) is None


@pytest.mark.parametrize(("lacking", "said"), [("Far", "Nearest to it is Near,"), ("Near", "")])
def test_the_nearest_product_is_judged_on_all_its_attributes(lacking, said):
    study = planted(["Now", "Near", "Far"], Sweet=[0, 0, 6], Thick=[0, 4, 0])
    frame = study.to_frame()
    frame.loc[frame["product"] == lacking, "Thick"] = np.nan
    study = sk.read(frame, control="Now")
    page, thick = str(report.profile.summary(study)), sk.profile.mean_table(study)["Thick"]
    if said:
        assert f"{said} whose means all lie within {thick['Near'] - thick['Now']:.1f}" in page
    else:
        assert "Nearest" not in page


def test_a_small_panel_is_not_told_that_its_difference_from_the_control_cannot_be():
    page = profile_page(replace(sk.simulate.profile(5, 2, effects=[0, 9]), control="P1"))
    assert "The product differs from the control" in page and "for any result" not in page
    assert "Too few assessors told the products apart for the overall test" in page


def test_a_sheet_does_not_praise_scores_that_run_the_other_way():
    effects = {f"A{k}": [-1.5, -0.5, 0.5, 1.5] for k in range(8)}
    study = sk.simulate.profile(
        10, 4, attributes=list(effects), effects=effects, disagreement=0.7, error=0.4
    )
    values = study.values.copy()
    values[study.keys[:, 0] == 0, 0] *= -1
    study = replace(study, values=values)
    assert not sk.profile.feedback(study)["reversed"].any()
    advice = " ".join(map(show.plain, report.profile.to_practise(study, "1")))
    assert "On A0 your scores ran the other way" in advice and "Keep scoring" not in advice


def test_a_half_is_rounded_one_way_however_it_was_reached():
    assert words.number(np.nextafter(1.625, 2)) == words.number(np.nextafter(1.625, 1))


@pytest.mark.parametrize("factors", [{}, {"Fat": tuple("aabb"), "Salt": tuple("xyxy")}])
def test_a_stored_report_names_the_model_that_gives_its_verdicts(factors, capsys):
    stored = notebooks.load(Path(__file__).parents[1] / "stored" / "profile_report.ipynb")
    study = replace(planted(4, Sweet=[0, 0, 2, 2]), factors=factors)
    names = {"sk": sk, "show": show, "report": report, "study": study}
    exec(
        notebooks.migrated(stored).cells[-1].source,
        names | {"permutations": 9, "seed": 0, "level": ""},
    )
    said = capsys.readouterr().out
    assert ("linear mixed model" in said, "MAM-CA" in said) == (bool(factors), not factors)


def test_a_factor_that_could_not_be_tested_is_not_said_to_have_been():
    study = planted(4, 10, 1, Sweet=[0, 0, 3, 3])
    factors = {"Fat": tuple("aabb"), "Salt": tuple("xyxy")}
    page = str(
        report.profile.summary(replace(study, factors=factors, sessions=study.keys[:, 1] // 2))
    )
    assert "Fat could not be tested" in page and "Salt was not shown to matter" in page
