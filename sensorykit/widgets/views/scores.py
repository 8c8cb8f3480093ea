"""The views of a descriptive analysis or a consumer test."""

from ... import consumer, plots, profile
from ...errors import DataError
from ...profile.products.comparisons import VERDICT_METHOD
from ...report import (
    consumer as consumer_report,
)
from ...report.profile import findings, means_caption, occasions, panel, scope
from ...study import Profile, once
from ...words import listing
from .base import VERDICT, Parts, Selection, Table, View, Views

# The verdict takes the report's permutations. A method shown beside it is redone at each click.
COMPARISON_RESAMPLES = 1999


class ProfileViews(Views):
    """Descriptive analysis, and consumer tests."""

    @property
    def methods(self) -> dict[str, str]:
        return dict(profile.METHOD_NAMES) if self.study.kind == "profile" else {}

    @property
    def views(self) -> dict[str, View]:
        study, is_scored = self.study, self.study.kind == "profile"
        offered: dict[str, tuple[View, object]] = {
            "Products": (self.products, True),
            "Control": (self.control, study.control),
            "Factors": (self.factors, study.factors),
            "Serving order": (self.order, study.positions is not None),
            "Distribution": (self.distribution, study.liking),
            "Lifts in liking": (self.lifts, "lifts" in self._sections),
            "Ideal product": (self.ideal, "ideal" in self._sections),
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
        yield from self._changes()

    def _changes(self) -> Parts:
        if "changes" in self._sections:
            yield Table("Suggested changes", consumer.changes(self.study, alpha=self.alpha))

    def performance(self) -> Parts:
        if not scope.is_trained_panel(self.study):
            raise DataError("Consumers are not meant to agree, so the report evaluates nobody.")
        said = panel.agreement_finding, panel.why_no_standing, panel.training_finding
        yield from (finding(self.study, self.alpha) for finding in said)
        yield Table("", panel.summary(self.study, self.alpha).drop(columns="correlation"))

    @property
    def _sections(self) -> set[str]:
        return consumer_report.sections(self.study, self.settings)

    def _test(self, chosen: Selection) -> profile.PermutationTest:
        return _comparison(self.study, chosen.attribute, chosen.method or VERDICT_METHOD)


class OneProductViews(ProfileViews):
    """A consumer test of one product, in which there is nothing to compare."""

    @property
    def methods(self) -> dict[str, str]:
        return {}

    @property
    def views(self) -> dict[str, View]:
        ideal = {"Ideal product": self.ideal} if self.study.ideal else {}
        return {"Distribution": self.distribution, **ideal}

    @property
    def assessors(self) -> tuple[str, ...]:
        return ()

    def verdict(self, chosen: Selection) -> Parts:
        yield self.answer.headline

    def overview(self) -> Parts:
        yield from self._changes()

    @property
    def _sections(self) -> set[str]:
        return scope.sections(self.study, self.settings)


@once
def _comparison(study: Profile, attribute: str, method: str) -> profile.PermutationTest:
    alone = study.select(attribute)
    return profile.permutation_test(alone, methods=method, n_resamples=COMPARISON_RESAMPLES)
