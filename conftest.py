"""What the tests and the examples in the docstrings share."""

import gc
import os
from pathlib import Path

# The test processes already fill the cores. This must be set before NumPy loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# Some fifty kernels start, and each would compile the same modules again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import matplotlib
import pandas as pd
import pytest
from hypothesis import settings

# With every library loaded, the default threshold spends much of the run on collecting.
gc.set_threshold(50_000)
matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[1] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real panel files and reference results that lies beside the checkout."""
    if not (SHARED / "data" / "public").is_dir():
        if os.environ.get("CI") == "true":
            pytest.fail("../shared/data/public is missing")
        pytest.skip("needs the real panel files in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def public(shared):
    return shared / "data" / "public"


@pytest.fixture(scope="session")
def reference(shared):
    """Load a table of right answers by name, with its labels as text."""
    labels = dict.fromkeys(["assessor", "product"], str)
    return lambda name: pd.read_csv(shared / "reference" / f"{name}.csv", dtype=labels)


@pytest.fixture(autouse=True, scope="session")
def lab_key(tmp_path_factory):
    """Assessors' codes come from a fixed key, and the user's own settings are left alone."""
    folder = tmp_path_factory.mktemp("settings")
    (folder / "code_key").write_text("a key for the tests", encoding="ascii")
    os.environ["SENSORYKIT_SETTINGS"] = str(folder)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
