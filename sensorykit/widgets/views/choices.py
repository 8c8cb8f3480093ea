"""The views of studies in which assessors choose or rank."""

from dataclasses import replace

import pandas as pd

from ... import discrimination, paired, plots
from ...errors import DataError
from ...paired.display import TITLES
from ...plots.style import RED
from ...report import (
    answer_of,
    paired as paired_report,
    ranking as ranking_report,
)
from ...report.discrimination.page_one import finding as discrimination_finding
from ...report.paired.sentences import on_attribute
from ...report.ranking.results import results_of
from .base import Parts, Selection, Table, View, Views


class PairedViews(Views):
    """Paired comparisons against a control. Here the methods are the models."""

    @property
    def methods(self) -> dict[str, str]:
        return {model: title[0].upper() + title[1:] for model, title in TITLES.items()}

    @property
    def views(self) -> dict[str, View]:
        return {"Products": self.products, "Assessors": self.dprimes}

    def verdict(self, chosen: Selection) -> Parts:
        yield on_attribute(paired.verdicts(self.study, alpha=self.alpha), chosen.attribute)
        fit = self._fit(chosen)
        use = "For comparison only" if chosen.method else "Model"
        yield f"{use}: {TITLES[fit.model]}."
        yield from (note for note in fit.notes if note not in fit.assessor_notes)

    def one_assessor(self, chosen: Selection) -> Parts:
        if (fit := self._fit(chosen)).model != "glm":
            yield Table("", fit.assessors.loc[[chosen.assessor]])

    def products(self, chosen: Selection) -> Parts:
        model = chosen.method or "auto"
        yield plots.dprime_intervals(self.study, chosen.attribute, alpha=self.alpha, model=model)

    def dprimes(self, chosen: Selection) -> Parts:
        if (fit := self._fit(chosen)).model == "glm":
            raise DataError("This model has no assessor effects to draw.")
        ax = plots.assessor_dprimes(self.study, chosen.attribute, model=chosen.method or "auto")
        if chosen.assessor:
            dprimes = fit.assessors["dprime"].sort_values(ascending=False, kind="stable")
            row = dprimes.index.get_loc(chosen.assessor)
            ax.plot(dprimes[chosen.assessor], row, "D", color=RED, zorder=4)
        yield ax

    def overview(self) -> Parts:
        self._require_room()
        yield plots.dprime_map(self.study, alpha=self.alpha)

    def performance(self) -> Parts:
        yield from paired_report.assessor_notes(self.study)
        fits = {name: paired.fit(self.study, name) for name in self.study.attributes}
        table = pd.DataFrame({name: fit.assessors["dprime"] for name, fit in fits.items()})
        yield Table("Each assessor's d′", table.rename_axis(columns="attribute"))

    def _fit(self, chosen: Selection) -> paired.Fit:
        return paired.fit(self.study, chosen.attribute, model=chosen.method or "auto")


class DiscriminationViews(Views):
    @property
    def views(self) -> dict[str, View]:
        replicated = {"Assessors": self.right_answers} if self.study.depth.any() else {}
        return {"Products": self.products, **replicated}

    def verdict(self, chosen: Selection) -> Parts:
        """An action standard goes first: a difference that is not significant does not meet it."""
        name, wishes = chosen.attribute, self.settings.wishes
        verdicts = discrimination.verdicts(self.study, alpha=self.alpha)
        if name in wishes:
            settings = replace(self.settings, wishes={name: wishes[name]})
            yield answer_of(self.study, settings).headline
        else:
            yield discrimination_finding(self.study, verdicts.loc[[name]])
        columns = ["correct", "trials", "dprime", "lower", "upper", "p_value", "verdict", "note"]
        yield Table("", verdicts.loc[name][columns])

    def one_assessor(self, chosen: Selection) -> Parts:
        yield Table("", self._by_assessor().loc[[(chosen.attribute, chosen.assessor)]])

    def products(self, chosen: Selection) -> Parts:
        name, wanted = chosen.attribute, self.settings.wishes
        yield plots.difference_intervals(self.study, name, wanted=wanted, alpha=self.alpha)

    def right_answers(self, chosen: Selection) -> Parts:
        yield plots.right_answers(self.study, chosen.attribute)

    def overview(self) -> Parts:
        columns = ["correct", "trials", "dprime", "pd", "p_value", "verdict", "note"]
        yield Table("", discrimination.verdicts(self.study, alpha=self.alpha)[columns])

    def performance(self) -> Parts:
        yield Table("", self._by_assessor())

    def _by_assessor(self) -> pd.DataFrame:
        return discrimination.assessors(self.study, alpha=self.alpha)


class RankingViews(Views):
    """Rankings, and paired comparisons of all products."""

    @property
    def views(self) -> dict[str, View]:
        return {"Products": self.products, "Pairs": self.pairs}

    @property
    def assessors(self) -> tuple[str, ...]:
        return ()

    def verdict(self, chosen: Selection) -> Parts:
        yield ranking_report.finding(self.study, self.settings, chosen.attribute)

    def products(self, chosen: Selection) -> Parts:
        if len(self.study.products) == 2:
            yield plots.head_to_head(self.study, chosen.attribute)
        else:
            scale = results_of(self.study, self.settings).scale
            yield plots.ranking_scale(self.study, chosen.attribute, alpha=self.alpha, scale=scale)

    def pairs(self, chosen: Selection) -> Parts:
        wins = results_of(self.study, self.settings).wins
        yield Table("Who beat whom", wins.loc[chosen.attribute])

    def overview(self) -> Parts:
        yield Table("", results_of(self.study, self.settings).verdicts)
