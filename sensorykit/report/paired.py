"""The results of a paired study, put into words."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from ..multiplicity import false_discovery
from ..paired import Fit, proportions
from ..paired.comparisons import NO_RESULT, STRONGER, UNCLEAR, WEAKER
from ..show import Paragraph
from ..study import Paired
from ..wishes import MET, MISSED
from ..words import MISSING, count, listing, number, p_value
from .parts import Summary, lines, product_name, servings

MOST_FINDING_LINES = 12


def summary(
    study: Paired,
    verdicts: pd.DataFrame,
    fits: Mapping[str, Fit],
    *,
    wishes: pd.DataFrame | None = None,
    alpha: float = 0.05,
) -> Summary:
    """Page one, from `paired.verdicts`, each attribute's `paired.fit`, and any `paired.wishes`."""
    control = f"the control, {study.control}," if study.control else "a control"
    opening: list[Paragraph] = [
        f"{count(len(study.assessors), 'assessor')} compared "
        f"{count(len(study.products), 'test product')} with {control} on "
        f"{count(len(study.attributes), 'attribute')}, {servings(study)}. "
        "Each time they chose the stronger of the two.",
        _overall(verdicts, alpha),
    ]
    if wishes is not None:
        opening.append(candidates(wishes))
    said = findings(verdicts, most=8)
    if len(study.attributes) == 1 and len(study.products) < MOST_FINDING_LINES:
        said = _by_product(study, verdicts)
    if lines(said) > MOST_FINDING_LINES:
        said = findings(verdicts, most=3)
    while lines(said) > MOST_FINDING_LINES:
        said = [*said[:-2], "The other attributes follow under Findings."]
    cautions = [*study.warnings, *_cautions(verdicts, fits, alpha)]
    return Summary(opening, "Against the control", said, cautions)


def findings(verdicts: pd.DataFrame, *, most: int | None = None) -> list[Paragraph]:
    """For each attribute, the products that are stronger and weaker than the control."""
    said: list[Paragraph] = []
    for attribute, own in verdicts["verdict"].groupby(level="attribute", sort=False):
        products = own.index.get_level_values("product")
        sides = [
            f"{listing(named, most=most)} {'is' if len(named) == 1 else 'are'} {side}"
            for side in (STRONGER, WEAKER)
            if len(named := products[own == side])
        ]
        nothing = "no result" if (own == NO_RESULT).all() else "no product clearly differs"
        said.append((f"{attribute}:", f"{'; '.join(sides) or nothing}."))
    return said


def candidates(wishes: pd.DataFrame) -> Paragraph:
    """Which products come closest to the wishes, from `paired.wishes`."""
    met, missed = (wishes == MET).sum(axis=1), (wishes == MISSED).sum(axis=1)
    n = len(wishes.columns)
    if missed.all():
        return "No product meets the wishes.", "Each one misses at least one."
    best = met.index[(missed == 0) & (met == met[missed == 0].max())]
    names, one, score = listing(best, most=5), len(best) == 1, met[best[0]]
    if score == n:
        return f"{names} {'meets' if one else 'meet'} {'every' if n > 1 else 'the'} wish.", ""
    if not score:
        return "No product is shown to meet the wishes.", f"Not ruled out: {names}."
    return (
        f"{names} {'is the best candidate' if one else 'are the best candidates'},",
        f"meeting {score} of the {n} wishes and missing none. The rest could not be decided.",
    )


def dprime_table(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Products × attributes of printed d-primes, with their intervals and verdicts."""

    def cell(row: pd.Series) -> str:
        if np.isnan(row["dprime"]):
            return MISSING
        mark = {STRONGER: " ▲", WEAKER: " ▼"}.get(row["verdict"], "")
        return f"{number(row['dprime'])} ({number(row['lower'])}, {number(row['upper'])}){mark}"

    cells = verdicts.apply(cell, axis=1)
    columns = {attribute: cells.loc[attribute] for attribute in cells.index.unique("attribute")}
    return pd.DataFrame(columns).rename_axis("Product")


def model_table(fits: Mapping[str, Fit]) -> pd.DataFrame:
    """Each attribute's model, consensus and standard deviations."""
    names = {"glm": "Products only", "assessor": "Assessors", "interaction": "With interaction"}
    rows = {
        attribute: {
            "Model": names[fit.model],
            "Consensus d′": fit.consensus,
            "Assessor SD": fit.sd_assessor,
            "Interaction SD": fit.sd_interaction if fit.model == "interaction" else np.nan,
            "Log-likelihood": fit.loglik,
        }
        for attribute, fit in fits.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Attribute")


def tests_table(tests: pd.DataFrame) -> pd.DataFrame:
    """Attributes × the three tests of `paired.tests`, as printed."""
    effects = {"interaction": "Interaction", "assessor": "Assessors", "product": "Products"}
    parts = {"LR": ("statistic", number), "p": ("p_value", p_value), "χ² p": ("p_chi2", p_value)}
    columns = {
        (title, name): tests[column].xs(effect, level="effect").map(printed)
        for effect, title in effects.items()
        for name, (column, printed) in parts.items()
    }
    return pd.DataFrame(columns).rename_axis("Attribute")


def pooled_table(both: pd.DataFrame) -> pd.DataFrame:
    """Products × (attribute, pooled or mixed), from two sets of `Fit.products` side by side."""
    columns = {
        (attribute, kind.capitalize()): both.loc[attribute, (kind, "dprime")]
        for attribute in both.index.unique("attribute")
        for kind in ("pooled", "mixed")
    }
    return pd.DataFrame(columns).rename_axis("Product")


def grouped(notes: Iterable[tuple[str, str]]) -> list[Paragraph]:
    """From (attribute, note) pairs: each note once, led by the attributes that it is about."""
    about: dict[str, dict[str, None]] = {}
    for attribute, note in notes:
        about.setdefault(note, {})[attribute] = None
    return [(f"{listing(names, most=6)}:", note) for note, names in about.items() if note]


def _by_product(study: Paired, verdicts: pd.DataFrame) -> list[Paragraph]:
    """With one attribute there is room for a line on each product, the strongest first."""
    (attribute,) = study.attributes
    shares = proportions(study)[attribute]
    own = verdicts.loc[attribute].sort_values("dprime", ascending=False)["verdict"]
    outcomes = {
        STRONGER: f"is stronger on {attribute}",
        WEAKER: f"is weaker on {attribute}",
        UNCLEAR: "shows no clear difference",
        NO_RESULT: "has no result",
    }
    chosen = shares.dropna().map(" It was chosen in {:.0%} of its comparisons.".format)
    return [
        (product_name(product), f"{outcomes[verdict]}.{chosen.get(product, '')}")
        for product, verdict in own.items()
    ]


def _overall(verdicts: pd.DataFrame, alpha: float) -> Paragraph:
    # An attribute's smallest Holm-adjusted p-value tests whether any product differs.
    smallest = verdicts["p_value"].groupby(level="attribute").min()
    n, total = int((smallest <= alpha).sum()), len(smallest)
    if not n:
        return "No product was shown to differ from the control.", ""
    if total == 1:
        differing = verdicts["verdict"].isin([STRONGER, WEAKER]).sum()
        share = (
            f"{differing} of the {len(verdicts)} products" if len(verdicts) > 1 else "The product"
        )
        return f"{share} {'differs' if differing == 1 else 'differ'} from the control.", ""
    share = f"all {total}" if n == total else f"{n} of the {total}"
    survive = int((false_discovery(smallest) <= alpha).sum())
    return (
        f"Differences from the control were found on {share} attributes.",
        f"After allowing for the number of attributes tested, they hold on {survive}.",
    )


def _cases(index: pd.MultiIndex) -> str:
    return listing([f"{product} on {attribute}" for attribute, product in index], most=2)


def _cautions(verdicts: pd.DataFrame, fits: Mapping[str, Fit], alpha: float) -> Iterator[str]:
    if not verdicts["verdict"].isin([STRONGER, WEAKER]).all():
        yield "Where no difference was shown, one may still exist. “Not shown” is not “the same”."
    near = (verdicts["verdict"] == UNCLEAR) & (verdicts["p_unadjusted"] <= alpha)
    if near.any():
        yield (
            f"There is a hint of a difference for {_cases(verdicts.index[near])}, but among this "
            "many products it could be chance."
        )
    if len(extreme := verdicts.index[np.isinf(verdicts["dprime"])]):
        yield f"Every answer went one way for {_cases(extreme)}, so its size cannot be measured."
    if divided := [name for name, fit in fits.items() if fit.model == "interaction"]:
        yield (
            f"On {listing(divided, most=3)} the assessors rank the products differently. "
            "The results describe a typical assessor, and some will perceive otherwise."
        )
    if len(failed := verdicts.index[verdicts["verdict"] == NO_RESULT].unique("attribute")):
        yield f"Some products have no result on {listing(failed, most=3)}."
    yield "The method is for a choice between two samples. It does not apply to triangle tests."
