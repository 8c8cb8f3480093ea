"""Page one of a difference test. The figures are sensR's."""

import pytest

import sensorykit as sk
from sensorykit.discrimination import from_counts, verdicts
from sensorykit.report import discrimination as report


@pytest.mark.parametrize(
    ("counts", "wish", "phrases"),
    [
        (
            (30, 60, "triangle"),
            None,
            ["The product differs", "d′ = 1.47 (95% interval 0.62 to 2.14)"],
        ),
        ((14, 49, "triangle"), None, ["No difference", "as large as d′ = 1.09", "needs a margin"]),
        (
            (14, 49, "triangle"),
            "similar:1",
            ["The wish is met.", "within 1 d′", "as large as d′ = 0.95", "only the totals"],
        ),
        ((30, 60, "tetrad"), "similar:30%", ["The wish is undecided.", "at most 30% of assessors"]),
        ((14, 49, "2-afc"), "similar:1", ["No conclusion yet", "At face value", "the stronger."]),
        (([12], 12, "duo-trio"), None, ["no upper limit", "that person alone", "1.93 to ∞"]),
    ],
)
def test_each_kind_of_result_in_words(counts, wish, phrases):
    page = str(report.summary(from_counts(*counts), wish and {"Difference": wish}))
    assert [phrase for phrase in phrases if phrase.lower() not in page.lower()] == []


def test_many_results_are_summed_up_with_the_largest_difference_still_possible():
    study = sk.simulate.discrimination(60, list("ABCDEFG"), dprime=[3, *[0] * 6])
    page, largest = str(report.summary(study)), verdicts(study)["upper"][1:].max()
    assert "A differs from the control." in page
    assert f"B, C, D, E, F and G. It could still be as large as d′ = {largest:.2f}" in page


def test_a_test_too_small_for_any_verdict_is_told_so():
    study = from_counts(4, 4, "duo-trio")  # all right has p = 1/16
    assert "could not have shown" in report.sensitivity(study, verdicts(study), 0.05)
