"""Liking, just-about-right answers, an ideal product, empty scores and listed terms."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk

CASES = Path(__file__).with_name("cases")
KEYS = ["Consumer", "Product"]
JAR = ["Sweet", "Colour"]


@pytest.fixture
def consumers():
    """Liking from 1 to 9, and two JAR attributes from −2 to 2."""
    rng = np.random.default_rng(0)
    frame = pd.MultiIndex.from_product([range(1, 21), list("ABC")], names=KEYS).to_frame(
        index=False
    )
    steps = rng.integers(-2, 3, (2, len(frame)))
    return frame.assign(Liking=rng.integers(1, 10, len(frame)), Sweet=steps[0], Colour=steps[1])


def from_middle(study):
    return np.column_stack([study.scores(name).ravel() - study.jar[name] for name in JAR])


@pytest.mark.parametrize(
    "header",
    ["Overall liking", "Appréciation", "Gesamtakzeptanz", "Aceptación global", "Do you like it?"],
)
def test_liking_is_known_by_its_header(consumers, header):
    assert sk.read(consumers[[*KEYS, "Liking"]].rename(columns={"Liking": header})).liking == header


def test_which_of_several_is_the_liking_score(consumers):
    frame = consumers[KEYS].assign(**{"Odour liking": consumers["Liking"][::-1].to_numpy()})
    frame["Taste liking"] = frame["Cardboard-like"] = consumers["Liking"]
    study = sk.read(frame)
    assert study.liking is None and "liking=" in study.advice[0]
    assert sk.read(frame, liking="taste liking").liking == "Taste liking"
    frame["Overall liking"] = consumers["Liking"]
    assert sk.read(frame).liking == "Overall liking"
    assert sk.read(frame, liking="none").liking is None


def test_liking_names_the_attribute_of_a_column_for_each_product(consumers):
    wide = consumers.pivot(index="Consumer", columns="Product", values="Liking")
    study = sk.read(wide, columns_are="{product}", liking="Liking")
    assert study.attributes == ("Liking",) and study.is_consumer_test


@pytest.mark.parametrize("long", [False, True])
@pytest.mark.parametrize(("middle", "reach"), [(0, 2), (3, 2), (2, 2), (2, 1), (4, 3)])
def test_numbers_are_asked_about_once(consumers, answered, middle, reach, long):
    steps = np.random.default_rng(1).integers(-reach, reach + 1, (len(consumers), 2))
    consumers[JAR] = steps + middle
    source = consumers.melt(KEYS) if long else consumers
    study = answered(source, "just-about-right")
    assert study.jar == dict.fromkeys(JAR, middle) and study.scored == ("Liking",)
    np.testing.assert_array_equal(from_middle(study), steps)
    assert not sk.read(source, kind="profile").jar


def test_jar_needs_no_liking_and_has_its_own_scale(consumers, answered):
    assert sk.read(consumers, jar=JAR, scale=[1, 9]).jar == dict.fromkeys(JAR, 0)
    headed = (consumers.set_index(KEYS)[JAR] + 3).add_suffix("_JAR")
    study = answered(headed, "JAR")
    assert study.liking is None and set(study.jar.values()) == {3}


def test_a_constant_column_is_on_no_scale(consumers):
    assert not sk.read(consumers[[*KEYS, "Liking"]].assign(Flat=4)).jar


def test_an_open_middle_is_asked_about(consumers, answered):
    short = consumers.assign(**{name: consumers[name].clip(upper=1) + 3 for name in JAR})
    assert answered(short, "3 is just right", jar=JAR).jar == dict.fromkeys(JAR, 3)
    assert sk.read(short, jar=JAR, answers={"just right": 3}).jar == dict.fromkeys(JAR, 3)
    mixed = consumers.assign(Sweet=consumers["Sweet"] + 3, Colour=np.sign(consumers["Colour"]) + 2)
    assert answered(mixed, "differ in length", jar=JAR).jar == {"Sweet": 3, "Colour": 2}


def test_faulty_jar_answers(consumers, refusal):
    assert "3 to 9 points" in refusal(consumers.assign(Sweet=consumers["Sweet"] / 4), jar=JAR)
    assert "both the liking" in refusal(consumers, jar="Liking", liking="Liking")
    assert "Did you mean 'Sweet'?" in refusal(consumers, jar="Swet")
    consumers.loc[4, "Sweet"] = 99
    assert "missing=99" in refusal(consumers, jar=JAR)


WORDS = [
    "Much too weak|Too weak|Just about right|Too strong|Much too strong",
    "Not nearly sweet enough|Not quite sweet enough|JAR|Slightly too sweet|Far too sweet",
    "much too light|a little too light|just right|a little too dark|much too dark",
    "Vraiment pas assez|Pas assez|Juste bien|Trop|Vraiment trop",
    "viel zu wenig|etwas zu wenig|genau richtig|etwas zu viel|viel zu viel",
    "Not at all soft enough|Not soft enough|Just right|Too soft|Much too soft",
    "r.n.e.acid|n.e.acid|JAR|t.acid|r.t.acid",
    "1 - Much too weak|2 - Too weak|3 - Just right|4 - Too strong|5 - Much too strong",
]


@pytest.mark.parametrize("layout", ["wide", "long", "form"])
@pytest.mark.parametrize("words", WORDS)
def test_words_are_asked_about_once(consumers, answered, words, layout):
    frame = consumers.assign(**{n: np.array(words.split("|"))[consumers[n] + 2] for n in JAR})
    options = {}
    if layout == "long":
        frame = frame.melt(KEYS)
    elif layout == "form":
        frame = frame.pivot(index="Consumer", columns="Product")
        options = {"columns_are": "{attribute} {product}"}
    np.testing.assert_array_equal(from_middle(answered(frame, "JAR", **options)), consumers[JAR])


def test_poles_in_no_known_order_are_asked_about(consumers, answered):
    words = np.array(["too green", "just right", "too ripe"])
    frame = consumers.assign(Colour=words[np.sign(consumers["Colour"]) + 1])
    study = answered(frame, "too little", jar=JAR)
    np.testing.assert_array_equal(from_middle(study)[:, 1], np.sign(consumers["Colour"]))


def test_the_case_of_jar_in_words(answered):
    study, frame = (
        answered(CASES / "jar_in_words.csv", "JAR"),
        pd.read_csv(CASES / "jar_in_words.csv"),
    )
    assert list(study.jar) == ["Sweet", "Sour", "Thick", "Colour"]
    assert (study.scores("Sour").ravel() < 0).tolist() == (frame["Sour"] == "too little").tolist()


def test_an_ideal_product_is_kept_apart(answered):
    path = CASES / "cata_ideal_as_product.csv"
    study, frame = answered(path, "imagined", "CATA"), pd.read_csv(path)
    assert study.products == ("Oat", "Pea", "Rye") and study.ideal.products == ("Ideal",)
    assert study.ideal.scores("Nutty").sum() == frame.query("Product == 'Ideal'")["Nutty"].sum()
    assert not np.isnan(study.values).any()
    assert len(answered(path, "was served", "CATA").products) == 4


def test_an_ideal_needs_no_session_order_or_factor(profile):
    profile["Milk"] = profile["Product"].isin(["Brie", "Edam"]).map({True: "cow", False: "ewe"})
    profile["Rind"] = profile.pop("Product").isin(["Brie", "Feta"]).map({True: "on", False: "off"})
    profile["Order"] = profile.groupby(["Assessor", "Replicate"]).cumcount() + 1
    ideal = profile[::8][["Assessor", "Sweet"]].assign(Milk="Dream")
    study = sk.read(pd.concat([profile, ideal]), product=["Milk", "Rind"], ideal="Dream")
    assert len(study.products) == 4 and list(study.factors) == ["Milk", "Rind"]
    assert sorted(study.ideal.scores("Sweet").ravel()) == sorted(ideal["Sweet"])


@pytest.mark.parametrize("long", [False, True])
def test_an_empty_score_can_mean_absent(answered, refusal, long):
    frame = pd.read_csv(CASES / "rata_blank_means_absent.csv")
    source = frame.melt(["Assessor", "Product"]).dropna() if long else frame
    for study in (answered(source, "absent", kind="profile"), sk.read(source, blank=0)):
        assert not np.isnan(study.values).any() and "counted as 0" in study.client_notes[0]
        assert np.nansum(study.scores("Minty")) == frame["Minty"].sum()
    assert np.isnan(answered(source, "missing answer", kind="profile").values).any()
    assert "blank=0" in refusal(source, kind="profile", answers={"no": ""})


def test_an_empty_liking_or_an_absent_person_stays_missing(consumers):
    frame = consumers.assign(Minty=consumers["Sweet"].where(consumers["Sweet"] > 0)).drop(
        columns=JAR
    )
    frame.loc[0, ["Liking", "Minty"]] = np.nan
    frame.loc[1, ["Liking", "Minty"]] = np.nan, 2
    study = sk.read(frame, blank=0, kind="profile")
    assert np.isnan(study.values).sum(axis=0).tolist() == [2, 1]


@pytest.mark.parametrize("name", ["ticked_words_in_one_cell", "ticked_codes_as_decimals"])
@pytest.mark.parametrize("form", [False, True])
def test_terms_that_are_listed_in_one_cell(answered, name, form):
    frame = pd.read_csv(CASES / f"{name}.csv", dtype=str)
    cited = frame["Words that apply"].str.replace(" ", "").str.get_dummies(",")
    options = {"columns_are": "{attribute} {product}"} if form else {}
    source = frame.pivot(index="Assessor", columns="Product") if form else frame
    study = answered(source, "CATA", **options)
    assert study.liking == "Liking" and len(study.ticks) == len(cited.columns)
    counts = [study.scores(term).sum(axis=(0, 2)).tolist() for term in study.ticks]
    assert counts == cited.groupby(frame["Product"]).sum().T.to_numpy().tolist()


@pytest.mark.parametrize("step", [0.5, 0.1])
def test_decimal_commas_list_no_terms(profile, save, same, step):
    scores = profile.columns[3:]
    profile[scores] = (profile[scores] / 2.2 / step).round().mul(step).round(1)
    text = profile.to_csv(sep=";", decimal=",", index=False, float_format="%g")
    same(sk.read(save(text)), profile)


def test_two_lists_keep_their_terms_apart():
    frame = pd.read_csv(CASES / "ticked_words_in_one_cell.csv")
    frame = frame.rename(columns={"Words that apply": "Odour"})
    study = sk.read(frame.assign(Taste=frame["Odour"][::-1].to_numpy()), kind="cata")
    assert {"Odour: Dry", "Taste: Dry"} < set(study.ticks) and len(study.ticks) == 8


def test_three_steps_beside_cata_terms_are_offered_as_jar(consumers, answered):
    frame = consumers.assign(Dry=1 * (consumers["Sweet"] > 0))
    frame[JAR] = np.sign(frame[JAR]) + 2
    assert answered(frame, "JAR", kind="cata").jar == dict.fromkeys(JAR, 2)


def test_the_scale_of_nothing_but_jar_gives_the_middle(consumers):
    frame = consumers.set_index(KEYS)[JAR] + 3
    assert sk.read(frame, jar=JAR, scale=[1, 7]).jar == dict.fromkeys(JAR, 4)


def test_the_words_of_the_hedonic_scale(consumers):
    words = {1: "Dislike extremely", 3: "Dislike moderately", 5: "Neither like nor dislike"}
    words |= {6: "Like slightly", 8: "Like very much"}
    liking = np.resize(list(words), len(consumers))
    study = sk.read(consumers[KEYS].assign(Liking=[words[score] for score in liking]))
    assert study.values[:, 0].tolist() == liking.tolist()


@pytest.mark.parametrize("separator", [", ", ";", " | "])
def test_the_separator_of_terms(consumers, separator):
    terms = np.array(["Dry", "Nutty", "Burnt" if separator == ", " else "Sweet, like honey"])
    cited = np.random.default_rng(2).random((len(consumers), 3)) < 0.5
    frame = consumers[[*KEYS, "Liking"]].assign(Words=[separator.join(terms[row]) for row in cited])
    frame.loc[cited.any(axis=1).argmax(), "Words"] += "."
    np.testing.assert_array_equal(sk.read(frame, kind="cata").to_frame()[terms], cited)
