"""From a file or a DataFrame to a study."""

from pathlib import Path

import pandas as pd

from ..study import KEYS, Paired, Profile


def read(source: str | Path | pd.DataFrame) -> Profile | Paired:
    """Read a table whose first three columns are the assessor, product and replicate."""
    frame = source if isinstance(source, pd.DataFrame) else pd.read_csv(source)
    keys = frame.iloc[:, :3].astype(str).set_axis(list(KEYS), axis=1)
    answers = frame.iloc[:, 3:].astype(float)
    kind = Paired if (answers.isin([0, 1]) | answers.isna()).all(axis=None) else Profile
    return kind.from_rows(keys, answers.to_numpy(), list(answers.columns))
