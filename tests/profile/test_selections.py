"""A part of a study gives what the same part would give if it were read afresh."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import sensorykit as sk


def quick(study, **options):
    options = {"methods": "mam_ca", "n_resamples": 199, "rng": 3} | options
    return sk.profile.with_test(study, sk.profile.permutation_test(study, **options))


def assert_same_results(study, other):
    for analyse in (sk.profile.verdicts, sk.profile.means, sk.profile.pairwise, sk.profile.effects):
        assert_frame_equal(analyse(study), analyse(other), rtol=1e-6)


@pytest.fixture(scope="module")
def frame():
    """Six products, in two sessions for each of three replicates."""
    frame = sk.simulate.profile(8, 6, 3, attributes=["a", "b"], effects=0.7).to_frame()
    number, replicate = frame["product"].str[1].astype(int), frame["replicate"].astype(int)
    frame["session"] = (2 * replicate + number // replicate % 2).astype(str)
    turn = (number + frame["assessor"].astype(int)) % 6
    frame["order"] = turn.groupby([frame["assessor"], frame["session"]]).rank().astype(int)
    return frame


@pytest.mark.parametrize(
    ("role", "labels"),
    [
        ("product", ["P1", "P2", "P5"]),
        ("assessor", [1, 2, 3, 5, 8]),
        ("replicate", [1]),
        ("replicate", [1, 3]),
        ("session", [2]),
        ("session", [2, 3, 5]),
    ],
)
def test_a_selection_of_servings_is_analysed_as_a_file_of_them(frame, role, labels):
    study = sk.read(frame)
    sk.profile.means(study)
    rows = frame[frame[role].isin(map(str, labels))]
    assert_same_results(study.select(**{f"{role}s": labels}), sk.read(rows))


def test_an_attribute_is_analysed_alike_whatever_others_are_in_the_file(frame):
    frame = frame.drop(columns=["session", "order"])
    frame["b"] = frame["b"].mask((frame["product"] == "P1") & (frame["replicate"] != "1"))
    study = sk.read(frame)
    verdicts = sk.profile.verdicts(study)
    assert verdicts["p_source"].tolist() == ["counted", "Satterthwaite"]
    assert sk.profile.model(study).exceptions == ("b",)
    for name, other in ("ab", "ba"):
        alone = sk.read(frame.drop(columns=other).dropna())
        assert_same_results(study.select(name), alone)
        assert sk.profile.model(study.select(name)) == sk.profile.model(alone)
        assert verdicts.loc[name, "p_value"] == sk.profile.verdicts(alone)["p_value"].item()


@pytest.mark.parametrize("scheme", ["cells", "restricted", "simulated_equal"])
@pytest.mark.parametrize("missing", [0, 0.15])
def test_a_studys_own_permutations_survive_every_edit(scheme, missing):
    plain = sk.simulate.profile(8, 5, attributes=["a", "b"], effects=0.2, missing=missing)
    study = quick(plain, scheme=scheme)
    wanted = sk.profile.verdicts(study).loc["b", "p_value"]
    for edited in (
        study.anonymised(),
        study.renamed(products={"P4": "Oat"}),
        study.without(attributes="a"),
        study.select("b"),
    ):
        assert sk.profile.verdicts(edited).loc["b", "p_value"] == wanted
    for edit in (lambda s: s.without(assessors=1), lambda s: s.select(products=["P1", "P2", "P4"])):
        again = quick(edit(plain), scheme=scheme)
        assert_frame_equal(sk.profile.verdicts(edit(study)), sk.profile.verdicts(again))


def test_a_verdict_is_counted_among_the_permutations_that_were_asked_for():
    plain = sk.simulate.profile(effects=3)
    study = quick(plain, n_resamples=999)
    test = sk.profile.permutation_test(plain, methods="mam_ca", n_resamples=999)
    assert test.table["p_value"].item() < 1e-6  # beyond the draws
    tables = {
        1e-3: [sk.profile.verdicts(study), sk.profile.verdicts(plain, test=test)],
        1e-4: [sk.profile.verdicts(plain), sk.profile.verdicts(study, n_resamples=9999, rng=0)],
    }
    for p, same in tables.items():
        assert np.allclose([table["p_value"].item() for table in same], p)
        assert {table["p_source"].item() for table in same} == {"counted"}


def test_no_seed_means_a_new_one():
    study = sk.simulate.profile(attributes=3, effects=0)
    draws = [sk.profile.verdicts(study, n_resamples=999, rng=None)["p_value"] for _ in range(3)]
    assert len({tuple(p) for p in draws}) > 1


def test_the_papers_tests_say_that_they_ignore_a_design():
    frame = sk.simulate.profile(6, list("ABCD"), attributes=["Sweet"]).to_frame()
    days = frame["replicate"] + frame["product"].isin(["A", "B"]).map({True: "a", False: "b"})
    for study, is_noted in ((sk.read(frame), False), (sk.read(frame.assign(session=days)), True)):
        notes = [
            sk.profile.anova(study).loc[("Sweet", "product"), "note"],
            sk.profile.mam(study).loc[("Sweet", "product"), "note"],
            *sk.profile.permutation_test(study, n_resamples=9).table["note"],
        ]
        assert {"ignores the design" in note for note in notes} == {is_noted}
