import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from scipy.sparse.csgraph import connected_components

import sensorykit as sk
from sensorykit.study import limits

PEOPLE = ["Anna", "Bo", "Carla", "Dev", "Eli", "Femi"]


def study_of(*cubes, kind=sk.Profile, names=("Sweet", "Sour", "Salt")):
    """A study from one assessors × products × replicates array for each attribute."""
    assessors, products, replicates = np.shape(cubes[0])
    levels = [PEOPLE[:assessors], list("ABCDEF"[:products]), list("123"[:replicates])]
    keys = pd.MultiIndex.from_product(levels, names=["assessor", "product", "replicate"])
    values = np.column_stack([np.ravel(cube) for cube in cubes])
    return kind.from_rows(keys.to_frame(index=False), values, names[: len(cubes)])


@pytest.fixture
def cubes():
    return np.random.default_rng(0).normal(5, 1, (3, 4, 4, 2))


@pytest.mark.parametrize(
    ("cube", "kind", "cause"),
    [
        (np.ones((1, 3, 2)), sk.Profile, "has 1 assessor"),
        (np.ones((3, 1, 2)), sk.Profile, "has 1 product"),
        (np.full((3, 3, 2), np.nan), sk.Profile, "no answers"),
        (np.full((3, 3, 2), np.inf), sk.Profile, "finite"),
        (np.full((3, 3, 2), 2), sk.Paired, "Anna has 2 for product A on Sweet"),
    ],
)
def test_refusals(cube, kind, cause):
    with pytest.raises(sk.DataError, match=cause):
        study_of(cube, kind=kind)


@pytest.mark.parametrize("names", [("Sweet", "Sweet"), ("Sweet", "product")])
def test_attributes_need_their_own_names(cubes, names):
    with pytest.raises(sk.DataError, match="its own name"):
        study_of(*cubes[:2], names=names)


def test_a_paired_study_may_have_one_product():
    assert study_of(np.ones((3, 1, 2)), kind=sk.Paired).products == ("A",)


@given(st.lists(st.sets(st.integers(0, 4), min_size=1, max_size=3), min_size=2, max_size=6))
def test_a_profile_is_refused_exactly_when_its_products_are_not_linked(menus):
    tasted = np.array([[product in menu for product in range(5)] for menu in menus])
    tasted = tasted[:, tasted.any(axis=0)]
    cube = np.where(tasted, 1.0, np.nan)[..., None]
    if tasted.shape[1] > 1 and connected_components(tasted.T @ tasted)[0] == 1:
        assert len(study_of(cube).products) == tasted.shape[1]
    else:
        with pytest.raises(sk.DataError, match=r"no assessor links|1 product"):
            study_of(cube)


@pytest.mark.parametrize(
    ("limit", "size"), [("PRODUCTS", 4), ("ATTRIBUTES", 3), ("SCORES", 96), ("DENSE_CELLS", 32)]
)
def test_limits(cubes, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    study_of(*cubes)
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(sk.DataError, match=f"There are {size} .* the limit is {size - 1}"):
        study_of(*cubes)


def test_a_complete_study_has_no_remarks(cubes):
    assert study_of(*cubes).notes == ()


def test_gaps(cubes):
    cubes[:, 1, 2] = cubes[:, 0, 0, 1] = cubes[1, 3, 3, 0] = np.nan
    assert study_of(*cubes).notes == (
        "Of 16 combinations of assessor and product, 1 has no answers.",
        "Assessor Bo did not assess every product.",
        "Of 96 answers, 10 are missing. Servings with other answers lack Sour.",
        "Replicates are unequal: an assessor had a product 1 to 2 times.",
    )


def test_one_replicate(cubes):
    assert "repeatability cannot be judged" in study_of(*cubes[..., :1]).notes[0]


def test_unusable_attributes_are_kept_with_a_note(cubes):
    cubes[0], cubes[1] = 3, np.nan
    cubes[2, :2, :2] = cubes[2, 2:, 2:] = np.nan
    assert study_of(*cubes).notes[1:] == (
        "There are no answers for Sour, so the products were not compared there.",
        "Every answer is the same for Sweet, so no test was made there.",
        "Missing values keep some products from being compared on Salt.",
    )


def test_constant_assessors_and_identical_replicates_are_named_and_can_be_hidden(cubes):
    cubes[1, 0] = 0
    cubes[:, 2, :, 1] = cubes[:, 2, :, 0]
    cubes[2, 3, :, 1] = cubes[2, 3, :, 0]
    study = study_of(*cubes)
    assert study.notes == (
        "Assessor Anna gave every product the same score for Sour.",
        "Replicates are identical throughout for assessor Carla. Check that rows were not copied.",
        "Replicates are identical for assessor Dev on Salt.",
    )
    assert not any(name in note for name in PEOPLE for note in study.anonymised().notes)


def test_a_paired_assessor_with_one_answer(cubes):
    answers = 1.0 * (cubes > 5)
    answers[:, 1] = 1
    note = "Assessor Bo gave the same answer to every question."
    assert study_of(*answers, kind=sk.Paired).notes == (note,)


def test_notes_stay_short_for_a_big_study():
    frame = sk.simulate.profile(400, 3, attributes=40, error=0.2, missing=0.2).to_frame().round()
    study = sk.read(frame)
    assert len(study.notes) <= 6
    assert max(map(len, study.notes)) < 1200
    assert len(str(study)) < 5000
