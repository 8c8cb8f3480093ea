"""Real files, against the sizes that their sources state."""

import numpy as np
import pytest

import sensorykit as sk


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("cheese.csv", (12, 14, 2, 13)),
        ("Data_Bread.xlsx", (8, 5, 2, 10)),
        ("biscuits_sensory_profile_with_NA.xlsx", (9, 11, 1, 32)),
        ("torrimiss.csv", (14, 8, 3, 20)),
        ("cream_cheese_profile.csv", (8, 10, 3, 23)),
        ("compote.txt", (31, 6, 1, 25)),
        ("profile.csv", (16, 6, 3, 12)),
        ("TVbo.txt", (8, 12, 2, 15)),
        ("tone_mapping.csv", (18, 6, 5, 1)),
    ],
)
def test_sizes(public, reference, name, size):
    study = sk.read(public / name, product=["TVset", "Picture"] if name == "TVbo.txt" else None)
    assert (*study.scores(study.attributes[0]).shape, len(study.attributes)) == size
    assert not any("Far outside" in note or str(public) in note for note in study.notes)
    if study.kind == "profile":
        table = reference("profile_anova")
        assert study.attributes == tuple(table.loc[table["file"] == name, "attribute"])


def test_what_is_hard(public, refusal):
    assert 'product=["TVset", "Picture"]' in refusal(public / "TVbo.txt")
    assert np.isnan(sk.read(public / "torrimiss.csv").values).sum() == 202
    assert "Délisse" in sk.read(public / "compote.txt").products
