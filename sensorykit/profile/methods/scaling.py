"""The mixed assessor model, (4) in Großmann et al.: the interaction as scaling + disagreement."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtri

from ...common.arrays import Array, Codes
from ..cells import TINY, Cells, f_ratio

ALPHA_SCALING = 0.2


@dataclass(frozen=True)
class Split:
    """B splits of the interaction's sum of squares and degrees of freedom."""

    ss_scaling: Array
    df_scaling: Codes
    ss_disagreement: Array
    df_disagreement: Codes


class Scaling:
    """Each assessor's regression on the panel's product effects x.

    Attributes
    ----------
    slopes, ss
        B × I: b = c·x / x·x, and the scaling sum of squares (b − 1)² x·x. Both are worked out
        in place, since this runs for every assessor in every permutation.
    """

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        spread = cells.design.spread(cells.effects)
        self.slopes = np.einsum("bij,bj->bi", cells.centred, cells.effects)
        self.slopes /= np.maximum(spread, TINY)
        if (spread <= TINY).any():  # no product effects, so nothing to scale
            np.copyto(self.slopes, 1, where=spread <= TINY)
        self.ss = self.slopes - 1
        self.ss *= self.ss
        self.ss *= spread

    def split(self, *, adjusted: bool) -> Split:
        """With `adjusted`, an assessor who ranks the products backwards counts as disagreeing."""
        counted = np.broadcast_to(self.cells.design.n_cells > 1, self.slopes.shape)
        if adjusted:
            counted = counted & (self.slopes > -1e-9)
        df = counted.sum(axis=1, dtype=np.int32) - 1
        return self._leaving(np.einsum("bi,bi->b", self.ss, counted), df)

    def if_significant(self, split: Split, alpha: float = ALPHA_SCALING) -> Split:
        """The conditional model: `split` where its scaling test has p ≤ alpha, else no split."""
        design = self.cells.design
        df, places = np.unique(split.df_scaling, return_inverse=True)
        # With two products a slope fits any assessor exactly, and there is nothing to test.
        testable = (df > 0) & (df < design.df_interaction) & (design.n_products > 2)
        critical = np.where(testable, fdtri(df, design.df_interaction - df, 1 - alpha), np.nan)
        f = f_ratio(
            split.ss_scaling, split.df_scaling, split.ss_disagreement, split.df_disagreement
        )
        significant = f >= critical[places]
        return self._leaving(split.ss_scaling * significant, split.df_scaling * significant)

    def _leaving(self, ss: Array, df: Codes) -> Split:
        rest = np.maximum(self.cells.ss_interaction - ss, 0)
        return Split(ss, df, rest, self.cells.design.df_interaction - df)
