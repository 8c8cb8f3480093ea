"""What a description excludes raises no question, and changes nothing else."""

import pandas as pd
import pytest

import sensorykit as sk

SCORES = ["Sweet", "Sour", "Bitter"]
GONE = [("Assessor", "Dev"), ("Product", "Edam")]


@pytest.fixture
def without(save):
    """The study of a frame whose description excludes one label."""

    def study(frame, role, label, more=""):
        save(frame)
        exclusion = f'[exclude]\n{role.lower()}s = {{ {label} = "a reason" }}'
        text = f'format = 1\n[data]\nfile = "panel.csv"\n{more}\n{exclusion}'
        return sk.read(save(text, "study.toml"))

    return study


@pytest.mark.parametrize(("role", "label"), GONE)
@pytest.mark.parametrize("cell", [99, 0, "", "ill", "1,234"])
def test_cells_of_an_assessor_or_a_product(profile, same, without, role, label, cell):
    faulty = profile.astype(object)
    faulty.loc[profile[role] == label, SCORES] = cell
    long = faulty.melt(list(profile.columns[:3]), var_name="Attribute", value_name="Score")
    for frame in (faulty, long):
        same(without(frame, role, label, "scale = [0, 10]"), profile[profile[role] != label])


@pytest.mark.parametrize(("role", "label"), GONE)
def test_repeated_and_unnumbered_servings(profile, same, refusal, without, role, label):
    own = profile[role] == label
    doubled = pd.concat([profile, profile[own][:1]])
    unnumbered = profile.assign(Replicate=profile["Replicate"].mask(own & (profile.index % 2 > 0)))
    for frame in (doubled, unnumbered):
        assert "row" in refusal(frame)
        same(without(frame, role, label), profile[~own])


@pytest.mark.parametrize(("role", "label"), GONE)
def test_choices(paired, same, without, role, label):
    own = paired[role] == label
    faulty = paired.assign(Silky=paired["Silky"].astype(str).mask(own, "?"))
    same(without(faulty, role, label, 'kind = "paired"'), paired[~own])


@pytest.mark.parametrize("cells", [[99, 4], ["low", "high"], [""], [1, 1, 2, 2, 3, 3, 4, 4]])
def test_an_attribute(profile, same, without, cells):
    frame = profile.assign(Sour=cells * (len(profile) // len(cells)))
    same(without(frame, "Attribute", "Sour"), profile.drop(columns="Sour"))
    renamed = without(frame, "Attribute", "Acid", '[attributes]\nSour = "Acid"')
    same(renamed, profile.drop(columns="Sour"))


def test_a_product_that_has_its_own_column(profile, same, without):
    spread = profile.pivot(index=["Assessor", "Replicate"], columns="Product", values="Sweet")
    frame = spread.reset_index().assign(Edam="not served")
    study = without(frame, "Product", "Edam", 'columns_are = "{product}"')
    same(
        study, profile[profile["Product"] != "Edam"].iloc[:, :4].rename(columns={"Sweet": "Score"})
    )


def test_a_mistyped_label_and_an_unknown_one(profile, same, without):
    profile.loc[0, "Assessor"] = "Ana"
    same(without(profile, "Assessor", "Ana"), profile[1:])
    with pytest.raises(sk.DataError, match="no product 'Edma'"):
        without(profile[1:], "Product", "Edma")


def test_the_rest_is_still_checked(profile, without):
    profile.loc[0, "Sour"] = 99
    with pytest.raises(sk.DataError, match="stands apart"):
        without(profile, "Assessor", "Dev")
