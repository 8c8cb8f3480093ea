"""Page one of a discrimination test. The figures are sensR's."""

import numpy as np
import pytest

import sensorykit as sk
from sensorykit import report
from sensorykit.discrimination import from_counts, verdicts


def answer(study, wish=None):
    settings = report.Settings(wishes={study.attributes[0]: wish} if wish else {})
    return report.discrimination.answer(study, settings)


@pytest.mark.parametrize(
    ("counts", "wish", "headline", "phrases"),
    [
        ((30, 60, "triangle"), None, "The test product differs", ["1.47", "from 0.62 to 2.14"]),
        ((30, 60, "triangle"), "different", "The test product differs", ["from 0.62 to 2.14"]),
        ((14, 49, "triangle"), None, "The test product is not shown", ["d′ = 1.09", "a limit"]),
        (
            (14, 49, "triangle"),
            "similar:1",
            "Similarity was demonstrated: d′ is at most 0.95, and the limit is 1.",
            ["Only the totals"],
        ),
        (
            (26, 66, "tetrad"),
            "similar:1",
            "Similarity was not demonstrated: d′ may be as large as 1.03, and the limit is 1.",
            ["26 were correct (39%)"],
        ),
        ((55, 60, "tetrad"), "similar:1", "Similarity was not demonstrated: d′ is at least", []),
        ((30, 60, "tetrad"), "similar:30%", "Similarity was not", ["limit is 30%", "significant"]),
        ((2, 2, "tetrad"), "similar:1", "Similarity was not", ["could be of any size"]),
        ((14, 49, "2-afc"), "similar:1", "No conclusion yet", ["answer key", "the stronger."]),
        (([12], 12, "duo-trio"), None, "The test product differs", ["person alone", "1.93 to ∞"]),
        ((4, 4, "duo-trio"), None, "The test product is not shown", ["could not have shown"]),
    ],
)
def test_each_kind_of_result_in_words(counts, wish, headline, phrases):
    said = answer(from_counts(*counts), wish)
    assert said.headline.startswith(headline)
    assert [phrase for phrase in phrases if phrase not in str(said)] == []


def test_a_similarity_test_never_offers_no_difference_as_its_answer():
    said = str(answer(from_counts(26, 66, "tetrad"), "similar:1"))
    assert "not shown to differ" not in said and "No difference" not in said


def test_a_bound_just_past_the_limit_is_not_rounded_onto_it():
    study = from_counts(26, 66, "tetrad")
    assert "as large as 1.03, and" in answer(study, "similar:1.02").headline
    size = answer(study, "similar:1.03").headline.partition(", and")[0].split()[-1]
    assert float(size) != 1.03 and float(size) == pytest.approx(1.03, abs=0.005)


def test_the_product_and_the_control_can_be_named():
    study = from_counts(30, 60, "triangle", product="Less salt", control="Current")
    assert answer(study).headline == "Less salt differs from Current."
    assert report.parts.one_line(study) == "Less salt against Current · 60 assessors"
    with pytest.raises(sk.DataError, match="both called"):
        from_counts(30, 60, "triangle", product="Oat", control="Oat")


def test_many_results_are_summed_up_with_the_largest_difference_still_possible():
    study = sk.simulate.discrimination(60, list("ABCDEFG"), dprime=[3, *[0] * 6])
    said, largest = answer(study), verdicts(study)["upper"][1:].max()
    assert said.headline == "Product A differs from the control."
    assert said.details[-1].endswith(f"may still be as large as d′ = {largest:.2f}.")
    assert (
        answer(study, "similar:0.5").headline == "Similarity was not demonstrated for any product."
    )


def test_what_was_not_compared_never_reads_as_no_difference():
    frame = sk.simulate.discrimination(
        30, ["Oat", "Soy"], attributes=["Salt", "Sour"], dprime=0
    ).to_frame()
    frame.loc[frame["product"] == "Soy", "Sour"] = np.nan
    said = answer(sk.read(frame, kind="triangle"))
    assert said.headline.startswith("Some comparisons could not be made")
    assert "Soy on Sour: There are no answers for this attribute." in said.caveats
