"""Whether each product can be told from the control, how easily, and whether that matters."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..common.arrays import Array
from ..common.multiplicity import holm
from ..common.pairs import chosen_pairs
from ..errors import require_probability
from ..study import Discrimination, require_kind
from ..study.wishes import DIFFERENT, NO_RESULT, UNCLEAR, Wish, Wishes, outcome_table, parsed
from . import shares
from .protocols import GUESSING, inverse_psychometric, pc_from_pd, pd_from_pc, psychometric

FAR_BELOW = 0.01  # guessing does this badly so seldom that the test itself is in doubt


def verdicts(study: Discrimination, *, alpha: float = 0.05) -> pd.DataFrame:
    """Whether each product differs from the control, and by how much.

    Returns
    -------
    DataFrame
        Indexed by attribute and product.

        correct, trials, effective_trials
            The counts, and how many independent trials they are worth when assessors repeat.
        pc, pd, dprime
            The share right, the share who can tell, and d-prime. None goes below guessing.
        lower, upper, pd_lower, pd_upper
            The 1 − `alpha` limits of d-prime and of pd. `upper` is the largest difference that
            is still possible.
        p_unadjusted, p_value
            The exact one-sided test, and the same with Holm's adjustment for the products.
        verdict, note
            "different", "no clear difference" or "no result". To show similarity, see `wishes`.

    Examples
    --------
    >>> from sensorykit.discrimination import from_counts
    >>> verdicts(from_counts(30, 60, "triangle"))[["dprime", "p_value"]].round(3).values.tolist()
    [[1.466, 0.006]]
    """
    require_kind(study, Discrimination)
    require_probability(alpha)
    tables = {name: _against_control(study, name, alpha, 1 - alpha) for name in study.attributes}
    return pd.concat(tables, names=["attribute"])


def _against_control(
    study: Discrimination, attribute: str, alpha: float, level: float
) -> pd.DataFrame:
    protocol, (correct, trials) = study.kind, study.counts(attribute)
    right = correct.sum(axis=0)
    total = trials.sum(axis=0)
    share = shares.pooled(correct, trials)
    effective = shares.effective_trials(correct, trials, level)
    lower, upper = shares.limits(share, effective, level)
    # With no difference every trial is a guess, whoever makes it, so replicates count in full.
    unadjusted = shares.at_least(right, total, GUESSING[protocol])
    p_values = holm(unadjusted)
    columns = {
        "correct": right.astype(int),
        "trials": total.astype(int),
        "effective_trials": effective,
        "pc": np.maximum(share, GUESSING[protocol]),
        "pd": pd_from_pc(share, protocol),
        "dprime": inverse_psychometric(share, protocol),
        "lower": inverse_psychometric(lower, protocol),
        "upper": inverse_psychometric(upper, protocol),
        "pd_lower": pd_from_pc(lower, protocol),
        "pd_upper": pd_from_pc(upper, protocol),
        "p_unadjusted": unadjusted,
        "p_value": p_values,
        "verdict": np.select([total == 0, p_values <= alpha], [NO_RESULT, DIFFERENT], UNCLEAR),
        "note": [_note(*own, protocol) for own in zip(correct.T, trials.T, strict=True)],
    }
    return pd.DataFrame(columns, index=pd.Index(study.products, name="product"))


def far_below_chance(right: float, trials: float, protocol: str) -> bool:
    return bool(shares.at_most(right, trials, GUESSING[protocol]) < FAR_BELOW)


def _note(correct: Array, trials: Array, protocol: str) -> str:
    right, total = correct.sum(), trials.sum()
    if not total:
        return "No answers for this attribute."
    said = []
    if far_below_chance(right, total, protocol):
        said.append(
            "Far fewer answers were right than guessing gives, so do not rely on this result until "
            "the codes and the answer key have been checked."
        )
        if protocol.endswith("afc"):
            said.append("The other product may be the stronger.")
    elif right / total < GUESSING[protocol]:
        said.append("Fewer answers were right than guessing gives on average, so d′ is put at 0.")
    elif right == total:
        said.append("Every answer was right, so d′ has no upper limit.")
    if np.count_nonzero(trials) == 1:
        said.append("There is only one assessor, so the result describes that person alone.")
    return " ".join(said)


def wishes(study: Discrimination, wanted: Wishes, *, alpha: float = 0.05) -> pd.DataFrame:
    """Products × wishes: "met", "missed" or "undecided". `wish_evidence` has the figures.

    Parameters
    ----------
    wanted
        For each attribute "different", or "similar" with a margin: "similar:1" in d-prime, and
        "similar:30%" or "similar:pd=0.3" in the share who can tell. The chance that any product
        wrongly meets a wish is at most `alpha`.

    Examples
    --------
    >>> from sensorykit.discrimination import from_counts
    >>> wishes(from_counts(14, 49, "triangle"), {"Difference": "similar:1"}).values.tolist()
    [['met']]
    """
    return outcome_table(wish_evidence(study, wanted, alpha=alpha))


def wish_evidence(study: Discrimination, wanted: Wishes, *, alpha: float = 0.05) -> pd.DataFrame:
    """The figures behind `wishes`.

    Indexed by attribute and product: wish; dprime, lower, upper; pd, pd_lower, pd_upper; level (of
    those intervals); p_value (the test of the wish, adjusted for the products); outcome; note.
    """
    require_kind(study, Discrimination)
    tables = {a: _evidence(study, a, w, alpha) for a, w in parsed(study, wanted, alpha).items()}
    return pd.concat(tables, names=["attribute"])


def margin_pc(wish: Wish, protocol: str) -> float:
    """The share of right answers at the wish's margin."""
    return float((pc_from_pd if wish.in_pd else psychometric)(wish.margin, protocol))


def _evidence(study: Discrimination, attribute: str, wish: Wish, alpha: float) -> pd.DataFrame:
    tested = int(study.counts(attribute)[1].any(axis=0).sum())
    level = wish.level(alpha, tested)
    table = _against_control(study, attribute, alpha, level)
    if wish.has_margin:
        worth = table["effective_trials"]
        right = worth * (table["correct"] / table["trials"])
        p_values = shares.at_most(right, worth, margin_pc(wish, study.kind))
        table["p_value"] = np.minimum(tested * p_values, 1)
    lower, upper = ("pd_lower", "pd_upper") if wish.in_pd else ("lower", "upper")
    outcome = wish.outcomes(table["verdict"], table[lower], table[upper])
    sizes = ["dprime", "lower", "upper", "pd", "pd_lower", "pd_upper"]
    table = table.assign(wish=str(wish), level=level, outcome=outcome)
    return table[["wish", *sizes, "level", "p_value", "outcome", "note"]]


def pairwise(
    study: Discrimination, *, alpha: float = 0.05, products: tuple[str, str] | None = None
) -> pd.DataFrame:
    """Whether one product is easier to tell from the control than another.

    The test counts assessors, not trials. With one trial each it is close to McNemar's where they
    tried both products, and to Pearson's where they did not. Intervals and p-values hold for all
    of an attribute's pairs at once, by Bonferroni's rule.

    Parameters
    ----------
    products
        One pair, in the order wanted.

    Returns
    -------
    DataFrame
        Indexed by attribute, product and other: difference (product minus other, in the share of
        right answers), lower, upper, p_value, dprime_difference.
    """
    require_kind(study, Discrimination)
    require_probability(alpha)
    first, second, index = chosen_pairs(study.products, products)
    tables = {}
    for attribute in study.attributes:
        correct, trials = study.counts(attribute)
        share, tested = shares.pooled(correct, trials), trials.any(axis=0).sum()
        n_pairs = max(tested * (tested - 1) // 2, 1)
        difference = share[first] - share[second]
        variance, weight = (own[first, second] for own in _variances(correct, trials))
        z = -ndtri(alpha / 2 / n_pairs)
        with np.errstate(divide="ignore", invalid="ignore"):
            reach = z * np.sqrt(variance / np.maximum(1 - z**2 * weight, 0))
            score = difference / np.sqrt(variance + weight * difference**2)
            dprime = inverse_psychometric(share, study.kind)
            columns = {
                "difference": difference,
                "lower": np.maximum(difference - reach, -1),
                "upper": np.minimum(difference + reach, 1),
                "p_value": np.minimum(2 * n_pairs * ndtr(-np.abs(score)), 1),
                "dprime_difference": dprime[first] - dprime[second],
            }
        tables[attribute] = pd.DataFrame(columns, index=index)
    return pd.concat(tables, names=["attribute"])


def _variances(correct: Array, trials: Array) -> tuple[Array, Array]:
    """Products × products: the variance of each difference, and a weight.

    Measured around a value that is x from the estimate, the variance is greater by weight × x².
    """
    total = trials.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        if np.count_nonzero(trials.any(axis=1)) == 1:  # one person's trials are independent
            share = shares.pooled(correct, trials)
            moves, weights = np.diag(share * (1 - share) / total), np.diag(1 / total)
        else:
            influence, part = shares.influences(correct, trials), trials / total
            moves, weights = influence.T @ influence, part.T @ part
        # Half an answer's worth of doubt keeps an interval open when nobody's answers differ.
        own = np.diag(moves) + 0.5 / total**2
    variance = np.add.outer(own, own) - 2 * moves
    return variance, (np.add.outer(np.diag(weights), np.diag(weights)) + 2 * weights) / 4
