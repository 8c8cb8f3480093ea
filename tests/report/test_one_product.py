"""The report of a consumer test of one product."""

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk

SETTINGS = sk.report.Settings()


@pytest.fixture
def answers():
    """Half find it too sweet and give it 3 or 4; the others give it 7 or 8."""
    return pd.DataFrame(
        {
            "Consumer": range(40),
            "Product": "Oat bar",
            "Liking": np.resize([3, 7, 4, 8], 40),
            "Sweet": np.resize([1, 0], 40),
            "Nutty": np.resize([1, 1, 1, 0], 40),
        }
    )


def test_the_answer_is_its_liking_and_then_what_to_change(answers):
    study = sk.read(answers.drop(columns="Nutty"), jar="Sweet", answers={"just_right": 0})
    answer = sk.report.profile.answer(study, SETTINGS)
    assert answer.headline == "The mean liking of Oat bar is 5.5."
    assert answer.details[0] == "For Oat bar, the answers suggest reducing Sweet."
    assert sk.consumer.penalties(study).loc[("Sweet", "Oat bar", "too much"), "drop"] == 4
    parts = sk.report.profile.sections(study, SETTINGS)
    assert {"jar", "penalties", "one-product"} <= parts and "means" not in parts


def test_no_test_that_needs_a_second_product_is_reported(answers, capsys):
    study = sk.read(answers.drop(columns="Sweet"), kind="cata")
    assert not {"lifts", "changes"} & sk.report.profile.sections(study, SETTINGS)
    assert "cited most often are Nutty" in sk.report.profile.answer(study, SETTINGS).details[0]
    sk.report.profile.show_one_product(study)
    assert "75%" in capsys.readouterr().out
