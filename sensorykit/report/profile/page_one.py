"""Page one of a profile report: what was found, how large it is, and what to be wary of."""

from collections.abc import Iterator

import pandas as pd

from ... import plots, profile, show
from ...plots.units import printed
from ...profile import PermutationTest
from ...show import Paragraph
from ...study import Profile
from ...study.wishes import Wishes
from ...words import count, listing, percent, whole_percent
from ..parts import Summary, assessor_warnings, lines, public_warnings, servings
from . import effects, products
from .paging import MAP_COLUMNS, profiled
from .panel import panel_cautions
from .tables import clearest, unit

FINDING_LINES = 14


def summary(
    study: Profile,
    test: PermutationTest | None = None,
    *,
    alpha: float = 0.05,
    wishes: Wishes | None = None,
) -> Summary:
    """Page one. It leads with the control if there is one, and with any factors."""
    study = profile.with_test(study, test) if test else study
    opening: list[Paragraph] = [_design(study)]
    if wishes:
        opening += products.wishes_in_words(study, wishes, alpha=alpha)
    if study.control:
        lead_in = f"{products.control_finding(study, alpha=alpha)}."
        opening.append((lead_in, products.nearest_to_control(profiled(study), alpha)))
        heading = f"Against the control, in {unit(study)}"
    else:
        opening.append(_separation(profiled(study), alpha))
        subject = "What matters" if study.factors else "What is alike and what stands apart"
        heading = f"{subject}, in {unit(study)}"
    if study.ticks:
        opening += [p for name in study.scored for p in products.ranking(study, name, alpha=alpha)]
    return Summary(
        opening,
        heading,
        _findings(profiled(study), alpha),
        [*public_warnings(study), *_cautions(study, alpha)],
        [*assessor_warnings(study), *panel_cautions(study, alpha)],
    )


def show_overview(study: Profile, rows: int, *, alpha: float = 0.05) -> bool:
    """Page one's figure, on the `rows` clearest attributes. Returns whether it holds everything."""
    study = profiled(study)
    names = clearest(profile.verdicts(study, alpha=alpha), rows)
    part = study if len(names) == len(study.attributes) else study.select(names)
    shown = study.products[:MAP_COLUMNS]
    single = len(study.attributes) == 1 and len(study.products) <= rows
    which = f" on the {len(names)} clearest attributes" if names != list(study.attributes) else ""
    if not single and shown != study.products:
        which += f", for the first {len(shown)} products"
    if study.control:
        finding = products.control_finding(study, alpha=alpha)
        caption = f"Differences from {study.control}{which}. Arrowheads mark the clear ones."
        if single:
            ax = plots.against_control(study, names[0], alpha=alpha)
        else:
            ax = plots.control_map(part, products=shown, alpha=alpha)
    else:
        finding = products.range_finding(study, alpha=alpha)
        measure = "Share ticked (%)" if study.ticks else "Mean scores"
        caption = f"{measure}{which}. "
        if single:
            ax = plots.means(study, names[0], alpha=alpha)
            caption += "Products that share a letter were not shown to differ."
        else:
            ax = plots.means_map(part, products=shown, alpha=alpha)
            caption += "▲ and ▼ mark a product clearly above or below the average one."
    show.figure(ax, caption, finding=finding)
    return not which


def _design(study: Profile) -> str:
    who, what = count(len(study.assessors), "assessor"), count(len(study.products), "product")
    if study.factors:
        sizes = [f"{len(set(levels))} {name}" for name, levels in study.factors.items()]
        what += f" ({' × '.join(sizes)})"
    if study.ticks:
        scored = f", and scored {listing(study.scored, most=3)}" if study.scored else ""
        task = f"ticked which of {count(len(study.ticks), 'term')} apply to {what}{scored}"
    else:
        task = f"scored {what} on {count(len(study.attributes), 'attribute')}"
    if study.scale and study.scored:
        task += f" from {study.scale[0]:g} to {study.scale[1]:g}"
    return f"{who} {task}, {servings(study)}."


def _separation(study: Profile, alpha: float) -> Paragraph:
    verdicts = profile.verdicts(study, alpha=alpha)
    spans = products.ranges(study, alpha)
    others = verdicts.index[~verdicts["significant"] & verdicts["p_value"].notna()]
    rest = []
    if len(spans) and len(verdicts) > 1:
        sizes = [f"{name} ({printed(study, name, span)})" for name, span in spans[:3].items()]
        rest.append(f"The widest gaps, in {unit(study)}, are on {listing(sizes)}.")
    if verdicts["survives"].any() and len(others):
        rest.append(f"No difference was shown on {listing(others, most=4)}, though one may exist.")
    elif len(others):
        rest.append("They may still differ.")
    return f"{products.verdict_finding(verdicts)}.", " ".join(rest)


def _findings(study: Profile, alpha: float) -> list[Paragraph]:
    """As much detail as the page holds: first fewer attributes, and then fewer products."""
    factors = effects.about_factors(study, alpha=alpha) if study.factors else []
    if study.control:
        about = products.about_control
    elif not products.confirmed(study, alpha):
        return factors
    elif len(study.attributes) == 1 and study.scored:
        return [*factors, *products.ranking(study, study.attributes[0], alpha=alpha)]
    else:
        about = products.about_two if len(study.products) == 2 else products.about_sets
    room = FINDING_LINES - lines(factors) // 2
    details = (8, 3, 2) if len(study.products) <= 3 else (3, 2)
    for most in details:
        if lines(said := about(study, most, alpha=alpha)) <= room:
            return [*factors, *said]
    while lines(said) >= room and len(said) > 1:
        said.pop()
    return [*factors, *said, "The tables of the findings have the other products."]


def _cautions(study: Profile, alpha: float) -> Iterator[str]:
    yield from profile.model(study).cautions
    if study.positions is not None and effects.shifted(profile.order_effect(study), alpha=alpha):
        yield effects.order_sentence(study, alpha=alpha)
    if study.depth.any():
        if names := effects.shifted(profile.product_by_replicate(study), alpha=alpha):
            yield f"Product differences changed between replicates on {listing(names, most=3)}."
        if names := effects.shifted(profile.replicate_effect(study), alpha=alpha):
            yield f"Scores moved between the replicates on {listing(names, most=3)}."
    yield from _doubts(profiled(study), alpha)
    if (missing := pd.isna(study.values).mean()) >= 0.01:
        yield f"{whole_percent(missing)} of the scores are missing. The means allow for that."


def _doubts(study: Profile, alpha: float) -> Iterator[str]:
    """Findings that may be chance, and attributes on which little could be found."""
    verdicts = profile.verdicts(study, alpha=alpha)
    if study.control:
        clear = products.control_differences(study, alpha)
        holds = clear["confirmed"].set_axis(clear["product"] + " on " + clear["attribute"])
    else:
        holds = verdicts["survives"][verdicts["significant"]]
        told = profile.pairwise(study, alpha=alpha)["differ"].groupby(level="attribute").any()
        if vague := [name for name in holds.index[holds] if not told[name]]:
            yield f"On {listing(vague, most=3)} the products differ, but no two can be singled out."
    if not holds.all():
        yield (
            f"Among so many attributes a few differ by chance. Allowing for that, {holds.sum()} "
            f"of the {len(holds)} findings hold; treat {listing(holds.index[~holds], most=3)} "
            "as unconfirmed."
        )
    if len(small := verdicts.index[verdicts["p_smallest"] > alpha]):
        where = "" if len(small) == len(verdicts) else f" on {listing(small, most=3)}"
        if study.control:
            yield (
                f"Too few assessors told the products apart{where} for the overall test to pass. "
                "Any difference from the control there rests on the scores being normal."
            )
        else:
            yield (
                f"Too few assessors told the products apart{where} for any result to pass the "
                f"{percent(alpha)} test."
            )
    if len(untested := verdicts.index[verdicts["p_value"].isna()]):
        yield f"The products could not be compared on {listing(untested, most=3)}."
