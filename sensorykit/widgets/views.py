"""What the explorer says and draws about a study, of either kind."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import paired, plots, profile
from ..errors import DataError
from ..paired.comparisons import NO_RESULT, STRONGER, UNCLEAR, WEAKER, against_control
from ..paired.display import TITLES
from ..plots import arrange
from ..plots.style import RED, WIDTH, styled
from ..profile import CORRECTIONS, FLAGS, METHOD_NAMES, PermutationTest
from ..profile.products import VERDICT_METHOD
from ..study import Paired, Profile
from ..words import listing, number, p_phrase
from .base import DPI

ALPHA = 0.05
# The verdict takes the report's 9,999 permutations. Methods shown beside it are redone at a click.
COMPARISON_RESAMPLES = 1999
MOST_OVERVIEW_CELLS, MOST_INCHES = 1000, 12


class ProfileViews:
    """A profile's sentences and figures. Slow results are worked out once."""

    def __init__(self, study: Profile) -> None:
        self.study = study
        self.methods = {"MAM-CA, the verdict": VERDICT_METHOD}
        self.methods |= {name: key for key, name in METHOD_NAMES.items() if key != VERDICT_METHOD}
        self.views = ["Products", "Assessors", "Repeatability", "Test"]
        if not study.depth.any():
            self.views.remove("Repeatability")
        self._verdict = profile.permutation_test(study, methods=VERDICT_METHOD)
        self._verdicts = profile.verdicts(study, alpha=ALPHA, test=self._verdict)
        self._performance = profile.performance(study)
        self._flags = profile.feedback(study, alpha=ALPHA, test=self._verdict)
        self._test = cache(self._run)

    def _run(self, attribute: str, method: str) -> PermutationTest:
        if method == VERDICT_METHOD:
            return self._verdict
        own = self.study.select(attribute)
        return profile.permutation_test(own, methods=method, n_resamples=COMPARISON_RESAMPLES)

    @styled
    def overview(self) -> Figure:
        _require_small(self.study)
        ax = _axes(self.study.attributes)
        plots.means_map(self.study, alpha=ALPHA, test=self._verdict, ax=ax)
        ax.set_xlabel("Mean scores. ▲ clearly above the average product   ▼ clearly below")
        return ax.figure.figure

    def sentences(self, attribute: str, method: str, assessor: str | None) -> Iterator[str]:
        verdict = self._verdicts.loc[attribute]
        if verdict["note"]:
            yield f"{attribute} was not tested. {verdict['note']}"
            return
        found = "separates" if verdict["significant"] else "is not shown to separate"
        yield f"{attribute} {found} the products ({p_phrase(verdict['p_value'])})."
        if method != VERDICT_METHOD:
            row = self._test(attribute, method).table.iloc[0]
            yield f"{METHOD_NAMES[method]}, for comparison only: " + (
                row["note"]
                or f"F = {number(row['F'])}; {p_phrase(row['p_value'])} by {COMPARISON_RESAMPLES:,}"
                f" permutations, and {p_phrase(row['p_nominal'])} by the F table."
            )
        if assessor is not None:
            yield f"Assessor {assessor}: {self._about(attribute, assessor)}"

    def _about(self, attribute: str, assessor: str) -> str:
        own, flags = (
            table.loc[(attribute, assessor)] for table in (self._performance, self._flags)
        )
        names = {"level": "level", "scaling": "slope", "repeatability": "error SD"}
        if self._verdicts.loc[attribute, "significant"]:
            names["correlation"] = "correlation with the panel"
        measures = [f"{name} {number(own[k])}" for k, name in names.items() if np.isfinite(own[k])]
        faults = [FLAGS[flag] for flag in flags.index[flags]]
        parts = [
            f"{', '.join(measures)}." if measures else "",
            f"Flagged: {listing(faults)}." if faults else "",
            own["note"],
        ]
        return " ".join(filter(None, parts))

    @styled
    def figure(self, view: str, attribute: str, method: str, assessor: str | None) -> Figure:
        """Raises `DataError` where the study has nothing to show in this view."""
        ax = _axes(self.study.products if view == "Products" else ())
        if np.isnan(self.study.scores(attribute)).all():
            raise DataError("There is nothing to plot.")
        if view == "Products":
            plots.means(self.study, attribute, alpha=ALPHA, test=self._verdict, ax=ax)
            if self._verdicts.loc[attribute, "significant"]:
                ax.set_xlabel(f"{ax.get_xlabel()}. A shared letter means no clear difference.")
        elif view == "Repeatability":
            plots.p_mse(self._performance, attribute, assessor, alpha=ALPHA, ax=ax)
            ax.set_xlabel("Error mean square: further left repeats better")
            ax.set_ylabel("p-value: lower tells the products apart")
        elif view == "Test":
            plots.null_distribution(self._test(attribute, method), method, attribute, ax=ax)
            ax.set_xlabel("F when the products are relabelled at random; grey: the F table")
        elif method in CORRECTIONS and not self._test(attribute, method).table["note"].iloc[0]:
            corrected = profile.correct(self.study.select(attribute), method)
            plots.interaction(corrected, attribute, assessor, ax=ax)
            ax.set_ylabel(f"Corrected score ({METHOD_NAMES[method]})")
        else:
            plots.interaction(self.study, attribute, assessor, ax=ax)
        return ax.figure.figure


class PairedViews:
    """The same for paired comparisons, where the methods are the models."""

    def __init__(self, study: Paired) -> None:
        self.study = study
        self.methods = {"Automatic, the verdict": "auto"}
        self.methods |= {title[0].upper() + title[1:]: model for model, title in TITLES.items()}
        self.views = ["Products", "Assessors"]
        self._fit = cache(lambda attribute, model: paired.fit(study, attribute, model=model))

    @styled
    def overview(self) -> Figure:
        _require_small(self.study)
        return plots.dprime_map(
            self.study, alpha=ALPHA, ax=_axes(self.study.attributes)
        ).figure.figure

    def sentences(self, attribute: str, method: str, assessor: str | None) -> Iterator[str]:
        verdicts = against_control(self._fit(attribute, "auto"), ALPHA)["verdict"]
        leads = {
            STRONGER: "Stronger than the control",
            WEAKER: "Weaker than the control",
            UNCLEAR: "No clear difference from the control",
            NO_RESULT: "No result",
        }
        groups = {lead: verdicts.index[verdicts == verdict] for verdict, lead in leads.items()}
        found = [f"{lead}: {listing(own, most=12)}." for lead, own in groups.items() if len(own)]
        yield " ".join([f"{attribute}.", *found])
        fit = self._fit(attribute, method)
        use = "Fitted as a" if method == "auto" else "For comparison only, a"
        yield " ".join([f"{use} {TITLES[fit.model]}.", *fit.notes])
        if assessor is not None:
            dprime, se = fit.assessors.loc[assessor, ["dprime", "se"]]
            yield f"Assessor {assessor}: " + (
                f"d′ = {number(dprime)} with a standard error of {number(se)}, against a "
                f"consensus of {number(fit.consensus)}."
                if np.isfinite(dprime)
                else "no d′ can be estimated."
            )

    @styled
    def figure(self, view: str, attribute: str, method: str, assessor: str | None) -> Figure:
        if view == "Products":
            ax = _axes(self.study.products)
            plots.dprime_intervals(self.study, attribute, alpha=ALPHA, model=method, ax=ax)
            return ax.figure.figure
        ax = _axes(self.study.assessors, least=0.125)
        plots.assessor_dprimes(self.study, attribute, model=method, ax=ax)
        if assessor is not None:
            dprimes = self._fit(attribute, method).assessors["dprime"]
            row = dprimes.sort_values(ascending=False, kind="stable").index.get_loc(assessor)
            ax.plot(dprimes[assessor], row, "D", color=RED, zorder=4)
        return ax.figure.figure


def _axes(rows: Sequence[str], least: float = 0.19) -> Axes:
    """Axes on a bare figure that has room for these row labels."""
    height = np.clip(1 + len(rows) * arrange.row_height(rows or [""], least), 3.2, MOST_INCHES)
    return Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained").add_subplot()


def _require_small(study: Profile | Paired) -> None:
    products, attributes = len(study.products), len(study.attributes)
    if products * attributes > MOST_OVERVIEW_CELLS or max(products, attributes) > 60:
        raise DataError("This study is too large for one picture. The report has it page by page.")
