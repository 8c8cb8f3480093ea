import numpy as np
import pytest

import sensorykit as sk
from sensorykit.report import consumer

SETTINGS = sk.report.Settings()
PRODUCTS = ["Oat", "Rye"]


def test_advice_names_the_direction_and_a_divided_panel():
    offset = {"Salt": [-2, 0], "Sugar": [2, 0]}
    study = sk.simulate.consumer(
        300, PRODUCTS, attributes=list(offset), offset=offset, penalty={"Salt": 2, "Sugar": 2}
    )
    assert consumer.advice(study, SETTINGS, "Oat") == (
        "For Oat, the answers suggest increasing Salt, and reducing Sugar."
    )
    assert "both too little and too much" in consumer.advice(study, SETTINGS, "Rye")
    assert "do not prove" in consumer.answer(study, SETTINGS).caveats[0]


def test_the_bars_are_the_three_proportions():
    study = sk.simulate.consumer(40, PRODUCTS, attributes=["Salt"])
    widths = [bar.get_width() for bar in sk.plots.jar(study, "Salt").patches]
    assert widths == pytest.approx(sk.consumer.jar(study).to_numpy().T.ravel())


def test_the_penalty_plot_has_the_drop_against_the_proportion():
    study = sk.simulate.consumer(60, PRODUCTS, attributes=["Salt"])
    markers = sk.plots.penalties(study, "Rye").collections[:2]
    expected = sk.consumer.penalties(study).loc[("Salt", "Rye"), ["share", "drop"]]
    assert np.vstack([part.get_offsets() for part in markers]).data == pytest.approx(
        expected.values
    )


@pytest.mark.parametrize(
    ("study", "sections"),
    [
        (sk.simulate.consumer(4, PRODUCTS, attributes=1), {"changes", "jar", "penalties"}),
        (sk.simulate.consumer(40, PRODUCTS, liking=None, offset=1), {"changes", "jar"}),
        (sk.simulate.cata(40, PRODUCTS, lift=1, ideal=0.9), {"changes", "lifts", "ideal"}),
        (sk.simulate.cata(10, PRODUCTS, lift=1, citation=0), {"changes", "lifts"}),
    ],
)
def test_every_part_that_applies_can_be_shown(study, sections, capsys):
    assert consumer.sections(study, SETTINGS) == sections
    for name in [*sections, "tables"]:
        getattr(consumer, f"show_{name}")(study, SETTINGS)
    printed = capsys.readouterr().out
    assert ("Mean drop" in printed) == ("penalties" in sections)
    assert ("Lift in liking" in printed) == ("lifts" in sections)
    assert consumer.methods(study, SETTINGS)


def test_the_table_of_changes_spells_out_its_figures(capsys):
    study = sk.simulate.consumer(200, PRODUCTS, attributes=["Salt"], offset=[2, 0], penalty=2)
    salt, liking = (study.scores(name)[:, 0, 0] for name in ("Salt", "Liking"))
    drop = liking[salt == 3].mean() - liking[salt > 3].mean()
    consumer.show_changes(study, SETTINGS)
    cell = f"Salt: {(salt > 3).mean():.0%} say too much; liking {drop:.1f} lower"
    assert cell in capsys.readouterr().out


def test_a_penalty_plot_is_refused_without_just_about_right_answers():
    with pytest.raises(sk.DataError):
        sk.plots.jar_and_penalties(sk.simulate.profile(), "P1")
