"""Real files, against the sizes that their sources state."""

import numpy as np
import pytest

import sensorykit as sk

OPTIONS = {"TVbo.txt": {"product": ["TVset", "Picture"]}, "tone_mapping.csv": {"kind": "paired"}}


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
    study = sk.read(public / name, **OPTIONS.get(name, {}))
    assert (*study.scores(study.attributes[0]).shape, len(study.attributes)) == size
    assert not any(str(public) in note for note in study.notes)
    if study.kind == "profile":
        table = reference("profile_anova")
        assert study.attributes == tuple(table.loc[table["file"] == name, "attribute"])


@pytest.mark.parametrize(
    ("name", "sayings", "size"),
    [
        ("TVbo.txt", ["part of the product"], (8, 12, 2, 15)),
        ("fizz_rye.csv", ['"Product"'], (8, 4, 3, 22)),
        ("cata_and_liking.csv", ["was served", "CATA"], (119, 6, 1, 16)),
        ("cata_and_liking.csv", ["imagined", "CATA"], (119, 5, 1, 16)),
        ("orange_jar.csv", ["JAR"], (106, 8, 1, 7)),
        ("ham.txt", ["part of the product"], (81, 8, 1, 1)),
        ("wine_liking.csv", ["each product"], (106, 8, 1, 1)),
        ("more/le_goji.csv", ["JAR", "no attribute"], (87, 9, 2, 8)),
        ("more/cc_ham_liking.txt", ["each assessor"], (81, 8, 1, 1)),
    ],
)
def test_a_choice_gives_the_stated_size(public, answered, name, sayings, size):
    study = answered(public / name, *sayings)
    assert (*study.scores(study.attributes[0]).shape, len(study.attributes)) == size


def test_what_is_hard(public, refusal):
    assert "4 products × 3 replicates" in refusal(public / "fizz_rye.csv")
    for name, size in [("chocolate.csv", (29, 6, 2)), ("cocktail.csv", (12, 16, 2))]:
        study = sk.read(public / name)
        assert study.scores("Sucre").shape == size and study.positions.min() == 1
    assert np.isnan(sk.read(public / "torrimiss.csv").values).sum() == 202
    assert "Délisse" in sk.read(public / "compote.txt").products
