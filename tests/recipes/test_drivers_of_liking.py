import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sensorykit as sk

RECIPE = "drivers_of_liking"


def test_the_segments_and_the_map_are_those_of_r(run_recipe):
    """cutree(hclust(dist(centred), "ward.D2"), 2), and lm(liking ~ prcomp(means)$x[, 1:2])."""
    result = run_recipe(RECIPE)
    likes_oak = result["groups"]["Segment 2"].index.astype(str)
    key = sk.read(sk.course.practice_file("simulated_wine_liking.csv")).key()
    assert (len(likes_oak), sum(int(key[code]) <= 40 for code in likes_oak)) == (42, 39)
    expected = [
        [0.24565714, 0.05471897, 0.95593314, 4.0764328e-4],
        [0.19907278, 0.60081628, 0.98632378, 2.1873361e-5],
        [0.31664281, 0.77742932, 0.98286078, 3.8457206e-5],
    ]
    assert_allclose(result["vectors"].abs(), expected, rtol=1e-6)
    drivers = result["drivers"].query("p_adjusted <= 0.05")["correlation"]
    assert drivers["Segment 1", "Oak"] < 0 < drivers["Segment 2", "Oak"]
    assert "rises with Berry and Jam, and falls with Grassy" in result["headline"]


def test_consumers_of_one_taste_are_not_divided(run_recipe, makers, capsys):
    frame = makers["wine_liking"](np.random.default_rng(0), segments=False)
    frame.iloc[1:].to_csv("liking.csv", index=False)
    result = run_recipe(RECIPE, until="caveats", liking_file="liking.csv")
    assert list(result["groups"]) == ["All consumers"]
    assert "did not score every product: 1." in capsys.readouterr().out


def test_the_real_wines_agree_with_r_and_are_credited(run_recipe, public, tmp_path, capsys):
    """cor.test of the wines' mean Oak and mean liking."""
    (tmp_path / "real").mkdir()
    for name in ("wine_profile.csv", "wine_liking.csv"):
        shutil.copy(public / name, tmp_path / "real")
    result = run_recipe(RECIPE, real_wines=True)
    assert_allclose(result["drivers"].loc["All consumers", "Oak"][:2], [0.71260953, 0.047285892])
    assert "Heymann" in result["notes"].popitem()[0]
    assert "simulated" not in capsys.readouterr().out


def test_offline_the_real_wines_give_way_to_simulated_ones_that_say_so(run_recipe):
    result = run_recipe(RECIPE, until="read", real_wines=True)
    assert "These data are simulated." in result["profile"].warnings


def test_products_that_do_not_match_are_named(run_recipe, makers):
    frame = makers["wine_liking"](np.random.default_rng(0)).replace("Wine H", "Wine 8")
    frame.to_csv("liking.csv", index=False)
    with pytest.raises(sk.DataError, match="Wine 8 and Wine H"):
        run_recipe(RECIPE, liking_file="liking.csv")
