from dataclasses import replace

import pandas as pd
import pytest

import sensorykit as sk
from sensorykit.report.wishes import candidates
from sensorykit.study.wishes import Wish, parsed


@pytest.mark.parametrize("given", ["similar:30%", "similar: pd=0.3", ("similar", "pd 0,3")])
def test_a_margin_in_pd_is_read_and_written_back(given):
    wish = Wish.parse(given, "Sweet")
    assert wish == Wish("similar", 0.3, in_pd=True) == Wish.parse(wish.setting, "Sweet")
    with pytest.raises(sk.DataError, match="for CATA terms and discrimination tests"):
        parsed(sk.simulate.paired(attributes=["Sweet"]), {"Sweet": given})


def test_a_margin_is_missed_only_where_the_verdict_agrees():
    verdicts = ["stronger", "no clear difference", "stronger", "stronger"]
    outcomes = Wish("similar", 0.5).outcomes(verdicts, [0.6, 0.6, 0.1, 0.1], [1, 1, 0.4, 0.6])
    assert outcomes.tolist() == ["missed", "undecided", "met", "undecided"]


def test_the_best_candidate_comes_with_its_open_wishes_and_known_differences():
    columns = {"Silky: more": ["met", "missed"], "Odour: a: similar (±0.5)": ["undecided", "met"]}
    verdicts = pd.Series({("Odour: a", "D"): "stronger", ("Silky", "D"): "stronger"})
    assert candidates(pd.DataFrame(columns, index=["D", "E"]), verdicts) == (
        "D is the best candidate,",
        "meeting 1 of the 2 wishes. Still open: Odour: a similar (±0.5). "
        "Already shown: D is stronger on Odour: a.",
    )


def test_a_margin_in_percent_needs_its_sign():
    scores = sk.simulate.profile(attributes=["Soft"])
    ticks = replace(scores, kind="cata", values=1.0 * (scores.values > 5))
    assert parsed(ticks, {"Soft": "similar:10%"}) == parsed(ticks, {"Soft": "similar:0.1"})
    for study in (ticks, sk.simulate.discrimination(attributes=["Soft"])):
        with pytest.raises(sk.DataError, match="write 'similar:10%'"):
            parsed(study, {"Soft": "similar:10"})
