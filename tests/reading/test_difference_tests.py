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
