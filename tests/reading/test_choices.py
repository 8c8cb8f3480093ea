import numpy as np
import pytest

import sensorykit as sk

ANSWERS = ["Sticky", "Silky"]


def recoded(frame, one, zero):
    return frame.assign(**{name: np.where(frame[name], one, zero) for name in ANSWERS})


@pytest.mark.parametrize(
    "words", [(1, 0), (True, False), ("Yes", "no"), ("Test", "Control"), ("oui", "non"), ("Y", "N")]
)
def test_two_answers(paired, same, words):
    study = sk.read(recoded(paired, *words))
    assert study.kind == "paired"
    same(study, paired)


@pytest.mark.parametrize("numbered", [False, True])
def test_the_name_of_the_chosen_product(paired, same, refusal, numbered):
    control = "905" if numbered else "Gouda"
    if numbered:
        paired["Product"] = paired["Product"].map(
            {"Brie": "127", "Comté": "384", "Edam": "552", "Feta": "761"}
        )
    named = recoded(paired, paired["Product"], control)
    assert f'control="{control}"' in refusal(named)
    study = sk.read(named, control=control)
    same(study, paired)
    assert study.control == control
    named.loc[0, "Silky"] = paired["Product"].iloc[-1]
    assert "neither this row's product nor the control" in refusal(named, control=control)


def test_a_misspelt_control(paired, refusal):
    message = refusal(recoded(paired, paired["Product"], "Gouda"), control="Guoda")
    assert '"Gouda" is neither' in message


@pytest.mark.parametrize("words", [(1, 0), ("yes", "no")])
@pytest.mark.parametrize("tie", ["No difference", "same", "0.5"])
def test_no_difference_is_never_counted(paired, same, refusal, words, tie):
    frame = recoded(paired, *words).astype(object)
    frame.loc[3, "Silky"] = tie
    assert '"no difference" answer' in refusal(frame)
    paired["Silky"] = paired["Silky"].mask(paired.index == 3)
    same(sk.read(frame, missing=tie), paired)


def test_mostly_no_difference(paired, refusal):
    paired["Silky"] = ["no difference"] * 45 + ["1", "0", "1"]
    assert '"no difference" answer' in refusal(paired)
    assert '"no difference" answer' in refusal(paired.assign(Silky="No difference"))


def test_a_slip_does_not_turn_a_paired_study_into_a_profile(paired, refusal):
    paired.loc[3, "Silky"] = 11
    assert 'In row 3, column "Silky", "11" is not 0 or 1' in refusal(paired)
    assert sk.read(paired, kind="profile").kind == "profile"


def test_other_faults(paired, profile, refusal):
    assert "--kind profile" in refusal(recoded(paired, 2, 1))
    assert "--kind profile" in refusal(recoded(paired, 1, -1))
    assert "not 0 or 1" in refusal(profile, kind="paired")
    assert "Did you mean 'paired'?" in refusal(paired, kind="pair")
    words = recoded(paired, "yes", "no")
    words.loc[0, "Sticky"] = "yse"
    assert '"yse" is neither' in refusal(words)


def test_one_test_product_needs_no_column(paired, same):
    brie = paired[paired["Product"] == "Brie"]
    same(sk.read(brie), brie)
    same(sk.read(brie.drop(columns="Product")), brie.assign(Product="Test"))


@pytest.fixture
def counts(paired):
    return paired.groupby(["Assessor", "Product"], as_index=False)[ANSWERS].sum()


def test_counts_in_each_layout(paired, counts):
    long = counts.melt(["Assessor", "Product"], var_name="Attribute", value_name="Chosen")
    own = counts.rename(columns=lambda name: f"{name} chosen" if name in ANSWERS else name)
    for frame in (
        counts.assign(Trials=2),
        counts.assign(n=2),
        long.assign(Total=2),
        own.assign(**{f"{name} trials": 2 for name in ANSWERS}),
    ):
        study = sk.read(frame)
        assert (study.kind, study.attributes) == ("paired", tuple(ANSWERS))
        for name in ANSWERS:
            chosen, trials = study.counts(name)
            np.testing.assert_array_equal(chosen.ravel(), counts[name])
            assert (trials == 2).all()


def test_unequal_counts(counts):
    frame = counts.iloc[:, :2].assign(chosen=range(24), trials=range(3, 27))
    chosen, trials = sk.read(frame).counts("chosen")
    assert (chosen.ravel().tolist(), trials.ravel().tolist()) == ([*range(24)], [*range(3, 27)])


def test_faulty_counts(counts, refusal):
    assert 'is more than "Trials"' in refusal(counts.assign(Trials=1))
    assert "is not a count" in refusal(counts.assign(Trials=2.5))
    assert "limit" in refusal(counts.assign(Trials=10**12))
    assert "forced choices" in refusal(counts.assign(Trials=3, **{"No difference": 1}))


@pytest.mark.parametrize("zero", ["F", "C"])
def test_single_letters(paired, same, zero):
    letters = paired.assign(Sticky=paired["Sticky"].map({0: zero, 1: "T"}), Zq=zero)
    same(sk.read(letters), paired)


def test_the_control_is_in_a_column_or_is_mistyped(paired, same, refusal):
    named = paired.assign(Sticky=paired["Product"].where(paired["Sticky"] == 1, "Classic"))
    study = sk.read(named.assign(Control="Classic"))
    same(study, paired)
    assert study.control == "Classic"
    assert 'nor the control, "Clasic"' in refusal(named, control="Clasic")


@pytest.mark.parametrize("pair", [("Test", "Control"), ("Yes", "No"), ("Chosen", "Not chosen")])
def test_counts_of_both_answers(keys, pair):
    chosen = np.random.default_rng(4).integers(0, 5, 24)
    frame = keys.iloc[::2, :2].assign(**{pair[0]: chosen, pair[1]: 4 - chosen})
    found, trials = sk.read(frame).counts(pair[0])
    assert sorted(found.ravel()) == sorted(chosen)
    assert (trials == 4).all()


@pytest.mark.parametrize("header", ["N", "No"])
def test_row_numbers_are_not_counts(profile, paired, same, header):
    for frame in (profile.round(), paired.iloc[:, :4].rename(columns={"Sticky": "Correct"})):
        same(sk.read(frame.assign(**{header: frame.index + 11})), frame)
