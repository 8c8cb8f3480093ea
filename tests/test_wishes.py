import pytest

import sensorykit as sk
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


def test_a_margin_in_percent_needs_its_sign():
    frame = sk.simulate.profile(attributes=["Soft"]).to_frame()
    cata = sk.read(frame.assign(Soft=1 * (frame["Soft"] > 5)), kind="cata")
    assert parsed(cata, {"Soft": "similar:10%"}) == parsed(cata, {"Soft": "similar:0.1"})
    for study in (cata, sk.simulate.discrimination(attributes=["Soft"])):
        with pytest.raises(sk.DataError, match="write 'similar:10%'"):
            parsed(study, {"Soft": "similar:10"})
