"""Options that cannot apply to a kind of study, and ballots that give the chosen code."""

import numpy as np
import pytest

import sensorykit as sk


@pytest.mark.parametrize(
    ("kind", "option"),
    [
        ("profile", {"answers": {"yes": 1, "no": 0}}),
        ("profile", {"rank_one": "most"}),
        ("profile", {"odd": "Sticky"}),
        ("cata", {"answers": {"test": 1, "control": 0}}),
        ("paired", {"jar": "Sticky"}),
        ("paired", {"ideal": "Brie"}),
        ("paired", {"scale": [0, 1]}),
        ("triangle", {"pair": ["Sticky", "Silky"]}),
        ("ranking", {"scale": [1, 4]}),
        ("pairs", {"blank": 0}),
        ("pairs", {"control": "Brie"}),
    ],
)
def test_an_option_that_cannot_apply_is_refused(paired, refusal, kind, option):
    message = refusal(paired, kind=kind, **option)
    assert f"The option {next(iter(option))}" in message and "does not apply" in message


def test_it_is_refused_for_a_kind_that_the_file_gives(paired, refusal):
    worded = paired.replace({0: "control", 1: "test"})
    assert "does not apply to a study of kind paired" in refusal(worded, batches=True)
    assert "No kind of study" in refusal(worded, jar="Sticky", rank_one="most")


def test_an_option_that_is_only_not_needed_is_fine(profile, same):
    same(sk.read(profile, missing=99, blank=0, batches=False, ideal="none", decimal="."), profile)


def test_a_ranking_is_never_read_without_its_direction(profile, refusal):
    assert 'rank_one="least"' in refusal(profile, kind="ranking")


def test_the_code_that_was_chosen(paired, same, refusal):
    test, control = np.random.default_rng(0).permutation(range(100, 999))[:96].reshape(2, -1)
    codes = paired.assign(Test=test, Other=control).astype(object)
    for name in ("Sticky", "Silky"):
        codes[name] = np.where(paired[name], test, control).astype(object)
    codes.loc[3, "Silky"], paired["Silky"] = "same", paired["Silky"].mask(paired.index == 3, 0.5)
    same(sk.read(codes, kind="paired", pair=["Test", "Other"]), paired)
    codes.loc[5, "Silky"] = 7
    assert 'row 5, column "Silky"' in refusal(codes, kind="paired", pair=["Test", "Other"])
