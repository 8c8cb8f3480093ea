"""The answers and hints of lesson 04."""

import numpy as np
from scipy.stats import norm

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Number, choice, formula
from sensorykit.paired import psychometric


def exercise_1() -> Exercise:
    return choice(
        "a",
        b="More answers are more evidence. Raise the trials in the widget and watch the lines.",
        c="Shrinkage depends on how much evidence there is. Move the trials in the widget.",
    )


def exercise_2() -> Exercise:
    fit = sk.paired.fit(sk.datasets.skin_cream(), "Sticky 0 min", model="assessor")
    return Number(
        fit.sd_assessor,
        'Fit with model="assessor", and ask the fit for sd_assessor.',
        [
            (0.0, 'The GLM has no assessor effect. Fit with model="assessor".'),
            (
                fit.assessors["dprime"].std(),
                "The assessors' estimates are shrunk, so their SD is too small. Use sd_assessor.",
            ),
            (fit.sd_assessor**2, "That is the variance. The SD is its square root."),
        ],
        tolerance=0.02,  # the Laplace approximation, the paper's own, is right too
    )


def exercise_3() -> Exercise:
    stretch = np.sqrt(1 + 1.5**2 / 2)
    return Number(
        2 / stretch,
        "Divide the d-prime by the square root of 1 + SD² / 2, or simulate many assessors.",
        [
            (2 * stretch, "Pooling moves a d-prime towards 0, so divide."),
            (2 / np.sqrt(1 + 1.5**2), "Halve the squared SD before you add 1."),
            (2.0, "That is the typical assessor's. Pooling does not leave it unchanged."),
            (psychometric(2 / stretch), "That is the pooled proportion. Turn it into a d-prime."),
        ],
        tolerance=0.02,
    )


def exercise_4() -> Exercise:
    effect = np.linspace(-6, 6, 1201)
    probability = psychometric(effect)
    return Number(
        effect[np.argmax(probability**6 * norm.pdf(effect))],
        "Multiply the probability of six choices by the normal density, and find the peak.",
        [
            (np.inf, "That is what their own answers say. The model shrinks it."),
            (6.0, "That is the edge of the grid. Multiply by the normal density first."),
            (effect[np.argmax(probability * norm.pdf(effect))], "That is for one answer, not six."),
        ],
        tolerance=0.02,
    )


def exercise_5() -> Exercise:
    return formula(
        lambda delta, effects: psychometric(delta + np.array(effects)).mean(),
        [(2, [-2, 0, 2]), (1, [0]), (-1, [0.5, 1.5]), (0.5, [-1, -0.5, 0, 1, 3])],
        "For each b in effects, append sk.paired.psychometric(delta + b). Then return the mean.",
        [
            (
                lambda delta, effects: psychometric(delta + effects[0]),
                "That is the first assessor alone. Indent return less, to put it after the loop.",
            ),
            (
                lambda delta, effects: psychometric(delta + effects[-1]),
                "That is the last assessor alone. Make the list before the loop, and append in it.",
            ),
            (
                lambda delta, effects: psychometric(delta + np.mean(effects)),
                "That is the typical assessor. Average the probabilities, and not the effects.",
            ),
        ],
    )
