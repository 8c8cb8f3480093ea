"""What the explorer says and draws about each kind of study, in the reports' own words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import discrimination, paired, plots, profile, report
from ..errors import DataError
from ..paired.display import TITLES
from ..plots import arrange
from ..plots.style import RED, WIDTH, styled
from ..profile import CORRECTIONS, FLAGS, METHOD_NAMES, PermutationTest
from ..profile.products.comparisons import VERDICT_METHOD
from ..report.wishes import candidates
from ..show import plain
from ..study import Discrimination, Paired, Profile, Study
from ..study.wishes import NO_RESULT, STRONGER, UNCLEAR, WEAKER
from ..words import listing, number, p_phrase
from .base import DPI

# The verdict takes the report's 9,999 permutations. Methods shown beside it are redone at a click.
COMPARISON_RESAMPLES = 1999
MOST_OVERVIEW_CELLS, MOST_INCHES = 1000, 12

Parts = Iterator[str | Figure]  # sentences, and then a figure; DataError where there is none


@dataclass
class ProfileViews:
    study: Profile
    wishes: Mapping[str, str]
    alpha: float

    @property
    def methods(self) -> dict[str, str]:
        others = {f"{name}, for comparison": key for key, name in METHOD_NAMES.items()}
        return {"The report's verdict": "", **(others if self.study.kind == "profile" else {})}

    @property
    def views(self) -> list[str]:
        scored = self.study.kind == "profile"
        offered = {
            "Products": True,
            "Control": self.study.control,
            "Factors": self.study.factors,
            "Serving order": self.study.positions is not None,
            "Assessors": scored,
            "Repeatability": scored and self.study.depth.any(),
            "Test": scored,
        }
        return [view for view, possible in offered.items() if possible]

    def verdict(self) -> str:
        verdicts = profile.verdicts(self.study, alpha=self.alpha)
        said = [f"{report.profile.verdict_finding(verdicts)}."]
        if self.study.control:
            said.append(f"{report.profile.control_finding(self.study, alpha=self.alpha)}.")
        if self.study.control and self.wishes:
            wished = report.profile.wishes_in_words(self.study, self.wishes, alpha=self.alpha)
            said += map(plain, wished)
        return " ".join([*said, *profile.model(self.study).cautions])

    def overview(self) -> Parts:
        yield str(report.profile.summary(self.study, alpha=self.alpha))
        draw = plots.control_map if self.study.control else plots.means_map
        yield _figure(draw(self.study, alpha=self.alpha, ax=_map_axes(self.study)))

    def standing(self) -> tuple[str, pd.DataFrame]:
        if not report.profile.is_trained_panel(self.study):
            raise DataError("These assessors are not meant to agree, so nobody is judged.")
        words = map(plain, report.profile.standings(self.study, alpha=self.alpha))
        table = report.profile.assessor_table(self.study, alpha=self.alpha)
        return " ".join(words), table

    def one(self, view: str, attribute: str, method: str, assessor: str | None) -> Parts:
        own = self.study.select(attribute)
        verdict = profile.verdicts(self.study, alpha=self.alpha).loc[attribute]
        if verdict["note"]:
            raise DataError(f"{attribute} was not tested. {verdict['note']}")
        found = "separates" if verdict["significant"] else "is not shown to separate"
        yield f"{attribute} {found} the products ({p_phrase(verdict['p_value'])})."
        test = None
        if method or view == "Test":
            method = method or VERDICT_METHOD
            test = profile.permutation_test(own, methods=method, n_resamples=COMPARISON_RESAMPLES)
            row = test.table.iloc[0]
            yield f"{METHOD_NAMES[method]}, for comparison only: " + (
                row["note"]
                or f"F = {number(row['F'])}; {p_phrase(row['p_value'])} by {COMPARISON_RESAMPLES:,}"
                f" permutations, and {p_phrase(row['p_nominal'])} by the F table."
            )
            if row["note"]:
                test = None
        if assessor is not None and self.study.kind == "profile":
            yield f"Assessor {assessor}: {self._about(own, assessor, verdict['significant'])}"

        yield from self._drawn(view, own, assessor, test, verdict["significant"])

    def _drawn(
        self,
        view: str,
        own: Profile,
        assessor: str | None,
        test: PermutationTest | None,
        separates: bool,
    ) -> Parts:
        """One attribute's picture. `test` is that of the method chosen, if it could be run."""
        (attribute,) = own.attributes
        method = test.methods[0] if test else ""
        ax = _axes(own.products if view in ("Products", "Control") else ())
        if view == "Products":
            plots.means(own, attribute, alpha=self.alpha, ax=ax)
            if separates:
                ax.set_xlabel(f"{ax.get_xlabel()}. A shared letter means no clear difference.")
        elif view == "Control":
            plots.against_control(own, attribute, alpha=self.alpha, ax=ax)
        elif view == "Factors":
            terms = profile.effects(own).loc[attribute, "p_cautious"].dropna()
            yield "; ".join(f"{t.replace(':', ' × ')}: {p_phrase(p)}" for t, p in terms.items())
            plots.factor_interaction(own, attribute, ax=ax)
        elif view == "Serving order":
            yield report.profile.order_sentence(own, alpha=self.alpha)
            plots.serving_order(own, attribute, ax=ax)
        elif view == "Repeatability":
            plots.p_mse(own, attribute, assessor, alpha=self.alpha, ax=ax)
            ax.set_xlabel("Error mean square: further left repeats better")
            ax.set_ylabel("p-value: lower tells the products apart")
        elif view == "Test":
            if test is None:
                return
            plots.null_distribution(test, method, attribute, ax=ax)
            ax.set_xlabel("F when the products are relabelled at random; grey: the F table")
        elif method in CORRECTIONS:
            plots.interaction(profile.correct(own, method), attribute, assessor, ax=ax)
            ax.set_ylabel(f"Corrected score ({METHOD_NAMES[method]})")
        else:
            plots.interaction(own, attribute, assessor, ax=ax)
        yield _figure(ax)

    def _about(self, one: Profile, assessor: str, separates: bool) -> str:
        row = (one.attributes[0], assessor)
        own = profile.performance(self.study).loc[row]
        flags = profile.feedback(self.study, alpha=self.alpha).loc[row]
        names = {"level": "level", "scaling": "slope", "repeatability": "error SD"}
        if separates:
            names["correlation"] = "correlation with the panel"
        measures = [f"{name} {number(own[k])}" for k, name in names.items() if np.isfinite(own[k])]
        faults = [FLAGS[flag] for flag in flags.index[flags]]
        parts = [
            f"{', '.join(measures)}." if measures else "",
            f"Flagged: {listing(faults)}." if faults else "",
            own["note"],
        ]
        return " ".join(filter(None, parts))


@dataclass
class PairedViews:
    """Here the methods are the models."""

    study: Paired
    wishes: Mapping[str, str]
    alpha: float

    @property
    def methods(self) -> dict[str, str]:
        others = {title[0].upper() + title[1:]: model for model, title in TITLES.items()}
        return {"The report's verdict": "auto", **others}

    @property
    def views(self) -> list[str]:
        return ["Products", "Assessors"]

    def verdict(self) -> str:
        verdicts = paired.verdicts(self.study, alpha=self.alpha)
        said = [report.paired.overall(verdicts, self.alpha)]
        if self.wishes:
            outcomes = paired.wishes(self.study, self.wishes, alpha=self.alpha)
            said.append(candidates(outcomes, verdicts["verdict"]))
        return " ".join(map(plain, said))

    def overview(self) -> Parts:
        yield _figure(plots.dprime_map(self.study, alpha=self.alpha, ax=_map_axes(self.study)))

    def standing(self) -> tuple[str, pd.DataFrame]:
        fits = {name: paired.fit(self.study, name) for name in self.study.attributes}
        table = pd.DataFrame({name: fit.assessors["dprime"] for name, fit in fits.items()})
        notes = map(plain, report.paired.assessor_notes(fits))
        return " ".join(["Each assessor's d′, over the products.", *notes]), table

    def one(self, view: str, attribute: str, method: str, assessor: str | None) -> Parts:
        table = paired.verdicts(self.study, alpha=self.alpha).loc[attribute]
        leads = {
            STRONGER: "Stronger than the control",
            WEAKER: "Weaker than the control",
            UNCLEAR: "No clear difference from the control",
            NO_RESULT: "No result",
        }
        groups = {lead: table.index[table["verdict"] == word] for word, lead in leads.items()}
        found = [f"{lead}: {listing(own, most=12)}." for lead, own in groups.items() if len(own)]
        yield " ".join([f"{attribute}.", *found])
        fit = paired.fit(self.study, attribute, model=method)
        drawn = table if method == "auto" else fit.products
        off_zero = (drawn["lower"] > 0) | (drawn["upper"] < 0)
        if len(odd := table.index[off_zero & (table["verdict"] == UNCLEAR)]):
            yield (
                f"The interval misses 0 for {listing(odd, most=6)}. It is for one product at a "
                "time, and the verdict allows for testing them all."
            )
        use = "Fitted as a" if method == "auto" else "For comparison only, a"
        general = [note for note in fit.notes if note not in fit.assessor_notes]
        yield " ".join([f"{use} {TITLES[fit.model]}.", *general])
        if fit.model == "glm" and (assessor or view == "Assessors"):
            yield "This model takes all assessors to be alike, so none has a d′ of their own."
        elif assessor is not None:
            dprime, se = fit.assessors.loc[assessor, ["dprime", "se"]]
            yield f"Assessor {assessor}: " + (
                f"d′ = {number(dprime)} with a standard error of {number(se)}, against a "
                f"consensus of {number(fit.consensus)}."
                if np.isfinite(dprime)
                else "no d′ can be estimated."
            )
        if view == "Products":
            ax = _axes(self.study.products)
            yield _figure(
                plots.dprime_intervals(self.study, attribute, alpha=self.alpha, model=method, ax=ax)
            )
        elif fit.model != "glm":
            ax = _axes(self.study.assessors, least=0.125)
            plots.assessor_dprimes(self.study, attribute, model=method, ax=ax)
            if assessor is not None:
                dprimes = fit.assessors["dprime"]
                row = dprimes.sort_values(ascending=False, kind="stable").index.get_loc(assessor)
                ax.plot(dprimes[assessor], row, "D", color=RED, zorder=4)
            yield _figure(ax)


@dataclass
class DifferenceViews:
    study: Discrimination
    wishes: Mapping[str, str]
    alpha: float

    @property
    def methods(self) -> dict[str, str]:
        return {"The report's verdict": ""}

    @property
    def views(self) -> list[str]:
        return ["Products", *(["Assessors"] if self.study.depth.any() else [])]

    def verdict(self) -> str:
        verdicts = discrimination.verdicts(self.study, alpha=self.alpha)
        said = [f"{report.discrimination.headline(self.study, verdicts)}."]
        if self.wishes:
            outcomes = discrimination.wishes(self.study, self.wishes, alpha=self.alpha)
            said.append(plain(candidates(outcomes)))
        return " ".join(said)

    def overview(self) -> Parts:
        yield str(report.discrimination.summary(self.study, self.wishes or None, alpha=self.alpha))

    def standing(self) -> tuple[str, pd.DataFrame]:
        table = discrimination.assessors(self.study, alpha=self.alpha).reset_index("attribute")
        words = "A few trials can show that somebody can tell, and never that they cannot."
        return words, table.drop(columns="p_value").rename(columns=str.capitalize)

    def one(self, view: str, attribute: str, method: str, assessor: str | None) -> Parts:
        own = self.study.select(attribute)
        yield from map(plain, report.discrimination.summary(own, alpha=self.alpha).findings)
        if assessor is not None:
            row = discrimination.assessors(own, alpha=self.alpha).loc[(attribute, assessor)]
            yield "Assessor {}: {correct} of {trials} right; {standing}.".format(assessor, **row)
        if view == "Assessors":
            yield _figure(plots.right_answers(own, ax=_axes(())))
        else:
            yield _figure(plots.difference_intervals(own, alpha=self.alpha, ax=_axes(own.products)))


Views = ProfileViews | PairedViews | DifferenceViews
OF_ASSESSORS = ("Assessors", "Repeatability")


def views_of(study: Study, wishes: Mapping[str, str], alpha: float) -> Views:
    if isinstance(study, Profile):
        return ProfileViews(study, wishes, alpha)
    if isinstance(study, Paired):
        return PairedViews(study, wishes, alpha)
    assert isinstance(study, Discrimination)
    return DifferenceViews(study, wishes, alpha)


@styled
def _axes(rows: Sequence[str], least: float = 0.19) -> Axes:
    """Axes on a bare figure that has room for these row labels."""
    height = np.clip(1 + len(rows) * arrange.row_height(rows or [""], least), 3.2, MOST_INCHES)
    return Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained").add_subplot()


def _map_axes(study: Study) -> Axes:
    products, attributes = len(study.products), len(study.attributes)
    if products * attributes > MOST_OVERVIEW_CELLS or max(products, attributes) > 60:
        raise DataError("This study is too large for one picture. The report has it page by page.")
    return _axes(study.attributes)


def _figure(ax: Axes) -> Figure:
    return ax.figure.figure
