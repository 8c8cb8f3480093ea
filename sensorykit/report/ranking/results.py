"""The results that a report's sentences and figures share."""

from dataclasses import dataclass

import pandas as pd

from ... import ranking
from ...ranking.results import most_first
from ...ranking.studies import Comparative
from ...study import once
from ..settings import Settings


@dataclass(frozen=True)
class Results:
    """The tables of `sk.ranking` under a report's settings."""

    study: Comparative
    alpha: float
    verdicts: pd.DataFrame
    scale: pd.DataFrame
    pairwise: pd.DataFrame
    wins: pd.DataFrame

    def order(self, attribute: str) -> pd.DataFrame:
        """An attribute's rows of `scale`, from the most to the least."""
        return most_first(self.study, self.scale, attribute)

    def differs(self, attribute: str) -> bool:
        """Whether the products differ, after adjustment for the number of attributes."""
        return bool(self.verdicts.loc[attribute, "p_adjusted"] <= self.alpha)

    def rivals(self, attribute: str, product: str) -> list[str]:
        """The products, in order, that do not differ significantly from this one."""
        table = self.pairwise.loc[attribute]
        alike = {
            label for pair in table.index[~table["differ"]] if product in pair for label in pair
        }
        return [label for label in self.order(attribute).index if label in alike - {product}]

    @property
    def by_interest(self) -> list[str]:
        """Attributes that have a scale: preference first, and then the most significant."""
        table = self.verdicts.sort_values(["p_value", "statistic"], ascending=[True, False])
        names = [name for name in table.index if len(self.order(name))]
        return sorted(names, key=self.study.is_preference, reverse=True)

    @property
    def main(self) -> str | None:
        """The attribute that the answer is about: the only one, or preference."""
        if len(self.study.attributes) == 1:
            return self.study.attributes[0]
        return next(filter(self.study.is_preference, self.study.attributes), None)


def results_of(study: Comparative, settings: Settings) -> Results:
    return _results(study, settings.alpha, settings.permutations, settings.seed)


@once
def _results(study: Comparative, alpha: float, n_resamples: int, seed: int) -> Results:
    verdicts, scale, pairwise = (
        analysis(study, alpha=alpha, n_resamples=n_resamples, rng=seed)
        for analysis in (ranking.verdicts, ranking.scale, ranking.pairwise)
    )
    return Results(study, alpha, verdicts, scale, pairwise, ranking.wins(study))
