"""The paired report says what the data show, and keeps assessors out of a client's part."""

import numpy as np
import pytest

import sensorykit as sk
from sensorykit import report
from sensorykit.report.paired import page_one, sentences


@pytest.fixture(scope="module")
def creams():
    return sk.datasets.skin_cream()


def answer(study, **wishes):
    return report.paired.answer(study, report.Settings(wishes=wishes))


def test_with_one_attribute_the_headline_gives_each_direction():
    study = sk.simulate.paired(40, list("ABC"), 4, attributes=["Silky"], dprime=[2.5, 0, -1.5])
    said, chosen = answer(study), np.mean(study.scores("Silky")[:, 0])
    assert said.headline == "Product A is stronger than the control on Silky. Product C is weaker."
    assert f"Product A was chosen in {chosen:.0%} of its comparisons" in said.details[0]
    assert answer(study, Silky="more").headline == "Only A is shown to meet the action standard."
    liked = answer(study.renamed(attributes={"Silky": "Liking"})).headline
    assert liked == "Product A is preferred to the control. The control is preferred to C."


def test_the_best_candidate_comes_with_its_known_differences(creams):
    wishes = {"Sticky 0 min": "less", "Silky 0 min": "more", "Absorption": "similar:0.5"}
    said = answer(creams, **wishes)
    assert said.details[0] == "The best candidate is D, which meets 2 of the 3 standards."
    assert "stronger than the control on Silky 0 min, Silky 5 min and Absorption" in said.details[1]


def test_a_chance_finding_among_many_attributes_is_not_the_headline():
    said = answer(sk.simulate.paired(60, 1, 1, attributes=60))
    assert said.headline.startswith("No difference from the control is significant after")


def test_a_product_with_one_weak_finding_in_eight_attributes_is_not_confirmed(creams):
    verdicts = sk.paired.verdicts(creams)
    for p, is_confirmed in ((0.007, False), (0.006, True)):  # 0.05 / 8 lies between
        verdicts.loc[(slice(None), "F"), "p_value"] = [p, *[0.5] * 7]
        assert ("F" in report.paired.confirmed_products(verdicts, 0.05)) == is_confirmed


def test_what_was_not_compared_never_reads_as_no_difference(capsys):
    frame = sk.simulate.paired(10, ["Oat", "Soy"], attributes=["Salt", "Sour", "Fat"]).to_frame()
    frame.loc[frame["product"] == "Soy", "Sour"] = np.nan
    study = sk.read(frame.assign(Fat=0.5), kind="paired")
    verdicts = sk.paired.verdicts(study)
    assert page_one.finding(verdicts, 0.05).startswith("Some comparisons could not be made")
    assert "that could be compared" in sentences.on_attribute(verdicts, "Sour")
    assert sentences.on_attribute(verdicts, "Fat") == "No comparison could be made on Fat."
    assert sentences.on_product(verdicts, "Soy").startswith("Where it could be compared")
    assert "on Sour and Fat. They are no evidence of similarity." in str(answer(study))
    report.paired.show_dprimes(verdicts, report.Settings())
    assert capsys.readouterr().out.count("Not compared") == 3


def test_the_proportion_of_ties_is_given(capsys):
    frame = sk.simulate.paired(10, 1, 2, attributes=["y"]).to_frame()
    study = sk.read(frame.assign(y=np.tile([1, 1, 0.5, 0, 1], 4)), kind="paired")
    assert "“no difference” in 20% of the comparisons" in str(answer(study))
    report.paired.show_choices(study)
    assert capsys.readouterr().out.split()[-3:] == ["60.0", "20.0", "20.0"]


def test_notes_on_assessors_are_kept_apart(creams):
    study = creams.select("Silky 0 min")
    assert "9 and 23" in str(report.paired.assessor_notes(study))
    assert "23" not in (notes := str(report.paired.model_notes(study))) and "H was never" in notes


@pytest.mark.parametrize(
    ("attributes", "key"),
    [
        (["Silky"], "▲ Stronger · ▼ Weaker"),
        (["Liking"], "▲ Preferred · ▼ Less liked"),
        (["Liking", "Silky"], "▲ Stronger / Preferred · ▼ Weaker / Less liked"),
    ],
)
def test_the_marks_are_explained_in_words_that_suit_the_attributes(attributes, key, monkeypatch):
    shown = {}
    monkeypatch.setattr(sk.show, "table", lambda *_, **options: shown.update(options))
    study = sk.simulate.paired(10, 2, attributes=attributes)
    report.paired.show_dprimes(sk.paired.verdicts(study), report.Settings())
    assert f"{key}." in shown["note"]
    assert sk.plots.dprime_map(study).get_xlabel().endswith(key)


def test_every_product_that_fails_no_standard_is_said_to_be_still_in_question():
    dprime = {"Silky": [3, 0, -3], "Thick": [0, 0, 0]}
    study = sk.simulate.paired(20, list("ABC"), attributes=list(dprime), dprime=dprime)
    assert "A and B are not ruled out." in str(answer(study, Silky="more", Thick="more"))
