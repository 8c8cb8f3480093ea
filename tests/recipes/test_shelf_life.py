import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import sensorykit as sk


def shipped():
    return pd.read_csv(sk.course.practice_file("simulated_shelf_life.csv"))


def test_the_simulated_trial_gives_its_truth_and_the_figures_of_r(run_recipe, capsys):
    """In R, m has each assessor's mean Rancid for New oil, with A the assessor as a factor.

    coef(lm(Rancid ~ Week, m)) is 2.1665179 and 0.1953497. The limits of the change are worked out
    from the mean squares of anova(lm(Rancid ~ A * Week + factor(Week), m)).
    """
    result = run_recipe("shelf_life")
    lives = result["lives"]
    for product, truth in {"New oil": 10, "Current": 20, "New pack": np.inf}.items():
        assert lives.loc[product, "lower"] <= truth <= lives.loc[product, "upper"]
    step = 24 / 1000
    assert_allclose(lives.loc["New oil", "estimate"], (4 - 2.1665179) / 0.1953497, atol=step)
    assert_allclose(result["trends"].loc["Rancid", "New oil"][1:], [3.9684818, 5.4083039])
    printed = capsys.readouterr().out
    assert "9.4 weeks for New oil and over 24 weeks for New pack" in printed
    assert "These data are simulated." in printed


def test_the_interval_covers_the_true_shelf_life(run_recipe):
    """With days that differ, absences and unequal trends. The rate's standard error is 1.5%."""
    shelf_life = run_recipe("shelf_life", until="limit")["shelf_life"]
    rng, ages, lives = np.random.default_rng(1), np.arange(0, 25, 4), []
    for _ in range(200):
        lines = rng.normal(2, 0.4, (10, 1)) + rng.normal(1, 0.2, (10, 1)) * 2 * ages / 14
        scores = lines + rng.normal(0, 0.4, 7) + rng.normal(0, 0.5, (10, 7))
        scores[rng.random((10, 7)) < 0.05] = np.nan
        lives.append(shelf_life(pd.DataFrame(scores, columns=ages)))
    lives = pd.DataFrame(lives)
    assert ((lives["lower"] <= 14) & (lives["upper"] >= 14)).mean() >= 0.92
    # Nor is it needlessly wide, beside the limit that known variances would give.
    variance = (0.4**2 + 0.4**2) / 10 + (0.4**2 + 0.5**2 / 10) * (1 / 7 + 2**2 / 448)
    assert 14 - lives["lower"].median() < 1.5 * 1.96 * np.sqrt(variance) / (2 / 14)


def test_the_lower_limit_is_safe_when_the_change_slows_down(run_recipe):
    shelf_life = run_recipe("shelf_life", until="limit")["shelf_life"]
    ages = np.arange(0, 25, 2)
    scores = 2 + 2 * np.sqrt(ages / 8) + np.random.default_rng(0).normal(0, 0.1, (12, len(ages)))
    life = shelf_life(pd.DataFrame(scores, columns=ages))
    assert life["lower"] <= 8 <= life["upper"]


def test_a_falling_score_mirrors_a_rising_one(run_recipe):
    frame = shipped()
    frame.assign(Fresh=10 - frame["Rancid"]).to_csv("trial.csv", index=False)
    choices = {"file": "trial.csv", "until": "limit"}
    falling = run_recipe("shelf_life", attribute="Fresh", fails_when="below", limit=6, **choices)
    assert_allclose(falling["lives"], run_recipe("shelf_life", **choices)["lives"])


def test_dated_sessions_are_compared_with_the_control_as_in_r(run_recipe, shared):
    """emmeans of lmer(Rancid ~ Product + (1 | Assessor/Product)) in week 12, level 1 - 0.05 / 8."""
    file = shared / "data" / "cases" / "shelf_life_dated.csv"
    result = run_recipe("shelf_life", until="answer", file=file, options={"session": "Date"})
    last = result["differences"].set_index(["product", "age"]).loc["NewOil", 12]
    assert_allclose(list(last[["estimate", "lower", "upper"]]), [2.1, 1.33, 2.87], atol=0.005)
    assert "NewPack was not shown to differ from Current at the same age." in result["details"]


def test_real_fries_with_numbered_products_and_absences(run_recipe, public, capsys):
    columns = {"product_column": "treatment", "age_column": "time", "control": 1}
    file = public / "french_fries.csv"
    result = run_recipe("shelf_life", until="answer", file=file, attribute="painty", **columns)
    assert list(result["lives"].index) == ["treatment 1", "treatment 2", "treatment 3"]
    assert "simulated" not in capsys.readouterr().out


def test_one_product_needs_no_comparison_and_nobody_is_named(run_recipe, capsys):
    frame = shipped().query("Product == 'Current'").astype({"Assessor": str})
    frame.assign(Assessor=frame["Assessor"].replace("1", "Ingrid")).to_csv("trial.csv", index=False)
    result = run_recipe("shelf_life", file="trial.csv")
    assert result["differences"].empty and "Ingrid" not in result["study"].assessors
    assert "Ingrid" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        (lambda frame: frame.query("Week < 8"), "three ages"),
        (lambda frame: frame.assign(Week="W" + frame["Week"].astype(str)), "as numbers"),
        (lambda frame: frame.query("Product != 'Current'"), "New oil and New pack"),
    ],
)
def test_what_it_cannot_analyse_is_refused(run_recipe, change, refusal):
    change(shipped()).to_csv("trial.csv", index=False)
    with pytest.raises(sk.DataError, match=refusal):
        run_recipe("shelf_life", file="trial.csv")
