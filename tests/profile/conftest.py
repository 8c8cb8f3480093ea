from pathlib import Path

import pandas as pd
import pytest

import sensorykit as sk
from sensorykit.study import FACTOR


@pytest.fixture(scope="session")
def expected():
    """A table that expected/make.R made for the shipped study."""
    return lambda name: pd.read_csv(Path(__file__).with_name("expected") / f"{name}.csv")


@pytest.fixture(scope="session")
def simulated():
    return sk.datasets.simulated_cheese()


@pytest.fixture(scope="session")
def gappy(simulated):
    """The shipped study with the gaps that expected/make.R gives it."""
    frame = simulated.to_frame()
    cell = frame["assessor"].astype(int) + 2 * (frame["product"].map(ord) - 64)
    return sk.read(frame[((frame.index + 1) % 5 != 0) & (cell % 9 != 0)])


@pytest.fixture(scope="session")
def cheese(public):
    return sk.read(public / "cheese.csv")


@pytest.fixture(scope="session")
def real(public):
    """Read a real panel's file by name."""
    options = {"TVbo.txt": {"product": ["TVset", "Picture"]}}
    return lambda name: sk.read(public / name, **options.get(name, {}))


@pytest.fixture(scope="session")
def from_cube():
    """A study of one attribute, y, from assessors × products × replicates."""

    def study(cube):
        index = pd.MultiIndex.from_product(
            [range(1, n + 1) for n in cube.shape], names=["assessor", "product", "replicate"]
        )
        return sk.read(pd.DataFrame({"y": cube.ravel()}, index).reset_index(), kind="profile")

    return study


@pytest.fixture(scope="session")
def from_rows():
    """A study from a table of keys and then scores, with any columns that the products cross."""

    def study(rows, factors=(), **options):
        if factors:
            rows = rows.assign(product=rows[list(factors)].astype(str).agg(" ".join, axis=1))
        return sk.read(rows.rename(columns={name: FACTOR + name for name in factors}), **options)

    return study
