"""How each assessor performs, and which of their weaknesses are more than chance."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr

from ..multiplicity import holm
from ..study import Array, Profile
from .cells import TINY, Attribute, divide, f_ratio
from .permutation import PermutationTest
from .products import verdicts
from .scaling import Scaling
from .tables import per_attribute

MUCH = 1.5  # a slope is worth a flag from this factor above or below the usual one
MEASURES = ("discrimination", "scaling", "disagreement", "repeatability")
FLAGS = {
    "reversed": "ranks the products the other way round",
    "disagrees": "finds other differences than the panel does",
    "noisy": "repeats their own scores poorly",
    "flat": "gave every product the same score",
    "narrow": "finds much smaller differences than the panel",
    "wide": "finds much larger differences than the panel",
}


def performance(study: Profile) -> pd.DataFrame:
    """Each assessor's performance on each attribute, from the mixed assessor model.

    Returns
    -------
    Index (attribute, assessor), with these columns. The first four each have an unadjusted
    p-value, `p_discrimination` and so on; `feedback` allows for the number of tests.

    discrimination
        Their own one-way product F.
    scaling
        Their slope on the panel's product effects, tested against 1.
    disagreement
        The mean square that the slope leaves, tested against their own error.
    repeatability
        Their error SD, tested for being larger than the other assessors'.
    level, correlation
        Their mean minus the panel's, and the correlation of their profile with the panel's.
    note
        The reason for a missing result.
    """

    def block(_: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        own = _Assessors(data)
        columns = {name: data.per_assessor(values) for name, values in own.measures().items()}
        notes = np.full(len(study.assessors), "Did not score this attribute.", dtype=object)
        notes[data.assessors] = own.notes()
        return {**columns, "note": notes}

    columns = [name for measure in MEASURES for name in (measure, f"p_{measure}")]
    rows = pd.Index(study.assessors, name="assessor")
    return per_attribute(study, rows, [*columns, "level", "correlation"], block)


def feedback(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """The weaknesses worth a word with an assessor.

    Holm's adjustment runs over every test of the study, so a sound panel gets any flag at all
    with a chance of at most alpha. Agreement and use of the scale are judged only on attributes
    that separate the products. "flat" is a plain fact about such an attribute, with no test.

    Returns
    -------
    Index (attribute, assessor), with a true or false column for each of `FLAGS`.
    """
    separates = verdicts(study, alpha=alpha, test=test)["significant"]

    def block(name: str, data: Attribute) -> dict[str, Any]:
        if data.obstacle:
            return {}
        own = _Assessors(data)
        found = own.evidence() if separates[name] else {"noisy": own.p_noisy()}
        return {flag: data.per_assessor(p) for flag, p in found.items()}

    rows = pd.Index(study.assessors, name="assessor")
    p = per_attribute(study, rows, list(FLAGS), block).drop(columns="note")
    tested = p.columns.drop("flat")
    p[tested] = holm(p[tested])
    return p <= alpha


def assessor_summary(
    study: Profile, *, alpha: float = 0.05, test: PermutationTest | None = None
) -> pd.DataFrame:
    """Each assessor over all attributes. It describes, and tests nothing.

    Returns
    -------
    Index assessor. Over the attributes that separate the products: `discriminates`, on how many
    their own F has p ≤ alpha, and their median `correlation` and `scaling`. Over all attributes:
    their median `repeatability` SD and mean `level`.
    """
    table = performance(study)
    separates = verdicts(study, alpha=alpha, test=test)["significant"]
    judged = separates[table.index.get_level_values("attribute")].to_numpy()
    table.loc[~judged, ["p_discrimination", "correlation", "scaling"]] = np.nan
    p = table["p_discrimination"]
    table["discriminates"] = (p <= alpha).astype("Int64").where(p.notna())
    own = table.groupby(level="assessor", sort=False)
    medians = own[["correlation", "scaling", "repeatability"]].median()
    return pd.concat([own["discriminates"].sum(min_count=1), medians, own["level"].mean()], axis=1)


class _Assessors:
    """The sums of squares of one attribute's assessors, in units of single scores."""

    def __init__(self, data: Attribute) -> None:
        self.data, design, cells = data, data.design, data.cells
        scaling = Scaling(cells)
        self.spread = design.spread(cells.effects)[0]
        self.slope = np.where(self.spread > TINY, scaling.slopes[0], np.nan)
        self.between = cells.between[0] * design.own_replicates
        self.scaling = scaling.ss[0] * design.own_replicates
        explained = np.nan_to_num(self.slope) ** 2 * self.spread * design.own_replicates
        self.disagreement = np.maximum(self.between - explained, 0)
        self.error = cells.within[0]
        self.df_products, self.df_disagreement = design.n_cells - 1, design.n_cells - 2
        self.df_error = design.n_scores - design.n_cells
        self.constant = (cells.total[0] == 0) & (design.n_cells > 1)

    def measures(self) -> dict[str, Array]:
        data, error = self.data, (self.error, self.df_error)
        disagreement = self.disagreement, self.df_disagreement
        with np.errstate(divide="ignore", invalid="ignore"):
            cosine = self.slope * np.sqrt(self.spread / data.cells.between[0])
        return {
            "discrimination": f_ratio(self.between, self.df_products, *error),
            "p_discrimination": _p(self.between, self.df_products, *error),
            "scaling": self.slope,
            "p_scaling": self._p_scaling(),
            "disagreement": divide(*disagreement, np.nan) * data.unit**2,
            "p_disagreement": _p(*disagreement, *error),
            "repeatability": np.sqrt(divide(*error, np.nan)) * data.unit,
            "p_repeatability": _p_against_others(*error),
            "level": data.levels - data.levels.mean(),
            "correlation": np.clip(cosine, -1, 1),
        }

    def notes(self) -> Array:
        reasons = {
            "Gave one score throughout.": self.constant,
            "Scored too few products to tell scaling from disagreement.": self.df_disagreement < 1,
            "Without replicates there is no error to test against.": self.df_error < 1,
        }
        return np.select(list(reasons.values()), list(reasons), "")

    def evidence(self) -> dict[str, Array]:
        """A p-value for each flag; NaN where it cannot be judged."""
        # Pooled with the panel's, so that one lucky small residual cannot make a slope certain.
        df = np.where(self.constant, 0, np.maximum(self.df_disagreement, 0))
        typical = divide(self.disagreement.sum(), df.sum(), np.nan)
        noise = np.maximum(divide(self.disagreement, df, np.nan), np.maximum(typical, TINY))
        design = self.data.design
        information = np.maximum(self.spread, TINY) * design.own_replicates
        se = np.sqrt(noise / information)
        # Slopes average 1, so one reversed assessor raises all the others: go by the median. An
        # assessor is part of the panel, so unusual noise of their own raises their slope too.
        usual = np.median(np.nan_to_num(self.slope[~self.constant], nan=1))
        expected = usual + self.df_products * (noise - typical) / (design.n_assessors * information)
        below = stdtr(np.minimum(2 * df, df.sum()), (self.slope - expected) / se)
        backwards = self.slope < -2 * se
        # Every panel disagrees a little. A flag needs more than their own noise and the others'.
        beyond_noise = np.nan_to_num(_p(self.disagreement, df, self.error, self.df_error))
        beyond_others = _p_against_others(self.disagreement, df)
        return {
            "reversed": np.where(backwards, below, np.nan),
            "disagrees": np.max([beyond_noise, beyond_others, self._p_misses()], axis=0),
            "noisy": self.p_noisy(),
            "flat": np.where(self.constant, 0, np.nan),
            "narrow": np.where(backwards, np.nan, np.maximum(below, self.slope > usual / MUCH)),
            "wide": np.maximum(1 - below, self.slope < usual * MUCH),
        }

    def p_noisy(self) -> Array:
        """The F test alone mistakes a few odd scores for noise, so Levene's must agree."""
        scores, counts = self.data.standard, self.data.design.counts
        means = np.nansum(scores, axis=2) / np.maximum(counts, 1)
        squares = np.nansum((scores - means[..., None]) ** 2, axis=2)
        sds = np.sqrt(divide(squares, counts - 1.0, np.nan))
        df = np.where(self.constant, 0, self.df_error)
        return np.maximum(_p_against_others(self.error, df), _p_larger(sds, ~self.constant))

    def _p_misses(self) -> Array:
        """Levene's test of the misses about each assessor's own line."""
        cells, design = self.data.cells, self.data.design
        lines = design.centre(np.outer(np.nan_to_num(self.slope), cells.effects[0]))
        misses = np.where(design.counts > 0, np.abs(cells.centred[0] - lines), np.nan)
        return _p_larger(misses, ~self.constant)

    def _p_scaling(self) -> Array:
        p = _p(self.scaling, np.ones(1), self.disagreement, self.df_disagreement)
        return np.where(self.constant | np.isnan(self.slope), np.nan, p)


def _p(ss: Array, df: Array, ss_against: Array, df_against: Array) -> Array:
    return np.asarray(fdtrc(df, df_against, f_ratio(ss, df, ss_against, df_against)))


def _p_against_others(ss: Array, df: Array) -> Array:
    df = np.maximum(df, 0)
    return _p(ss, df, ss.sum() - ss, df.sum() - df)


def _p_larger(sizes: Array, judged: Array) -> Array:
    """One-sided t tests of each assessor's row of I × J sizes against the other rows."""
    sizes = np.where(judged[:, None], sizes, np.nan)
    n, total = np.isfinite(sizes).sum(axis=1), np.nansum(sizes, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        own, others = total / n, (total.sum() - total) / (n.sum() - n)
        residual = np.nansum(sizes**2) - own * total - others * (total.sum() - total)
        variance = np.maximum(residual, TINY) / (n.sum() - 2) * (1 / n + 1 / (n.sum() - n))
        return np.asarray(stdtr(n.sum() - 2, (others - own) / np.sqrt(variance)))
