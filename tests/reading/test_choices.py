import numpy as np
import pytest

import sensorykit as sk
from sensorykit.kinds import KINDS

ANSWERS = ["Sticky", "Silky"]


def recoded(frame, one, zero):
    return frame.assign(**{name: np.where(frame[name], one, zero) for name in ANSWERS})


@pytest.mark.parametrize(
    "words", [(1, 0), (True, False), ("Yes", "no"), ("Test", "Control"), ("oui", "non"), ("Y", "N")]
)
def test_two_answers(paired, same, refusal, words):
    frame = recoded(paired, *words)
    if words == ("Test", "Control"):
        assert sk.read(frame).kind == "paired"
    else:
        message = refusal(frame)
        assert all(kind in message for kind in KINDS)
    for stated in ({"kind": "paired"}, {"control": "Gouda"}):
        study = sk.read(frame, **stated)
        assert study.kind == "paired"
        same(study, paired)
    same(sk.read(frame, kind="cata"), paired)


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
    assert "is not this row's product or the control" in refusal(named, control=control)


def test_a_misspelt_control(paired, refusal):
    message = refusal(recoded(paired, paired["Product"], "Gouda"), control="Guoda")
    assert '"Gouda" is not' in message


@pytest.mark.parametrize("words", [(1, 0), ("yes", "no")])
@pytest.mark.parametrize("tie", ["No difference", "same", "0.5"])
def test_no_difference_is_a_tie(paired, same, refusal, words, tie):
    frame = recoded(paired, *words).astype(object)
    frame.loc[3, "Silky"] = tie
    paired["Silky"] = paired["Silky"].mask(paired.index == 3, 0.5)
    same(sk.read(frame, kind="paired"), paired)
    assert f'"{tie}" is not 1 for right' in refusal(frame, kind="triangle")
    same(sk.read(frame, kind="paired", missing=tie), paired.replace({0.5: np.nan}))


def test_mostly_no_difference(paired):
    paired["Silky"] = ["no difference"] * 45 + ["1", "0", "1"]
    assert sk.read(paired, kind="paired").ties("Silky").sum() == 45


def test_a_slip_does_not_turn_choices_into_scores(paired, refusal):
    paired.loc[3, "Silky"] = 11
    assert "State the kind" in refusal(paired)
    for kind in ("paired", "cata", "triangle"):
        assert 'In row 3, column "Silky", "11" is not 1 for' in refusal(paired, kind=kind)


@pytest.mark.parametrize("codes", [(1, 2), (1, -1), (1, ""), ("x", "")])
def test_other_codes_must_be_stated(paired, same, answered, codes):
    frame = recoded(paired, *map(str, codes))
    same(answered(frame, "control"), paired)
    for kind in ("paired", "cata", "triangle"):
        same(answered(frame, kind=kind), paired)
    same(sk.read(frame, answers={"control": codes[0], "test": codes[1]}), recoded(paired, 0, 1))


def test_a_code_for_no_answer_is_no_blank(paired, same):
    frame = recoded(paired, "1", "")
    frame.loc[3, "Silky"], paired["Silky"] = "9", paired["Silky"].mask(paired.index == 3)
    same(sk.read(frame, answers={"test": 1, "control": ""}, missing=9), paired)


def test_other_faults(paired, profile, refusal):
    assert "is not 1 for test or 0 for control" in refusal(profile, kind="paired")
    assert "Did you mean 'paired'?" in refusal(paired, kind="paird")
    assert "Did you mean 'control'?" in refusal(paired, answers={"test": 1, "contrl": 0})
    assert "the same code" in refusal(paired, answers={"test": 1, "control": 1})
    words = recoded(paired, "yes", "no")
    words.loc[0, "Sticky"] = "yse"
    assert '"yse" is not' in refusal(words, kind="paired")


def test_a_score_beside_ticks_stays_a_score(paired, profile):
    study = sk.read(paired.assign(Liking=profile["Sweet"]), kind="cata")
    assert (study.ticks, study.scored) == (tuple(ANSWERS), ("Liking",))


def test_one_test_product_needs_no_column(paired, same):
    brie = paired[paired["Product"] == "Brie"]
    same(sk.read(brie, kind="paired"), brie)
    same(sk.read(brie.drop(columns="Product"), kind="paired"), brie.assign(Product="Test"))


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
        study = sk.read(frame, kind="paired")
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
    assert 'is more than "Trials"' in refusal(counts.assign(Trials=1), kind="paired")
    assert "is not a count" in refusal(counts.assign(Trials=2.5), kind="paired")
    assert "limit" in refusal(counts.assign(Trials=10**12), kind="paired")
    assert "State the kind" in refusal(counts.assign(Trials=2))


def test_counts_of_ties(counts):
    frame = counts.iloc[:, :2].assign(Test=counts["Sticky"], Control=3, **{"No difference": 2})
    study = sk.read(frame)
    chosen, trials = study.counts("Test")
    np.testing.assert_array_equal(chosen.ravel(), counts["Sticky"])
    assert (study.ties("Test") == 2).all() and (trials == chosen + 5).all()


@pytest.mark.parametrize("zero", ["F", "C"])
def test_single_letters(paired, same, zero):
    letters = paired.assign(Sticky=paired["Sticky"].map({0: zero, 1: "T"}), Zq=zero)
    same(sk.read(letters, kind="paired"), paired)


def test_the_control_is_in_a_column_or_is_mistyped(paired, same, refusal):
    named = paired.assign(Sticky=paired["Product"].where(paired["Sticky"] == 1, "Classic"))
    study = sk.read(named.assign(Control="Classic"))
    same(study, paired)
    assert study.control == "Classic"
    assert 'or the control, "Clasic"' in refusal(named, control="Clasic")


@pytest.mark.parametrize("pair", [("Test", "Control"), ("Yes", "No"), ("Chosen", "Not chosen")])
def test_counts_of_both_answers(keys, pair):
    chosen = np.random.default_rng(4).integers(0, 5, 24)
    frame = keys.iloc[::2, :2].assign(**{pair[0]: chosen, pair[1]: 4 - chosen})
    found, trials = sk.read(frame, kind="paired").counts(pair[0])
    assert sorted(found.ravel()) == sorted(chosen)
    assert (trials == 4).all()


@pytest.mark.parametrize("header", ["#", "No"])
def test_row_numbers_are_not_counts(profile, paired, same, header):
    frames = {"profile": profile.round(), "paired": paired.iloc[:, :4]}
    for kind, frame in frames.items():
        same(sk.read(frame.assign(**{header: frame.index + 11}), kind=kind), frame)


def test_an_unknown_third_answer_does_not_lose_the_attribute(paired, refusal, answered):
    frame = recoded(paired, "test", "control")
    frame.loc[:29, "Silky"] = "can't say"
    assert '"tie": "can\'t say"' in refusal(frame)
    assert answered(frame).counts("Silky")[1].sum() == 18


def test_products_numbered_like_codes(paired, same):
    paired = paired[paired["Product"] != "Feta"].replace({"Brie": "1", "Comté": "2", "Edam": "3"})
    same(sk.read(recoded(paired, paired["Product"], "Gouda"), control="Gouda"), paired)


@pytest.mark.parametrize("foot", [0, 1])
def test_faint_attributes_are_no_choices(keys, same, answered, foot):
    def faint(*steps):
        return foot + np.resize([0] * 8 + list(steps), len(keys))

    frame = keys.assign(Mould=faint(1), Soap=faint(1, 0, 1), Metal=faint(1, 2, 3))
    same(answered(frame), frame)
    assert answered(frame).kind == "profile"
    frame = frame.assign(Smoke=faint(1, 2, 3, 4, 5), Rust=faint(0, 0, 0, 1, 1))
    same(answered(frame, "scores on a scale"), frame)
    frame = frame.assign(Wax=faint(1, 2, 4), Clay=faint(2, 3, 5))
    assert sk.read(frame).kind == "profile"
    same(sk.read(frame, control="Brie"), frame)


def test_a_short_scale_beside_a_liking_is_offered_as_scores(keys, profile, same, answered):
    steps = np.random.default_rng(6).integers(1, 4, (2, len(keys)))
    frame = keys.assign(Liking=profile["Sweet"].round(), Salt=steps[0], Size=steps[1])
    assert answered(frame).kind == "profile"


def test_a_sureness_of_three_steps_is_no_coding(paired, same, answered):
    sureness = np.random.default_rng(6).integers(1, 4, len(paired))
    same(answered(recoded(paired, "test", "control").assign(Sureness=sureness), "no such"), paired)


def test_ticks_and_a_score_in_the_long_layout(keys, profile, paired, same, answered):
    ticks = np.random.default_rng(6).integers(0, 2, (6, len(keys)))
    frame = keys.assign(**dict(zip("ABCDEF", ticks, strict=True)), Liking=profile["Sweet"])[::2]
    study = answered(frame.melt(list(keys)), "CATA")
    assert (study.kind, study.scored) == ("cata", ("Liking",))
    same(study, frame)
    long = paired.assign(Sureness=profile["Sweet"]).melt(list(keys))
    same(answered(long, "only some", kind="paired"), paired)


def test_counts_of_the_control_do_not_name_it(keys):
    counts = keys.query("Replicate == '1'").drop(columns="Replicate")
    counts["Test"] = np.arange(len(counts)) % 5
    assert sk.read(counts.assign(Control=4 - counts["Test"])).control is None


def test_a_lone_product_is_known_by_its_name_in_the_answers(keys, refusal):
    frame = keys.query("Product == 'Brie'").drop(columns="Product")
    frame["Sticky"] = ["New"] * 10 + ["Classic", "same"]
    frame["Silky"] = "New"
    study = sk.read(frame, kind="paired", control="Classic")
    assert sk.paired.proportions(study).loc["New"].tolist() == [10 / 12, 1]
    frame.loc[frame.index[0], "Sticky"] = "Nwe"
    assert '"New" and "Nwe"' in refusal(frame, kind="paired", control="Classic")


def test_scores_in_words_do_not_make_the_order_a_ranking(keys, refusal):
    frame = keys.assign(Order=keys.groupby(["Assessor", "Replicate"]).cumcount() + 1)
    frame["Sweet"] = np.random.default_rng(0).choice(["Less -2", "Same 0", "More 2"], len(frame))
    assert '"Sweet" (text)' in refusal(frame)
