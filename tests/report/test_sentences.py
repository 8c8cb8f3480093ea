"""Page one of a profile's report says what the data show, and no more."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

import sensorykit as sk
from sensorykit import report, show, words
from sensorykit.report.profile import findings, panel

CASES = Path(__file__).parents[1] / "reading" / "cases"
SETTINGS = report.Settings(permutations=199)


def answer(study, **settings):
    return report.profile.answer(study, report.Settings(permutations=199, **settings))


def planted(products, assessors=10, replicates=2, **effects):
    study = sk.simulate.profile(
        assessors, products, replicates, attributes=list(effects), effects=effects, error=0.5, rng=3
    )
    return study.to_frame()


def crossed(frame, **options):
    """Products named such as "lo 1", as the factors Fat and Salt."""
    frame[["Fat", "Salt"]] = frame.pop("product").str.split(expand=True)
    return sk.read(frame, product=["Fat", "Salt"], **options)


def in_two_sessions(frame, **options):
    frame["session"] = frame["product"].isin(["P3", "P4"]) + 1
    return sk.read(frame, session="session", **options)


def test_with_no_control_the_answer_is_the_main_contrast_and_what_is_alike():
    said = answer(sk.read(planted(list("WXYZ"), Sweet=[3, 0, 0, -3], Sour=[0, 0, 0, 0])))
    assert said.headline == "The products differ in Sweet."
    assert said.details == [
        "The main contrast: Product W scores higher than Product Z for Sweet.",
        "No significant difference was found between X and Y.",
    ]


def test_chance_findings_among_many_attributes_are_no_answer():
    said = answer(sk.simulate.profile(8, 4, attributes=40))
    assert said.headline == "No significant difference between the products was found."
    assert "significant only before adjustment" in str(said) and "still possible" in str(said)
    assert said.caveats[0] == "These data are simulated."


def test_a_panel_too_small_for_the_overall_test_is_told_so():
    frame = sk.simulate.profile(5, ["Now", "New"], effects=[0, 9]).to_frame()
    assert "Too few assessors" in str(answer(sk.read(frame)))
    assert answer(sk.read(frame, control="Now")).headline.startswith("New scores higher than Now")


def test_no_set_of_alike_products_holds_a_pair_that_differs():
    study = sk.read(planted(9, Sweet=np.linspace(-1, 1, 9), Sour=[0, 1, 0] * 3))
    sets = findings.alike(study, 0.05)
    assert sets
    for _, first, second in sk.profile.pairwise(study).query("differ").index:
        assert not any(first in members and second in members for members in sets)


def test_action_standards_go_before_the_control():
    frame = planted(["Now", "Same", "Sweeter"], Sweet=[0, 0, 2], Sour=[0, 1.5, 1.5])
    study, sweet = sk.read(frame, control="Now"), frame.groupby("product")["Sweet"].mean()
    said = answer(study, wishes={"Sweet": "similar:1"})
    assert said.headline == "Only Same is shown to meet the action standard."
    assert said.details[-1].endswith("other respects. Same scores higher than Now for Sour.")
    said = answer(study.select("Sweet"))
    assert said.headline == "Sweeter differs from Now."
    assert f"+{sweet['Sweeter'] - sweet['Now']:.1f} for Sweeter" in said.details[0]
    assert said.details[1] == "No significant difference from Now was found for Same."


def with_one_slip(size):
    """Of twelve attributes, Unlike differs from Now on all, and Twin by `size` on the first."""
    study = sk.simulate.profile(12, ["Now", "Twin", "Unlike"], 1, attributes=12, level=0, error=0)
    assessor, product, _ = study.keys.T
    noise = np.array([1, -1, 0])[(assessor + product) % 3]  # it averages 0
    frame, names = study.to_frame(), list(study.attributes)
    frame[names] += (noise + 9 * (product == 2))[:, None]
    frame.loc[product == 1, names[0]] += size
    return sk.read(frame, kind="profile", control="Now", keep=names, scale=(0, 20))


@pytest.mark.parametrize(("t", "holds"), [(2.8, False), (5, True)])
def test_one_finding_among_many_attributes_does_not_set_a_twin_apart(t, holds):
    # The interaction mean square is 24 / 22. On 22 df, t = 2.8 has p = 0.01, and 5 has 0.00005.
    study = with_one_slip(t * np.sqrt(2 * 24 / 22 / 12))
    assert sk.profile.against_control(study)["direction"].iloc[0] == "higher"
    wanted = "Every product differs from Now." if holds else "Unlike differs from Now."
    assert answer(study).headline == wanted


def test_a_level_is_not_described_by_an_average_that_hides_an_interaction():
    names = ["lo 1", "lo 2", "hi 1", "hi 2"]
    study = crossed(planted(names, Added=[0, 0, 2, 2], Crossed=[0, 0, 0, 8]))
    assert answer(study).details[0] == "lo scores low for Added."


def test_a_sentence_on_a_level_names_only_what_its_table_lists():
    larger = {f"Crossed {k}": [0, 0, 0, 8] for k in "ABC"}
    study = crossed(planted(["lo 1", "lo 2", "hi 1", "hi 2"], Added=[0, 0, 2, 2], **larger))
    said = answer(study)
    assert said.headline.startswith("Fat affects 4 attributes, such as ")
    assert not any("Added" in sentence for sentence in said.details)


def test_factors_are_described_by_their_levels(capsys):
    names = ["lo 1", "lo 2", "hi 1", "hi 2"]
    study = crossed(planted(names, Added=[0, 0, 2, 2], Crossed=[1, -1, -1, 1]))
    said = answer(study)
    assert said.headline == "Fat affects Added."
    assert said.details == [
        "lo scores low for Added.",
        "The effects of Fat and Salt depend on each other for Crossed.",
        "No significant effect of Salt was found.",
    ]
    report.profile.show_levels(study, SETTINGS)
    (row,) = (line for line in capsys.readouterr().out.splitlines() if line.split()[0] == "hi")
    means = study.to_frame().groupby("factor: Fat")["Added"].mean()
    assert f"+{means['hi'] - means.mean():.1f}" in row
    assert "hi / Salt 2" in report.profile.prepared(study, SETTINGS).products


def test_a_storage_trial_leads_with_what_was_not_compared(capsys):
    options = {"product": ["Product", "Week"], "control": "Current / 0"}
    study = sk.read(CASES / "shelf_life_dated.csv", session="Date", **options)
    said = answer(study)
    assert said.headline == "9 products could not be compared with Current / Week 0."
    assert "untested difference is in Rancid: +2.6 for NewOil / Week 12." in said.details[0]
    assert said.details[1].endswith("found for NewOil / Week 0 and NewPack / Week 0.")
    report.profile.show_control_table(study, SETTINGS)
    assert "(+2.6)" in capsys.readouterr().out

    said = answer(sk.read(CASES / "shelf_life_dated.csv", ignore=["Date"], **options))
    assert "differ from Current / Week 0" in said.headline and "assumption" in said.caveats[0]
    assert said.details[0] == "The largest difference is in Rancid: +2.6 for NewOil / Week 12."


def test_a_control_beside_a_factorial_leads_even_where_it_is_not_named():
    said = answer(sk.read(CASES / "control_beside_factorial.csv", product=["Fibre", "Dose"]))
    assert said.headline.startswith("none / Dose 0, outside the factorial design, differs")


@pytest.mark.parametrize("options", [{}, {"control": "P1"}, {"liking": "Sweet"}])
def test_products_from_other_sessions_are_never_said_not_to_differ(options):
    study = in_two_sessions(planted(4, replicates=1, Sweet=[0, 0, 5, 5], Sour=[0] * 4), **options)
    assert "could not be compared" in answer(study).headline
    assert findings.alike(study, 0.05) == [["P1", "P2"], ["P3", "P4"]]
    assert "map" not in report.profile.sections(study, SETTINGS)


def test_a_factor_that_could_not_be_tested_is_not_said_to_have_no_effect():
    frame = planted(["lo 1", "lo 2", "hi 1", "hi 2"], replicates=1, Sweet=[0, 0, 3, 3])
    frame["session"] = frame["product"].str.startswith("hi") + 1
    said = answer(crossed(frame, session="session"))
    assert said.headline == "The effect of Fat could not be fully tested."
    assert said.details == ["No significant effect of Salt was found."]


def test_a_product_that_lacks_an_attribute_is_not_said_not_to_differ():
    frame = planted(["Now", "Near", "Far"], Sweet=[0, 0, 0], Thick=[0, 0, 4])
    frame.loc[frame["product"] == "Far", "Thick"] = np.nan
    said = answer(sk.read(frame, control="Now"))
    assert said.headline == "Some attributes could not be compared with the control for Far."
    assert said.details == ["No significant difference from Now was found for Near."]


@pytest.mark.parametrize(
    ("liking", "headline"),
    [
        ([0, 0, 2], "Rye is liked best."),
        ([0, 0, 0], "No significant difference in liking was found."),
        ([0, 2, 2], "has the highest mean liking, but is not significantly ahead of"),
    ],
)
def test_a_winner_is_named_only_if_it_is_ahead_of_all(liking, headline):
    said = answer(sk.read(planted(["Oat", "Pea", "Rye"], 30, 1, Liking=liking), liking="Liking"))
    assert headline in said.headline and not said.for_panel


def test_a_factorial_liking_test_is_won_by_a_level():
    frame = planted(["lo 1", "lo 2", "hi 1", "hi 2"], 30, 1, Liking=[0, 2, 0, 2])
    said = answer(crossed(frame, liking="Liking"))
    assert said.headline == "Salt 2 is liked best."
    assert said.details == ["No significant effect of Fat was found."]


def test_after_the_winner_comes_what_to_change_in_it():
    study = sk.simulate.consumer(150, ["Oat", "Rye"], liking=[7, 5], attributes=["Sugar"], offset=1)
    said = answer(study)
    assert said.headline == "Oat is liked best."
    assert said.details[-1] == "For Oat, the answers suggest reducing Sugar."


def test_an_effect_of_the_serving_order_is_reported_and_one_order_for_all_is_a_caveat(capsys):
    frame = planted(4, 16, 1, Sweet=[0, 0, 0, 1])
    product = frame["product"].str[1].astype(int)
    frame["order"] = (frame["assessor"].astype(int) + product) % 4 + 1
    frame["Sweet"] += 3 * (frame["order"] == 1)
    report.profile.show_order(sk.read(frame, order="order"), SETTINGS)
    assert "The serving order changed the scores for Sweet." in capsys.readouterr().out
    assert "same order" in answer(sk.read(frame.assign(order=product), order="order")).caveats[0]


@pytest.fixture(scope="module")
def with_a_rebel():
    study = sk.simulate.profile(7, 6, attributes=6, effects=1.5, scaling=[-1, *[1] * 6], error=0.4)
    return report.profile.prepared(study, SETTINGS)


def test_what_is_said_of_assessors_is_kept_from_the_clients_page(with_a_rebel):
    said = answer(with_a_rebel)
    assert said.for_panel[0] == "1 assessor disagrees with the rest of the panel."
    assert "assessor" not in str(said)


def test_a_reversed_assessor_gets_advice(with_a_rebel, capsys):
    report.profile.show_training(with_a_rebel, SETTINGS)
    assert "Check the direction of the scale." in capsys.readouterr().out
    assert panel.to_train(with_a_rebel, 0.05) == {"1"}


def test_the_conclusions_are_tried_without_whoever_disagrees(with_a_rebel):
    said = panel.without_outliers(with_a_rebel, 0.05)
    cubes = [with_a_rebel.scores(name) for name in with_a_rebel.attributes]
    moved = max(np.abs(c[1:].mean(axis=(0, 2)) - c.mean(axis=(0, 2))).max() for c in cubes)
    assert said.startswith("Without 1:") and f"more than {moved:.2f}." in said


def test_everybody_who_discriminates_on_nothing_on_a_real_panel_is_named(public, reference):
    stars = reference("cheese_performance").set_index("assessor")["discrimination_stars"]
    never = ~stars.str.contains("*", regex=False, na=False).groupby(level=0, sort=False).any()
    study = report.profile.prepared(sk.read(public / "cheese.csv"), SETTINGS)
    assert never.any() and set(never.index[never]) <= set(panel.lagging(study, 0.05))


def test_a_sheet_does_not_praise_scores_that_run_the_other_way():
    effects = {f"A{k}": [-1.5, -0.5, 0.5, 1.5] for k in range(8)}
    frame = sk.simulate.profile(
        10, 4, attributes=list(effects), effects=effects, disagreement=0.7, error=0.4
    ).to_frame()
    frame["A0"] = frame["A0"].where(frame["assessor"] != "1", 10 - frame["A0"])
    study = report.profile.prepared(sk.read(frame), SETTINGS)
    assert not sk.profile.feedback(study)["reversed"].any()
    advice = " ".join(map(show.plain, report.profile.to_practise(study, "1", SETTINGS)))
    assert "For A0 your scores ran the other way" in advice and "Keep scoring" not in advice


@given(st.integers(0, 80), st.integers(1, 5), st.integers(1, 4))
def test_pages_hold_every_item_in_whole_rows(n, rows, row):
    pages = report.parts.pages(range(n), rows * row, row=row)
    assert [item for page in pages for item in page] == list(range(n))
    assert len(pages) == -(-n // (rows * row)) and all(len(page) <= rows * row for page in pages)
    assert all(len(page) % row == 0 for page in pages[:-1])


def test_a_half_is_rounded_one_way_however_it_was_reached():
    assert words.number(np.nextafter(1.625, 2)) == words.number(np.nextafter(1.625, 1))
