import io

import pytest

import sensorykit as sk


def read(text, **options):
    return sk.read(io.BytesIO(text.replace(" | ", "\n").encode()), **options)


def counted(study):
    return sk.ranking.wins(study)[["wins", "ties", "losses"]].to_numpy().tolist()


def with_answers(header, answers):
    """Oat beats Rye twice and Pea once; Pea ties with Rye."""
    pairs = ["Al,Oat,Rye", "Al,Pea,Oat", "Bo,Rye,Oat", "Bo,Pea,Rye"]
    rows = [f"{pair},{answer}" for pair, answer in zip(pairs, answers.split(), strict=True)]
    return " | ".join([f"Assessor,First,Second,{header}", *rows])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (with_answers("Choice", "Oat oat Oat same"), {}),
        (with_answers("Choice", "1 2 2 tie"), {}),
        (with_answers("Choice", "1 0 0 0.5"), {}),
        (with_answers("Choice", "1 -1 -1 0"), {}),
        (with_answers("Choice", "A B B neither"), {}),
        (with_answers("Choice", "left right right same"), {}),
        (with_answers("Second chosen", "no yes yes same"), {}),
        (with_answers("Choice", "2 1 1 0"), {"answers": {"first": 2, "second": 1, "tie": 0}}),
        ("Judge,Loser,Winner,Tie | Al,Rye,Oat,0 | Al,Pea,Oat, | Bo,Rye,Oat,0 | Bo,Pea,Rye,1", {}),
        ("first,second,wins,losses,ties | Oat,Rye,2,0,0 | Pea,Oat,0,1,0 | Rye,Pea,0,0,1", {}),
        ("item1,item2,win1,win2,draws | Oat,Rye,2,0,0 | Pea,Oat,0,1,0 | Rye,Pea,0,0,1", {}),
        ("first,second,wins,ties,trials | Oat,Rye,2,0,2 | Pea,Oat,0,0,1 | Rye,Pea,0,1,1", {}),
        ("Winner,Loser,Tie,Count | Oat,Rye,0,2 | Oat,Pea,0,1 | Rye,Pea,1,1", {}),
    ],
)
def test_every_layout_of_pairs_gives_the_same_trials(text, options):
    study = read(text, kind="pairs", **options)
    assert (study.products, study.attributes) == (("Oat", "Pea", "Rye"), ("Choice",))
    assert counted(study) == [[1, 0, 0], [2, 0, 0], [0, 1, 0]]


def test_counts_are_one_trial_a_person_and_say_so():
    study = read("first,second,wins,losses | A,B,14,6 | B,C,9,11", kind="pairs")
    assert len(study.assessors) == 40
    assert "a different person" in study.warnings[0] and study.warnings[0] in study.client_notes


def test_attributes_may_be_in_columns_or_in_rows():
    wide = "Judge,First,Second,Sweet,Sour | Al,Oat,Rye,1,2 | Bo,Oat,Rye,1,1 | Cy,Rye,Oat,,"
    long = (
        "Judge,Attribute,Winner,Loser | Al,Sweet,Oat,Rye | Al,Sour,Rye,Oat | Bo,Sweet,Oat,Rye | "
        "Bo,Sour,Oat,Rye"
    )
    for text in (wide, long):
        study = read(text, kind="pairs")
        assert (study.assessors, study.attributes) == (("Al", "Bo"), ("Sweet", "Sour"))
        assert counted(study) == [[2, 0, 0], [1, 0, 1]]


def test_a_time_beside_the_choices_is_set_aside():
    text = with_answers("Sweeter,Seconds", "1,3.2 2,11 2,7.5 same,4")
    study = read(text, kind="pairs")
    assert study.attributes == ("Sweeter",)
    assert any("Seconds" in note for note in study.notes)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (with_answers("Choice", "Oat Oat Oat Oat"), "row 5.*neither of the row's products"),
        (with_answers("Choice", "1 2 2 0"), "give the codes"),
        (with_answers("Choice", "this that that this"), "may hold the choices"),
        ("first,second,wins,losses | A,B,1.5,6 | B,C,9,11", "row 2.*no count"),
        ("first,second,wins,losses | A,B,9000000000,6 | B,C,9,11", "limit"),
    ],
)
def test_an_answer_that_cannot_be_read_is_refused(text, problem):
    with pytest.raises(sk.DataError, match=problem):
        read(text, kind="pairs")


def test_a_rank_used_twice_gets_a_warning_and_a_tie_at_its_mean_rank_none():
    def study(row):
        text = f"Judge,A,B,C,D | Al,1,2,3,4 | Bo,{row} | Cy,2,1,4,3"
        return read(text, kind="ranking", rank_one="most", columns_are="{product}")

    slip, meant = study("1,2,2,4"), study("1,2.5,2.5,4")
    assert meant.warnings == ()
    assert "used more than once" in slip.warnings[0] and "Bo" in slip.warnings[1]
    assert "Bo" not in " ".join(slip.client_notes + slip.anonymised().notes)
    assert sk.ranking.scale(slip).equals(sk.ranking.scale(meant))
    with pytest.raises(sk.DataError, match="Bo has 11 for product A"):
        study("11,2,3,4")


def test_each_session_of_a_replicate_is_a_ranking_of_its_own():
    rows = [
        f"{who},1,{session},{product},{rank}"
        for who, sessions in {"Al": ("AB", "CD"), "Bo": ("AC", "BD")}.items()
        for session, products in enumerate(sessions, 1)
        for rank, product in enumerate(products, 1)
    ]
    text = " | ".join(["Assessor,Replicate,Session,Product,Rank", *rows])
    wins = sk.ranking.wins(read(text, kind="ranking", rank_one="most"))["wins"]
    assert wins.tolist() == [1, 1, 0, 0, 1, 1]


def test_codes_beside_the_names_of_the_chosen_are_no_attribute():
    assert read(
        with_answers("Sweeter,Segment", "Oat,1 Oat,2 Oat,2 same,1"), kind="pairs"
    ).attributes == ("Sweeter",)


def test_zeros_and_ones_are_not_taken_for_two_products():
    with pytest.raises(sk.DataError, match="two columns that hold the products"):
        read("Consumer,Preference | 1,1 | 2,0 | 3,1", kind="pairs")


def test_the_option_liking_marks_preference_under_any_name():
    study = read(with_answers("Choice", "1 2 2 tie"), kind="pairs", liking="Best")
    assert study.renamed(attributes={"Best": "Meilleur"}).is_preference("Meilleur")
