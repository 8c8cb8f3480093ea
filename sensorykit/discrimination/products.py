"""Whether each product can be told from the control, how easily, and whether that matters."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ..common.arrays import Array
from ..common.multiplicity import holm
from ..common.pairs import chosen_pairs
from ..errors import require_probability
from ..messages import column, joined, message
from ..study import Discrimination, require_kind
from ..study.wishes import DIFFERENT, NO_RESULT, UNCLEAR, Wish, Wishes, outcome_table, parsed
from . import binomial
from .protocols import GUESSING, inverse_psychometric, pc_from_pd, pd_from_pc, psychometric

FAR_BELOW = 0.01  # guessing does this badly so seldom that the test itself is in doubt


def verdicts(study: Discrimination, *, alpha: float = 0.05) -> pd.DataFrame:
    """Test whether each product differs from the control, and estimate by how much.

    Parameters
    ----------
    study : Discrimination
        A discrimination test, from `sensorykit.read` or `from_counts`.
    alpha : float
        The significance level.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and product. correct and trials are the counts, and effective_trials
        is how many independent trials they are worth. pc is the proportion correct, pd the
        proportion of discriminators and dprime the Thurstonian distance; none goes below guessing.
        lower, upper, pd_lower and pd_upper are their 1 − `alpha` limits. p_unadjusted is the exact
        one-sided binomial test, and p_value has Holm's adjustment for the products. verdict is
        "different", "no clear difference" (not significant) or "no result". note says what is
        unusual.

    See Also
    --------
    wishes : Demonstrate similarity, which "no clear difference" does not.

    Notes
    -----
    With no difference every trial is a guess, so the test counts all replicates. The limits are
    Clopper and Pearson's on the effective trials, which allow for differences between assessors.

    References
    ----------
    Korn and Graubard (1998), Survey Methodology 24, 193-201.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(30, 60, "triangle")
    >>> sk.discrimination.verdicts(study)[["dprime", "p_value"]].round(3).values.tolist()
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
    proportion = binomial.pooled(correct, trials)
    effective = binomial.effective_trials(correct, trials, level)
    lower, upper = binomial.limits(proportion, effective, level)
    # With no difference every trial is a guess, whoever makes it, so replicates count in full.
    unadjusted = binomial.at_least(right, total, GUESSING[protocol])
    p_values = holm(unadjusted)
    index = pd.Index(study.products, name="product")
    notes = [_note(*counts, protocol) for counts in zip(correct.T, trials.T, strict=True)]
    columns = {
        "correct": right.astype(int),
        "trials": total.astype(int),
        "effective_trials": effective,
        "pc": np.maximum(proportion, GUESSING[protocol]),
        "pd": pd_from_pc(proportion, protocol),
        "dprime": inverse_psychometric(proportion, protocol),
        "lower": inverse_psychometric(lower, protocol),
        "upper": inverse_psychometric(upper, protocol),
        "pd_lower": pd_from_pc(lower, protocol),
        "pd_upper": pd_from_pc(upper, protocol),
        "p_unadjusted": unadjusted,
        "p_value": p_values,
        "verdict": np.select([total == 0, p_values <= alpha], [NO_RESULT, DIFFERENT], UNCLEAR),
        "note": column(notes, index),
    }
    return pd.DataFrame(columns, index)


def far_below_chance(right: float, trials: float, protocol: str) -> bool:
    return bool(binomial.at_most(right, trials, GUESSING[protocol]) < FAR_BELOW)


def _note(correct: Array, trials: Array, protocol: str) -> str:
    right, total = correct.sum(), trials.sum()
    if not total:
        return message("There are no answers for this attribute.")
    sentences = []
    if far_below_chance(right, total, protocol):
        sentences.append(
            message(
                "Far fewer answers were correct than guessing gives, so do not rely on this result "
                "until the codes and the answer key have been checked."
            )
        )
        if protocol.endswith("afc"):
            sentences.append(message("The other product may be the stronger."))
    elif right / total < GUESSING[protocol]:
        sentences.append(
            message("Fewer answers were correct than guessing gives on average, so d′ is put at 0.")
        )
    elif right == total:
        sentences.append(message("Every answer was correct, so d′ has no upper limit."))
    if np.count_nonzero(trials) == 1:
        sentences.append(
            message("There is only one assessor, so the results describe that person alone.")
        )
    return joined(sentences)


def wishes(study: Discrimination, wanted: Wishes, *, alpha: float = 0.05) -> pd.DataFrame:
    """Judge each product against the action standards, as in a test for similarity.

    Parameters
    ----------
    study : Discrimination
        A discrimination test, from `sensorykit.read` or `from_counts`.
    wanted : dict
        For each attribute "different", or "similar" with a margin: "similar:1" in d-prime, and
        "similar:30%" or "similar:pd=0.3" in the proportion of discriminators.
    alpha : float
        The greatest chance that any product wrongly meets a standard.

    Returns
    -------
    pandas.DataFrame
        Products × standards. A cell is "met", "missed" (not met) or "undecided" (not demonstrated).

    See Also
    --------
    wish_evidence : The intervals behind each outcome.

    Notes
    -----
    Similarity is demonstrated when the upper limit of the interval at 1 − 2 `alpha` / products is
    within the margin. That is a 90% interval for one product.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(14, 49, "triangle")
    >>> sk.discrimination.wishes(study, {"Difference": "similar:1"}).values.tolist()
    [['met']]
    """
    return outcome_table(wish_evidence(study, wanted, alpha=alpha))


def wish_evidence(study: Discrimination, wanted: Wishes, *, alpha: float = 0.05) -> pd.DataFrame:
    """Give the estimates and intervals that decide the action standards.

    Parameters
    ----------
    study : Discrimination
        A discrimination test, from `sensorykit.read` or `from_counts`.
    wanted : dict
        The action standards, as for `wishes`.
    alpha : float
        The greatest chance that any product wrongly meets a standard.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute and product: wish, the standard; dprime, lower and upper; pd, pd_lower
        and pd_upper; level, that of both intervals; p_value, the test of the standard, adjusted for
        the products; outcome, as in `wishes`; and note.

    See Also
    --------
    wishes : The outcomes alone, and the rule.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.discrimination.from_counts(26, 66, "tetrad")
    >>> evidence = sk.discrimination.wish_evidence(study, {"Difference": "similar:1"})
    >>> evidence[["upper", "outcome"]].round(2).values.tolist()
    [[1.03, 'undecided']]
    """
    require_kind(study, Discrimination)
    tables = {a: _evidence(study, a, w, alpha) for a, w in parsed(study, wanted, alpha).items()}
    return pd.concat(tables, names=["attribute"])


def margin_pc(wish: Wish, protocol: str) -> float:
    """The proportion correct at the margin of an action standard."""
    return float((pc_from_pd if wish.in_pd else psychometric)(wish.margin, protocol))


def _evidence(study: Discrimination, attribute: str, wish: Wish, alpha: float) -> pd.DataFrame:
    tested = int(study.counts(attribute)[1].any(axis=0).sum())
    level = wish.level(alpha, tested)
    table = _against_control(study, attribute, alpha, level)
    if wish.has_margin:
        worth = table["effective_trials"]
        right = worth * (table["correct"] / table["trials"])
        p_values = binomial.at_most(right, worth, margin_pc(wish, study.kind))
        table["p_value"] = np.minimum(tested * p_values, 1)
    lower, upper = ("pd_lower", "pd_upper") if wish.in_pd else ("lower", "upper")
    outcome = wish.outcomes(table["verdict"], table[lower], table[upper])
    sizes = ["dprime", "lower", "upper", "pd", "pd_lower", "pd_upper"]
    table = table.assign(wish=str(wish), level=level, outcome=outcome)
    return table[["wish", *sizes, "level", "p_value", "outcome", "note"]]


def pairwise(
    study: Discrimination, *, alpha: float = 0.05, products: tuple[str, str] | None = None
) -> pd.DataFrame:
    """Test whether one product is easier to tell from the control than another.

    Parameters
    ----------
    study : Discrimination
        A discrimination test, from `sensorykit.read` or `from_counts`.
    alpha : float
        The significance level, for all of an attribute's pairs at once by Bonferroni's rule.
    products : tuple of str, optional
        One pair, in the order wanted. It is still adjusted for all the pairs.

    Returns
    -------
    pandas.DataFrame
        Indexed by attribute, product and other: difference (product minus other, in the proportion
        correct), lower, upper, p_value and dprime_difference.

    See Also
    --------
    verdicts : Each product against the control.

    Notes
    -----
    The test counts assessors, not trials. With one trial each it is close to McNemar's where they
    tried both products, and to Pearson's where they did not. It does not say whether the two
    products could be told from each other.

    Examples
    --------
    >>> import sensorykit as sk
    >>> study = sk.simulate.discrimination(60, products=["A", "B"], dprime=[0, 5])
    >>> sk.discrimination.pairwise(study)["p_value"].lt(0.05).tolist()
    [True]
    """
    require_kind(study, Discrimination)
    require_probability(alpha)
    first, second, index = chosen_pairs(study.products, products)
    tables = {}
    for attribute in study.attributes:
        correct, trials = study.counts(attribute)
        proportion, tested = binomial.pooled(correct, trials), trials.any(axis=0).sum()
        n_pairs = max(tested * (tested - 1) // 2, 1)
        difference = proportion[first] - proportion[second]
        variance, weight = (matrix[first, second] for matrix in _variances(correct, trials))
        z = -ndtri(alpha / 2 / n_pairs)
        with np.errstate(divide="ignore", invalid="ignore"):
            reach = z * np.sqrt(variance / np.maximum(1 - z**2 * weight, 0))
            score = difference / np.sqrt(variance + weight * difference**2)
            dprime = inverse_psychometric(proportion, study.kind)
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
            proportion = binomial.pooled(correct, trials)
            moves, weights = np.diag(proportion * (1 - proportion) / total), np.diag(1 / total)
        else:
            influence, part = binomial.influences(correct, trials), trials / total
            moves, weights = influence.T @ influence, part.T @ part
        # Half an answer's worth of uncertainty keeps an interval open when nobody's answers differ.
        alone = np.diag(moves) + 0.5 / total**2
    variance = np.add.outer(alone, alone) - 2 * moves
    return variance, (np.add.outer(np.diag(weights), np.diag(weights)) + 2 * weights) / 4
