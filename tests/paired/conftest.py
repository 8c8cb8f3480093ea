import pandas as pd
import pytest

import sensorykit as sk


@pytest.fixture(scope="session")
def skin_cream():
    return sk.datasets.skin_cream()


@pytest.fixture(scope="session")
def from_counts():
    """A study of one attribute, "y", from assessors × products tables of choices and trials."""

    def build(chosen, trials):
        chosen = pd.DataFrame(chosen)
        trials = (0 * chosen + trials).to_numpy()
        rows = [
            (str(i + 1), chr(65 + j), str(k + 1), k < chosen.iat[i, j])
            for i in range(len(chosen))
            for j in range(chosen.shape[1])
            for k in range(trials[i, j])
        ]
        frame = pd.DataFrame(rows, columns=["assessor", "product", "replicate", "y"])
        return sk.Paired.from_rows(frame, frame[["y"]].to_numpy(dtype=float), ["y"])

    return build
