import numpy as np
import pandas as pd
import pytest

import sensorykit as sk


@pytest.fixture(scope="session")
def skin_cream():
    return sk.datasets.skin_cream()


@pytest.fixture(scope="session")
def from_counts():
    """A study of one attribute, "y", from assessors × products of choices, trials and ties."""

    def build(chosen, trials, ties=0):
        chosen = pd.DataFrame(chosen)
        trials, ties = ((0 * chosen + np.array(table)).to_numpy() for table in (trials, ties))
        rows = [
            (
                str(i + 1),
                chr(65 + j),
                str(k + 1),
                (k < chosen.iat[i, j]) + 0.5 * (k >= trials[i, j] - ties[i, j]),
            )
            for i in range(len(chosen))
            for j in range(chosen.shape[1])
            for k in range(trials[i, j])
        ]
        frame = pd.DataFrame(rows, columns=["assessor", "product", "replicate", "y"])
        return sk.Paired.from_rows(frame, frame[["y"]].to_numpy(dtype=float), ["y"])

    return build
