import matplotlib.pyplot as plt
import numpy as np
import pytest

from sensorykit.legibility import as_legible_svg


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("layout", [None, "constrained"])
def test_a_wide_figure_is_laid_out_again_and_then_left_as_it_was(make, layout):
    figure, row = plt.subplots(1, 3, figsize=(18, 5), layout=layout)
    for ax in row:
        ax.set(xlabel="Saltiness", ylabel="Liking")
    engine, left = figure.get_layout_engine(), figure.subplotpars.left
    pdf = make.pdf(make.output({"image/svg+xml": as_legible_svg(figure)}))
    assert "Saltiness" in pdf.text and min(run["size"] for run in pdf.runs) >= 7
    assert list(figure.get_size_inches()) == [18, 5]
    assert figure.get_layout_engine() is engine and figure.subplotpars.left == left


def test_labels_are_never_run_together_to_make_them_larger(make):
    figure, ax = plt.subplots(figsize=(20, 3))
    ax.set_xticks(np.arange(14), [f"Attribute {n}" for n in range(14)])
    with pytest.warns(UserWarning, match="printed at 4 pt"):
        make.pdf(make.output({"image/svg+xml": as_legible_svg(figure)}))
