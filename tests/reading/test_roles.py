"""Attributes, the columns that only look like them, and the long layout."""

import numpy as np
import pandas as pd
import pytest

import sensorykit as sk


@pytest.fixture
def extras(keys):
    rng = np.random.default_rng(3)
    who, what = (pd.factorize(keys[key])[0] for key in ("Assessor", "Product"))
    replicate = keys["Replicate"].astype(int)
    order = pd.Series(rng.random(len(keys))).groupby([who, replicate]).rank().astype(int)
    served = pd.Series(what + 1).iloc[np.argsort(order, kind="stable")]
    previous = served.groupby([pd.Series(who), replicate]).shift(fill_value=0).sort_index()
    return {
        "order": order,
        "row number": rng.permutation(len(keys)) + 1,
        "record key": rng.choice(np.arange(1000, 9000), len(keys), replace=False),
        "assessor code": who * 3 + 1,
        "product code": what + 1,
        "blinding code": rng.integers(100, 1000, 8)[2 * what + replicate - 1],
        "age": np.array([31, 45, 31, 52, 28, 45])[who],
        "booth": rng.integers(1, 7, 12)[2 * who + replicate - 1],
        "day": 7 * replicate,
        "previous": previous,
        "dates": [f"2024-03-{day:02} 10:15" for day in rng.integers(1, 29, len(keys))],
        "serial dates": 45355 + rng.random(len(keys)),
        "sorted rows": rng.permutation(60)[: len(keys)],
        "one remark": ["5 min late"] + [""] * (len(keys) - 1),
        "remarks": rng.choice(["", "", "too cold", "2nd try, sorry", "ok"], len(keys)),
    }


@pytest.mark.parametrize(
    "extra",
    [
        *("order", "row number", "record key", "assessor code", "product code", "blinding code"),
        *("age", "booth", "day", "serial dates", "sorted rows"),
    ],
)
def test_numbers_of_the_design_are_asked_about(profile, extras, same, answered, extra):
    frame = profile.assign(Zq=extras[extra])
    same(answered(frame), profile)
    assert "Zq" in sk.read(frame, keep="Zq", scale=[0, 1e6]).attributes


@pytest.mark.parametrize("extra", ["dates", "remarks", "one remark"])
def test_text_is_set_aside(profile, extras, same, extra):
    study = sk.read(profile.assign(Zq=extras[extra]))
    same(study, profile)
    assert 'Set aside, and not analysed: "Zq"' in study.notes[0]


def test_the_previous_product_is_no_attribute(profile, extras, answered):
    study = answered(profile.assign(Product=extras["product code"], Zq=extras["previous"]))
    assert study.attributes == ("Sweet", "Sour", "Bitter") and study.positions is None


@pytest.mark.parametrize("name", ["Rank", "Serving order", "Position", "Sample_Position"])
def test_an_order_with_gaps_is_told_by_its_name(profile, extras, same, name):
    same(sk.read(profile.assign(**{name: extras["order"]})[::3]), profile[::3])


@pytest.mark.parametrize("decimals", [0, 1])
@pytest.mark.parametrize(
    "name",
    [
        *("Rank odour", "Session length", "Rank", "Round", "Date", "Set", "Product intensity"),
        *("Melting time", "Intensity", "Note", "Age", "Total", "Nose", "Duration"),
    ],
)
def test_real_attributes_are_kept(profile, same, name, decimals):
    profile = profile.round(decimals).rename(columns={"Sour": name})
    same(sk.read(profile), profile)
    same(sk.read(profile.drop(columns="Replicate")), profile)


def test_attributes_on_which_the_panel_agrees_are_never_dropped(profile, same, answered):
    profile = profile.round().assign(Mould=8 * (profile["Product"] == "Brie"), Flat=0)
    same(answered(profile, "holds scores"), profile)


@pytest.mark.parametrize("headers", [["Sweet", "Sour"], ["Rank"]])
def test_a_ranking_is_asked_about(keys, extras, same, refusal, answered, headers):
    frame = keys.assign(**dict(zip(headers, [extras["order"], 5 - extras["order"]], strict=False)))
    assert "a ranking" in refusal(frame)
    same(answered(frame, "scores after all"), frame)
    same(answered(frame, "rank 1 is the most"), frame)


def test_the_user_has_the_last_word(profile, extras, refusal):
    frame = profile.assign(Order=extras["order"])
    assert sk.read(frame, attributes=["Order", "Sour"]).attributes == ("Order", "Sour")
    assert sk.read(frame, attributes="Sour").attributes == ("Sour",)
    assert "Did you mean 'Sour'?" in refusal(frame, attributes=["Suor"])
    assert "cannot be an attribute" in refusal(frame, product="Product", attributes=["Product"])


def test_an_export_with_many_columns_of_bookkeeping(profile, extras, same):
    export = pd.DataFrame(
        {
            "Test_Name": "Cheese",
            "Section_Number": 1,
            "Sample_Set_Number": extras["booth"],
            "Panelist_Name": profile["Assessor"],
            "Unique_Panelist_ID": extras["assessor code"],
            "Session_Name": "Session " + profile["Replicate"],
            "Rep_Number": profile["Replicate"],
            "Sample_Number": extras["product code"],
            "Blinding_Code": extras["blinding code"],
            "Sample_Name": profile["Product"],
            "Design_Position_Name": extras["order"],
            "Completed": "yes",
            **profile.iloc[:, 3:],
            "Q1__Time_Spent": np.linspace(3, 9, len(profile)),
            "Q4__Comments": "",
        }
    )
    same(sk.read(export), profile)


def test_nothing_to_analyse(keys, refusal):
    assert '"Sweet" (text)' in refusal(keys.assign(Sweet=["weak", "strong", "mild"] * 16))


@pytest.fixture
def long(profile):
    return profile.melt(list(profile.columns[:3]), var_name="Descriptor", value_name="Value")


def test_long_layout(profile, long, same):
    same(sk.read(long), profile)
    same(sk.read(long.drop(columns="Replicate").assign(Order=1)), profile)
    same(sk.read(long.rename(columns={"Value": "cm"})), profile)
    same(sk.read(long, attributes=["Sweet", "Bitter"]), profile.drop(columns="Sour"))
    profile.loc[0, "Sour"] = np.nan
    same(sk.read(long.drop(index=48)), profile)


def test_long_layout_with_comments_among_the_answers(profile, long, same):
    comments = long[:5].assign(Descriptor="Comments", Value="nice")
    order = long[:48].assign(Descriptor="Serving order", Value=1)
    table = pd.concat([long, comments, order]).replace({"Sour": "Dates"})
    same(sk.read(table), profile.rename(columns={"Sour": "Dates"}))


def test_faulty_long_layouts(long, save, refusal):
    assert "rows 2 and 146" in refusal(save(pd.concat([long, long[:1]])))
    assert 'attribute_column="What"' in refusal(long.rename(columns={"Descriptor": "What"}))
    assert "one column must hold" in refusal(long.rename(columns={"Value": "a"}).assign(b=1.5))


@pytest.mark.parametrize("name", ["Date", "Round", "Duration", "Linen"])
@pytest.mark.parametrize("stretch", [1, 10])
def test_whole_scores_under_a_design_header_are_kept_in_a_large_study(name, stretch):
    frame = sk.simulate.profile(12, 10, 3, attributes=["Sweet", name], rng=0).to_frame()
    frame[["Sweet", name]] *= stretch
    study = sk.read(frame.round(), scale=[-99, 199])
    assert study.attributes == ("Sweet", name)
    assert f'"{name}" was analysed as scores' in study.notes[0]


def test_a_duration_in_seconds_is_set_aside(profile, same):
    same(sk.read(profile.assign(Duration=40 + profile.index * 37 % 200)), profile)


@pytest.mark.parametrize("header", ["name", "Sensory attribute"])
def test_other_headers_of_the_long_layout(profile, long, same, header):
    same(sk.read(long.rename(columns={"Descriptor": header})), profile)


def test_an_open_question_in_the_long_layout(profile, long, same):
    study = sk.read(pd.concat([long, long[:5].assign(Descriptor="Describe it", Value="nice")]))
    same(study, profile)
    assert '"Describe it"' in study.notes[0]


def test_a_ranking_with_gaps(keys, extras, refusal):
    frame = keys.assign(Sweet=extras["order"].mask(keys.index % 13 == 0)).drop(index=[5, 30])
    assert "a ranking" in refusal(frame)


@pytest.mark.parametrize("header", ["First", "Dose", "Sugar"])
def test_a_part_of_the_design_beside_whole_scores(profile, extras, same, answered, header):
    planned = {
        "First": 1 * (extras["order"] == 1),
        "Dose": 2 * extras["product code"],
        "Sugar": 15 * extras["product code"],
    }
    frame = profile.round().assign(**{header: planned[header]}).drop(index=[5, 30])
    same(answered(frame), frame.drop(columns=header))


def test_a_total_of_the_scores_is_set_aside(profile, same):
    profile = profile.assign(Salty=profile["Sweet"][::-1].to_numpy(), Firm=10 - profile["Sour"])
    same(sk.read(profile.assign(Total=profile.iloc[:, 3:].sum(axis=1))), profile)


def test_labels_that_cross_the_design(profile, same, answered):
    words = np.random.default_rng(3).choice(["low", "fair", "high"], len(profile))
    same(answered(profile.assign(Zq=words)), profile)
    warm = profile.assign(Zq="warm", Replicate=profile["Replicate"].astype(int) + 2)
    study = answered(pd.concat([profile.assign(Zq="cold"), warm]), "part of the product")
    assert "Brie / warm" in study.products


def test_a_served_first_flag_is_found_where_rows_are_missing(profile, answered):
    sitting = profile.groupby(["Assessor", "Replicate"])
    profile["First"] = (sitting.cumcount() == sitting.ngroup() % 4).astype(int)
    missing = (sitting.cumcount() == 3) & (sitting.ngroup() < 9)
    assert answered(profile[~missing]).attributes == ("Sweet", "Sour", "Bitter")


def test_a_date_counts_beside_a_session_that_comes_again_every_day(profile):
    profile["Date"] = np.where(profile["Product"] < "E", "2025-03-01", "2025-03-02")
    profile["Session"] = np.where(profile["Assessor"] < "D", "am", "pm")
    study = sk.read(profile.query("Replicate == '1'"))
    assert sk.profile.model(study).groups == (("Brie", "Comté"), ("Edam", "Feta"))


def test_sessions_that_are_numbered_anew_in_each_replicate_are_asked_about(profile, answered):
    partner = profile["Replicate"].map({"1": "Comté", "2": "Edam"})
    profile["Session"] = 1 + ((profile["Product"] == "Brie") | (profile["Product"] == partner))
    assert len(set(answered(profile).sessions)) == 4
    assert len(set(sk.read(profile, session="Session").sessions)) == 2


def test_sessions_that_keep_their_products_say_how_they_were_taken(profile):
    profile["Session"] = 1 + (profile["Product"] > "E")
    study = sk.read(profile)
    assert len(set(study.sessions)) == 2 and "held every replicate" in " ".join(study.notes)
    assert 'session=["Replicate", "Session"]' in study.advice[0]
    study = sk.read(profile, session=["Replicate", "Session"])
    assert len(set(study.sessions)) == 4 and not study.advice


@pytest.mark.parametrize("header", ["Flight", "Tray"])
def test_sessions_under_an_unknown_header_are_no_attribute(profile, answered, header):
    profile[header] = 2 * profile["Replicate"].astype(int) + (profile["Product"] > "E")
    study = answered(profile, "the session")
    assert header not in study.attributes and len(set(study.sessions)) == 4


def test_one_gap_does_not_cost_the_whole_serving_order(profile, refusal):
    profile["Order"] = 1.0 + profile.groupby(["Assessor", "Replicate"]).cumcount()
    profile.loc[5, "Order"] = np.nan
    assert 'row 5, column "Order"' in refusal(profile)
    profile.loc[5, ["Sweet", "Sour", "Bitter"]] = np.nan
    assert sk.read(profile).positions.max() == 4
