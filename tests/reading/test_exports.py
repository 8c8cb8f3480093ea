"""Layouts that web forms and sensory software export, and tests of one product."""

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk

FRUIT, TERMS = ["Apple", "Pear", "Plum"], np.array(["Buttery", "Dry", "Nutty"])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def tasted(rng):
    """Twenty consumers' liking of three products."""
    keys = pd.MultiIndex.from_product([range(1, 21), FRUIT], names=["Consumer", "Product"])
    return pd.DataFrame({"Liking": rng.integers(1, 10, len(keys))}, keys).reset_index()


def test_a_form_about_one_product(rng, answered):
    cited, steps = rng.random((40, 3)) < 0.5, rng.integers(-1, 2, 40)
    form = pd.DataFrame(
        {
            "Timestamp": [f"2026/03/01 10:{minute:02}:11" for minute in range(40)],
            "What is your age?": rng.integers(18, 70, 40),
            "Region": np.resize(["North", "East", "South", "West"], 40),
            "How much do you like it?": rng.integers(1, 10, 40),
            "Sweetness": np.array(["Too weak", "Just right", "Too strong"])[steps + 1],
            "Which words describe it?": [";".join(TERMS[row]) for row in cited],
        }
    )
    study = answered(form, "same product", "another assessor", "JAR", "CATA")
    assert (len(study.assessors), len(study.products)) == (40, 1)
    assert study.scored == ("How much do you like it?",)
    np.testing.assert_array_equal(study.to_frame()[["Sweetness", *TERMS]], np.c_[steps, cited])


def test_only_a_consumer_test_may_have_one_product(tasted, refusal):
    pear = tasted.query("Product == 'Pear'")
    assert sk.read(pear).products == sk.read(pear.drop(columns="Consumer")).products == ("Pear",)
    assert "option liking" in refusal(pear.rename(columns={"Liking": "Sweet"}))


def test_a_jar_scale_may_be_longer_than_its_answers(tasted, answered):
    tasted["Salt"] = np.resize([1, 2, 3, 4, 4, 4, 4, 4, 5, 5], len(tasted))
    assert answered(tasted, "goes on to 7").jar == {"Salt": 4}
    for middle in (3, 4):
        assert answered(tasted, f"{middle} is just right", jar="Salt").jar == {"Salt": middle}


@pytest.mark.parametrize(
    ("words", "middle"),
    [
        ("1 pas assez|2|3 juste bien|4|5 trop", 3),
        (
            "Mucho menos de lo que me gusta|Menos de lo que me gusta|Justo como me gusta|"
            "Más de lo que me gusta|Mucho más de lo que me gusta",
            0,
        ),
    ],
)
def test_more_ways_to_word_a_jar_scale(tasted, rng, answered, words, middle):
    steps = rng.integers(-2, 3, len(tasted))
    study = answered(tasted.assign(Salt=np.array(words.split("|"))[steps + 2]), "JAR")
    assert study.jar == {"Salt": middle}
    np.testing.assert_array_equal(study.scores("Salt").ravel() - middle, steps)


def test_the_hedonic_scale_in_spanish(tasted):
    words = {1: "Me disgusta muchísimo", 5: "Ni me gusta ni me disgusta", 8: "Me gusta mucho"}
    liking = np.resize([1, 5, 8, 8, 5], len(tasted))
    study = sk.read(tasted.assign(Liking=[words[score] for score in liking]))
    np.testing.assert_array_equal(study.values[:, 0], liking)


@pytest.mark.parametrize("form", ["headers", "one row", "list"])
def test_terms_that_are_written_out(tasted, rng, answered, form):
    cited, options = rng.random((len(tasted), 3)) < 0.5, {}
    if form == "list":
        tasted["Descriptors"] = [" / ".join(TERMS[row]) for row in cited]
    else:
        tasted[TERMS] = np.where(cited, TERMS, "")
    if form == "one row":
        tasted = tasted.pivot(index="Consumer", columns="Product")
        options = {"columns_are": "{attribute} {product}"}
    np.testing.assert_array_equal(answered(tasted, "CATA", **options).to_frame()[TERMS], cited)


def test_words_under_descriptors_are_not_the_long_layout(tasted, rng, refusal):
    tasted["Descriptors"] = rng.choice(["Dry", "Dry\nNutty", "Nutty"], len(tasted))
    assert 'The labels in "Descriptors"' in refusal(tasted)


@pytest.mark.parametrize("listed", [False, True])
def test_rankings_that_name_the_product_in_each_place(rng, answered, refusal, listed):
    orders = np.array([rng.permutation(3) for _ in range(20)])

    def form(places):
        columns = {f"Choice {k + 1}": places[:, k] for k in range(3)}
        columns = {"Please rank": [";".join(row) + ";" for row in places]} if listed else columns
        return pd.DataFrame({"Respondent": range(1, 21), "Visits": orders[:, 0], **columns})

    places = np.array(FRUIT)[orders]
    study = answered(form(places), "the most")
    assert study.kind == "ranking" and study.products == tuple(FRUIT)
    np.testing.assert_array_equal(study.scores("Rank")[..., 0], orders.argsort() + 1)
    places[4] = "Pear", "Plum", "Pear"
    message = refusal(form(places), kind="ranking", rank_one="most")
    assert "row 4" in message and '"Pear" twice' in message


def test_the_samples_of_a_triangle_are_no_products(rng):
    served = np.array([312, 127, 903]) + 40 * rng.integers(0, 2, (24, 3))
    odd, chosen = (served[range(24), rng.integers(0, 3, 24)] for _ in range(2))
    frame = pd.DataFrame(served, columns=["Sample 1", "Sample 2", "Sample 3"])
    study = sk.read(frame.assign(**{"Odd sample": odd, "Answer": chosen}), kind="triangle")
    assert len(study.products) == 1 and study.values.sum() == (odd == chosen).sum()


def test_the_sample_that_was_served_first_is_no_preference(rng, answered):
    first, preferred = rng.choice([314, 628], (2, 30))
    frame = pd.DataFrame({"Judge": range(30), "Served first": first, "Preferred": preferred})
    assert len(answered(frame, "a choice between").attributes) == 1


def test_the_time_of_a_response_is_not_its_assessor(tasted, answered):
    form = tasted.pivot(index="Consumer", columns="Product", values="Liking")
    form = form.set_index(pd.Index(["2026-01-04 10:00"] * 20, name="StartDate"))
    assert len(answered(form, "each product").assessors) == 20


def test_days_with_replicates_of_their_own_may_be_ages(profile, answered):
    frame = pd.concat([profile.assign(Day=1), profile.assign(Day=2)])
    assert len(answered(frame, "part of the product").products) == 8
    assert len(answered(frame, "is a session").replicates) == 4


def test_sessions_may_mix_numbers_and_names(profile):
    profile["Session"] = profile["Assessor"].map({"Anna": "P1", "Dev": "5"}).fillna("6")
    assert sk.read(profile).session_labels == ("5", "6", "P1")


def test_a_small_files_row_numbers_are_no_attribute(profile, same, answered):
    small = profile.query("Replicate == '1'")[:16]
    same(answered(small.assign(Zq=range(1, 17)), "no attribute"), small)


def test_one_copied_row_of_three_is_no_replicate(tasted, refusal):
    assert "The same serving" in refusal(pd.concat([tasted, tasted[:1]], ignore_index=True))


def test_terms_that_are_seldom_cited_are_no_faint_scores(profile, rng, answered):
    profile = profile.assign(**dict.fromkeys(["Sweet", "Sour", "Bitter"], 0))
    profile.iloc[:, 3:] = rng.choice([0, 0, 0, 0, 3, 5, 7], (len(profile), 3))
    profile[TERMS] = 1 * (rng.random((len(profile), 3)) < 0.2)
    assert answered(profile, "CATA").ticks == tuple(TERMS)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", None])
def test_terms_may_have_a_line_each(tasted, rng, tmp_path, answered, suffix):
    cited = rng.random((len(tasted), 3)) < 0.5
    source = form = tasted.assign(Terms=["\r\n".join(TERMS[row]) for row in cited])
    if suffix:
        source = tmp_path / f"form.{suffix}"
        (form.to_csv if suffix == "csv" else form.to_excel)(source, index=False)
    study = answered(source, "CATA")
    assert study.ticks == tuple(TERMS)
    np.testing.assert_array_equal(study.to_frame()[TERMS], cited)


def test_a_line_break_in_a_label_is_a_space(tasted):
    tasted["Product"] = tasted["Product"].replace("Pear", "Ripe\npear")
    assert sk.read(tasted).products == ("Apple", "Plum", "Ripe pear")


@pytest.fixture
def orders(rng):
    """Forty consumers' ranks of the products A to E, of which A is the favourite."""
    ranks = (np.arange(5) + rng.normal(size=(40, 5))).argsort().argsort() + 1.0
    return pd.DataFrame(ranks, pd.Index(range(1, 41), name="Consumer"), list("ABCDE"))


def test_the_top_three_of_five_by_place(orders, answered):
    named = np.array(orders.columns)[orders.to_numpy().argsort()[:, :3]]
    form = pd.DataFrame(named, orders.index, ["1st choice", "2nd choice", "3rd choice"])
    study = answered(form, "rank 1 is the most", "came last")
    np.testing.assert_array_equal(study.values.reshape(40, 5), orders.mask(orders > 3, 4.5))
    assert not study.warnings
    blocks = answered(form, "rank 1 is the most", "not served")
    assert np.isfinite(blocks.values).sum() == 40 * 3


def test_the_top_three_of_five_by_rank(orders, answered, refusal):
    form = orders.mask(orders > 3)
    options = {"kind": "ranking", "rank_one": "most", "columns_are": "{product}"}
    means = sk.ranking.scale(answered(form, "came last", **options))["value"].droplevel(0)
    np.testing.assert_allclose(means.sort_index(), form.fillna(4.5).mean())
    assert "must be the last" in refusal(form, blank=2, **options)


def test_blocks_that_are_drawn_at_random_are_no_top_three(orders, rng):
    served = rng.permuted(np.tile([True, True, True, False, False], (40, 1)), axis=1)
    form = orders.where(served).rank(axis=1)
    study = sk.read(form, kind="ranking", rank_one="most", columns_are="{product}")
    assert np.isfinite(study.values).sum() == 40 * 3


@pytest.mark.parametrize("sign", ["liking", "scale", "Sweet (1-7)", "Sweet, 7-point"])
def test_a_seven_point_jar_scale_whose_answers_end_at_five(tasted, answered, sign):
    sweet = np.resize([1, 2, 3, 3, 3, 4, 4, 4, 5, 3, 2], len(tasted))
    header = sign if "7" in sign else "Sweet"
    best = 4 if sign == "liking" else 3
    tasted = tasted.assign(Liking=6 - abs(sweet - best) + tasted.index % 2, **{header: sweet})
    options = {"scale": (1, 7)} if sign == "scale" else {}
    assert answered(tasted, "4 is just right", jar=[header], **options).jar == {header: 4}
    if best == 3:
        assert sk.read(tasted.rename(columns={header: "Sweet"}), jar="Sweet").jar == {"Sweet": 3}


def test_a_frame_of_pairs_reads_back_where_the_first_always_won():
    trials = [(who, *pair) for who in range(1, 9) for pair in ("AB", "BC", "CA", "AC")]
    study = sk.read(pd.DataFrame(trials, columns=["Assessor", "Winner", "Loser"]), kind="pairs")
    pd.testing.assert_frame_equal(
        sk.read(study.to_frame(), kind="pairs").to_frame(), study.to_frame()
    )


def test_a_liking_test_is_called_a_consumer_test(tasted):
    assert sk.read(tasted).headline.startswith("Consumer test: 20 assessors")


def test_a_product_cannot_be_renamed_to_the_ideal(tasted):
    study = sk.read(tasted, ideal="Plum")
    with pytest.raises(sk.DataError, match="Two products would be called 'Plum'"):
        study.renamed(products={"Pear": "Plum"})
    assert study.renamed(products={"Pear": 0}).products == ("0", "Apple")


def test_a_kept_column_of_scores_may_share_its_name_with_an_attribute(tasted):
    long = pd.concat([tasted.assign(Attribute=name) for name in ("Score", "Sweet")])
    study = sk.read(long.rename(columns={"Liking": "Score"}), keep="Score", scale=(1, 9))
    np.testing.assert_array_equal(study.to_frame()["Score"], tasted["Liking"])


def test_a_column_that_is_set_aside_is_not_said_to_be_analysed(tasted, rng):
    long = pd.concat([tasted.assign(Attribute=name) for name in ("Sour", "Sweet")])
    long = long.rename(columns={"Liking": "Score"}).assign(Time=rng.random(len(long)))
    notes = sk.read(long, keep="Score", scale=(1, 9)).notes
    assert [note[:9] for note in notes if "Time" in note] == ["Set aside"]
