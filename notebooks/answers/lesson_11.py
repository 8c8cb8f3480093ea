"""The answers and hints of lesson 11."""

from scipy.stats import chi2, f

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Number, choice


def exercise_1() -> Exercise:
    return choice(
        "b",
        a="Table 3 needs only how often each cream was chosen, and those counts are the paper's.",
        c="The appendix's data were simulated in the paper too, and we have the very same ones.",
    )


def exercise_2() -> Exercise:
    def statistic(method: str) -> float:
        full, simple = (
            sk.paired.fit(sk.datasets.appendix_a(), "response", model=model, method=method).loglik
            for model in ("interaction", "assessor")
        )
        return 2 * (full - simple)

    return Number(
        chi2.sf(statistic("exact"), 1),
        'Run sk.paired.tests on the appendix with method="exact", and read p_chi2.',
        [
            (chi2.sf(statistic("laplace"), 1), 'That is the paper\'s. Use method="exact".'),
            (chi2.sf(statistic("exact"), 1) / 2, "That is p_value, which is halved. Read p_chi2."),
            (statistic("exact"), "That is the statistic. Read p_chi2."),
        ],
    )


def exercise_3() -> Exercise:
    test = sk.profile.permutation_test(
        sk.simulate.profile(8, 5, 2), methods="ten_berge", scheme="simulated_equal", n_jobs=1
    )
    critical = test.critical_values(0.01).iloc[0, 0]
    return Number(
        critical,
        "Simulate a study of that size, test it, and ask the test for critical_values(0.01).",
        [
            (f.isf(0.01, 4, 28), "That is from the F distribution, which does not apply here."),
            (test.critical_values(0.05).iloc[0, 0], "That is for 5%. Ask for 0.01."),
        ],
        tolerance=0.15 * critical,
    )
