import io
import re

import matplotlib.pyplot as plt
import pytest
from PIL import Image

from sensorykit import render, show


def test_figures_are_named_by_number_and_caption_and_rastered_at_200_dpi(make):
    ax = plt.figure(figsize=(4, 2)).add_subplot(facecolor="red")
    (make.folder / "booth.png").write_bytes(make.image())
    files = render.figures(
        make.notebook(
            make.output({"image/png": make.encoded()}),
            make.output({"image/png": make.encoded()}, tags=["remove-output"]),
            '![](booth.png "Booth")',
            make.shown(show.figure, ax, "../Map: <b>A&B</b>. More words."),
        ),
        folder=make.folder,
    )
    stem = "figure-02-map-b-a-b-b"
    assert list(files) == ["picture-01.png", "figure-01-booth.png", f"{stem}.svg", f"{stem}.png"]
    points = float(re.search(rb'width="([\d.]+)pt"', files[f"{stem}.svg"])[1])
    image = Image.open(io.BytesIO(files[f"{stem}.png"])).convert("RGB")
    assert image.width == pytest.approx(points / 72 * 200, abs=1)
    assert image.getpixel((image.width // 2, image.height // 2)) == (255, 0, 0)
