"""Right and wrong answers in each of their forms."""

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk

RIGHT = np.random.default_rng(5).random(36) < 0.5
WHO = {"Assessor": np.repeat(np.arange(12), 3)}
COUNTS = RIGHT.reshape(12, 3).sum(axis=1)
ODD = np.tile([417, 852, 306], 12)
FORMS = {
    "numbers": {**WHO, "Correct": 1 * RIGHT},
    "words": {**WHO, "Answer": np.where(RIGHT, "Right", "wrong")},
    "true": {**WHO, "Trial": [1, 2, 3] * 12, "Result": RIGHT},
    "counts": {"Assessor": range(12), "Correct": COUNTS, "Trials": 3},
    "tallies": {"Assessor": range(12), "Right": COUNTS, "Wrong": 3 - COUNTS},
    "codes": {**WHO, "Odd sample": ODD, "Sample chosen": np.where(RIGHT, ODD, 995)},
    "key": {**WHO, "Correct": ODD, "Chosen": np.where(RIGHT, ODD, 995)},
    "letters": {**WHO, "Odd": list("ABB") * 12, "Answer": np.where(RIGHT, list("ABB") * 12, "C")},
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form(refusal, form):
    frame = pd.DataFrame(FORMS[form])
    assert "State the kind" in refusal(frame)
    for study in (sk.read(frame, kind="tetrad"), sk.read(frame.assign(Method="Tetrad test"))):
        right, trials = study.counts("Difference")
        assert study.kind == "tetrad" and study.products == ("Test product",)
        assert right.ravel().tolist() == COUNTS.tolist() and (trials == 3).all()


def test_a_header_names_the_protocol_and_a_contradiction_is_asked_about(refusal, answered):
    frame = pd.DataFrame({**WHO, "Duo-trio correct": 1 * RIGHT})
    assert sk.read(frame).kind == answered(frame, kind="triangle").kind == "duo-trio"
    assert sk.read(frame, kind="triangle", keep="Duo-trio correct").kind == "triangle"
    mixed = pd.DataFrame({**FORMS["numbers"], "Test": ["Triangle", "Tetrad"] * 18})
    assert "tetrad and triangle" in refusal(mixed)


def test_hunters_counts():
    right, trials = sk.datasets.hunter_triangle().counts("Difference")
    assert right.shape == (23, 1) and trials.sum() == 276


def test_a_column_for_each_trial(answered):
    frame = pd.DataFrame(1 * RIGHT.reshape(12, 3), columns=["Trial 1", "Trial 2", "Trial 3"])
    right, trials = answered(frame.assign(Assessor=range(12)), kind="triangle").counts("Difference")
    assert right.ravel().tolist() == COUNTS.tolist() and (trials == 3).all()


def test_numbered_tests_are_no_counts(answered):
    frame = pd.DataFrame({**WHO, "Test": [1, 2, 3] * 12, "Correct": 1 * RIGHT})
    right, trials = answered(frame, "replicates", kind="triangle").counts("Difference")
    assert right.ravel().tolist() == COUNTS.tolist() and (trials == 3).all()


def test_row_numbers_are_no_wrong_answers():
    frame = pd.DataFrame(
        {"No": range(1, 9), "Assessor": list("ABCDEFGH"), "Correct": 1 * RIGHT[:8]}
    )
    assert (sk.read(frame, kind="triangle").counts("Difference")[1] == 1).all()


def test_places_that_were_chosen_need_the_odd_one(refusal):
    assert "Odd sample" in refusal(pd.DataFrame({**WHO, "Chosen": [1, 2, 3, 3] * 9}), kind="3-afc")


def test_a_total_is_no_assessor(refusal):
    frame = pd.DataFrame(FORMS["counts"], dtype=object)
    frame.loc[12] = ["Total", COUNTS.sum(), 36]
    assert sk.read(frame, kind="triangle").counts("Difference")[1].sum() == 36
    totals = pd.DataFrame({"Product": ["A", "B"], "Correct": [14, 20], "Trials": 40})
    assert "no column names the assessor" in refusal(totals, kind="triangle")


def test_without_assessors_each_row_is_another_person():
    study = sk.read(pd.DataFrame({"Correct": 1 * RIGHT}), kind="triangle")
    right, trials = study.counts("Difference")
    assert right.sum() == RIGHT.sum() and trials.ravel().tolist() == [1] * 36
    assert "another person" in study.notes[0]


@pytest.fixture
def trials():
    """A triangle test with 20 of 36 right."""
    return pd.DataFrame({"Panelist": range(1, 37), "Correct": [1] * 20 + [0] * 16})


def right_of(study):
    return sk.discrimination.verdicts(study)[["correct", "trials"]].to_numpy().tolist()


@pytest.mark.parametrize("mark", ["", "-", "–", "."])
def test_a_mark_beside_right_answers_alone_may_be_a_wrong_one(trials, save, answered, mark):
    file = save(trials.astype(str).replace({"Correct": {"0": mark}}))
    assert right_of(answered(file, kind="triangle")) == [[20, 36]]


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("Sample", ["AAB", "ABA", "BAA", "BBA", "BAB", "ABB"]),
        ("Samples", ["482-193-755", "755-482-193"]),
        ("Odd product", ["Old", "New"]),
    ],
)
def test_how_a_trial_was_served_does_not_split_the_test(trials, answered, header, labels):
    trials[header] = np.resize(labels, 36)
    assert right_of(answered(trials, kind="triangle")) == [[20, 36]]


@pytest.mark.parametrize("header", ["Test", "Comparison", "Change"])
@pytest.mark.parametrize("labels", [["Salt", "Sugar"], ["Triangle 1", "Triangle 2"]])
def test_two_tests_in_one_file_are_not_pooled(trials, answered, header, labels):
    trials[header] = np.repeat(labels, 18)
    assert right_of(answered(trials, kind="triangle")) == [[18, 18], [2, 18]]


def test_remarks_on_the_trials_raise_no_question(trials):
    trials["Booth"] = ["left"] * 18 + ["right"] * 18
    trials["Pattern"] = np.repeat(["AAB", "ABA", "BAA"], 12)
    trials["Sureness"] = np.random.default_rng(0).choice(["sure", "unsure"], 36)
    assert right_of(sk.read(trials, kind="triangle")) == [[20, 36]]
