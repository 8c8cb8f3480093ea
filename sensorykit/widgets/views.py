"""Which of the report's findings, tables and plots the explorer shows for each kind of study."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import consumer, discrimination, paired, plots, profile
from ..errors import DataError
from ..kinds import kind_named
from ..paired.display import TITLES
from ..plots.style import RED
from ..profile.products.comparisons import VERDICT_METHOD
from ..report import (
    Answer,
    Settings,
    answer_of,
    consumer as consumer_report,
    paired as paired_report,
    ranking as ranking_report,
)
from ..report.discrimination.page_one import finding as discrimination_finding
from ..report.paired.sentences import on_attribute
from ..report.profile import findings, means_caption, occasions, panel, scope
from ..report.ranking.results import results_of
from ..study import Profile, Study, once
from ..words import listing

# The verdict takes the report's permutations. A method shown beside it is redone at each click.
COMPARISON_RESAMPLES = 1999
MOST_MAP_CELLS, MOST_MAP_LABELS = 1000, 60
OF_ASSESSORS = ("Assessors", "Repeatability")  # the views that name assessors
VERDICT = "The report's verdict"


class Selection(NamedTuple):
    """What the controls above a plot are set to. `method` and `assessor` may be empty."""

    attribute: str
    method: str
    assessor: str
    view: str


class Table(NamedTuple):
    caption: str
    frame: pd.DataFrame


# Sentences and tables, and at most one plot. A DataError says why the rest cannot be shown.
Parts = Iterator[str | Table | Axes | Figure]
View = Callable[[Selection], Parts]


@dataclass(frozen=True)
class Views:
    """What every kind of study has. A subclass adds the plots and tables of its statistics."""

    study: Any
    settings: Settings

    @cached_property
    def answer(self) -> Answer:
        return answer_of(self.study, self.settings)

    @property
    def alpha(self) -> float:
        return self.settings.alpha

    @property
    def methods(self) -> dict[str, str]:
        """The title of each method that can be set beside the verdict."""
        return {}

    @property
    def views(self) -> dict[str, View]:
        return {"Products": self.products}

    @property
    def assessors(self) -> tuple[str, ...]:
        """Those who can be picked out."""
        return self.study.assessors

    def one_attribute(self, chosen: Selection) -> Parts:
        yield from self.verdict(chosen)
        if chosen.assessor:
            yield from self.one_assessor(chosen)
        yield from self.views[chosen.view](chosen)

    def all_attributes(self) -> Parts:
        yield from (self.answer.headline, *self.answer.details, *self.answer.caveats)
        yield from self.overview()

    def all_assessors(self) -> Parts:
        yield from self.answer.for_panel
        yield from self.performance()

    def verdict(self, chosen: Selection) -> Parts:
        raise NotImplementedError

    def products(self, chosen: Selection) -> Parts:
        raise NotImplementedError

    def one_assessor(self, chosen: Selection) -> Parts:
        yield from ()

    def overview(self) -> Parts:
        yield from ()

    def performance(self) -> Parts:
        raise DataError("The report of this kind of study evaluates no assessor.")

    def _require_room(self) -> None:
        sizes = len(self.study.products), len(self.study.attributes)
        if sizes[0] * sizes[1] > MOST_MAP_CELLS or max(sizes) > MOST_MAP_LABELS:
            raise DataError("This study is too large for one picture. The report has it in pages.")


class ProfileViews(Views):
    """Descriptive analysis, and consumer tests."""

    @property
    def methods(self) -> dict[str, str]:
        return dict(profile.METHOD_NAMES) if self.study.kind == "profile" else {}

    @property
    def views(self) -> dict[str, View]:
        study, is_scored = self.study, self.study.kind == "profile"
        sections = consumer_report.sections(study, self.settings)
        offered: dict[str, tuple[View, object]] = {
            "Products": (self.products, True),
            "Control": (self.control, study.control),
            "Factors": (self.factors, study.factors),
            "Serving order": (self.order, study.positions is not None),
            "Distribution": (self.distribution, study.liking),
            "Lifts in liking": (self.lifts, "lifts" in sections),
            "Ideal product": (self.ideal, "ideal" in sections),
            "Assessors": (self.interaction, is_scored),
            "Repeatability": (self.repeatability, is_scored and study.depth.any()),
            "Test": (self.null_distribution, is_scored),
        }
        return {name: view for name, (view, applies) in offered.items() if applies}

    @property
    def assessors(self) -> tuple[str, ...]:
        return self.study.assessors if self.study.kind == "profile" else ()

    def one_attribute(self, chosen: Selection) -> Parts:
        """A just-about-right attribute is no intensity, so it has one view."""
        name = chosen.attribute
        if name not in self.study.jar:
            yield from super().one_attribute(chosen)
            return
        yield consumer_report.sentences.jar_finding(self.study, self.settings, [name])
        yield plots.jar(self.study, name)
        if self.study.liking:
            penalties = consumer.penalties(self.study, alpha=self.alpha)
            yield Table("Penalty analysis", penalties.loc[name])

    def verdict(self, chosen: Selection) -> Parts:
        columns = ["F", "p_value", "p_adjusted", "significant", "survives", "note"]
        row = findings.verdicts(self.study, self.alpha).loc[[chosen.attribute], columns]
        if row["p_value"].isna().all():
            raise DataError(row["note"].iloc[0])
        yield Table(VERDICT, row)
        if chosen.method or chosen.view == "Test":
            test = self._test(chosen)
            caption = f"{profile.METHOD_NAMES[test.methods[0]]}, for comparison only"
            columns = ["F", "p_value", "p_nominal", "note"]
            yield Table(caption, test.table[columns].droplevel("method"))

    def one_assessor(self, chosen: Selection) -> Parts:
        row = chosen.attribute, chosen.assessor
        columns = ["level", "scaling", "repeatability", "correlation", "note"]
        yield Table("", profile.performance(self.study).loc[[row], columns])
        flags = panel.flags(self.study, self.alpha).loc[row]
        if flags.any():
            yield f"Weakness: {listing(profile.FLAGS[flag] for flag in flags.index[flags])}"

    def products(self, chosen: Selection) -> Parts:
        yield plots.means(self.study, chosen.attribute, alpha=self.alpha)
        yield means_caption(self.study, self.study.products)

    def control(self, chosen: Selection) -> Parts:
        yield plots.against_control(self.study, chosen.attribute, alpha=self.alpha)

    def factors(self, chosen: Selection) -> Parts:
        yield plots.factor_interaction(self.study, chosen.attribute)
        yield Table("", findings.effects(self.study, self.alpha).loc[chosen.attribute])

    def order(self, chosen: Selection) -> Parts:
        yield occasions.order_finding(self.study, self.alpha)
        yield plots.serving_order(self.study, chosen.attribute)
        yield Table("", profile.order_effect(self.study).loc[[chosen.attribute]])

    def distribution(self, chosen: Selection) -> Parts:
        yield plots.scores(self.study, chosen.attribute)

    def lifts(self, chosen: Selection) -> Parts:
        yield plots.lifts(self.study, alpha=self.alpha)

    def ideal(self, chosen: Selection) -> Parts:
        yield plots.ideal(self.study)

    def interaction(self, chosen: Selection) -> Parts:
        study = self.study.select(chosen.attribute)
        if chosen.method in profile.CORRECTIONS:
            study = profile.correct(study, chosen.method)
        yield plots.interaction(study, chosen.attribute, chosen.assessor or None)

    def repeatability(self, chosen: Selection) -> Parts:
        yield plots.p_mse(self.study, chosen.attribute, chosen.assessor or None, alpha=self.alpha)

    def null_distribution(self, chosen: Selection) -> Parts:
        test = self._test(chosen)
        if test.table["p_value"].notna().all():
            yield plots.null_distribution(test, test.methods[0], chosen.attribute)

    def overview(self) -> Parts:
        self._require_room()
        if plots.units.intensities(self.study):
            heat_map = plots.control_map if self.study.control else plots.means_map
            yield heat_map(self.study, alpha=self.alpha)
        else:
            yield plots.jar_panels(self.study, list(self.study.jar))
        if "changes" in consumer_report.sections(self.study, self.settings):
            yield Table("Suggested changes", consumer.changes(self.study, alpha=self.alpha))

    def performance(self) -> Parts:
        if not scope.is_trained_panel(self.study):
            raise DataError("Consumers are not meant to agree, so the report evaluates nobody.")
        said = panel.agreement_finding, panel.why_no_standing, panel.training_finding
        yield from (finding(self.study, self.alpha) for finding in said)
        yield Table("", panel.summary(self.study, self.alpha).drop(columns="correlation"))

    def _test(self, chosen: Selection) -> profile.PermutationTest:
        return _comparison(self.study, chosen.attribute, chosen.method or VERDICT_METHOD)


@once
def _comparison(study: Profile, attribute: str, method: str) -> profile.PermutationTest:
    alone = study.select(attribute)
    return profile.permutation_test(alone, methods=method, n_resamples=COMPARISON_RESAMPLES)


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


BY_STATISTICS: dict[str, type[Views]] = {
    "paired": PairedViews,
    "discrimination": DiscriminationViews,
    "ranking": RankingViews,
    "profile": ProfileViews,
}


def views_of(study: Study, settings: Settings) -> Views:
    """The views of the statistics that the study's kind is registered with."""
    if isinstance(study, Profile):
        study = scope.prepared(study, settings)
    return BY_STATISTICS[kind_named(study.kind).statistics](study, settings)
