"""The answers and hints of lesson 04."""

import numpy as np
from scipy.stats import norm

import sensorykit as sk
from sensorykit.course.exercise import Exercise, Number, choice
from sensorykit.paired import psychometric


def exercise_1() -> Exercise:
    return choice(
        "a",
        b="More answers are more evidence. Raise the trials in the widget and watch the lines.",
        c="The pull depends on how much evidence there is. Move the trials in the widget.",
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
        tolerance=0.02,  # Laplace's method, the paper's own, is right too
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
            (psychometric(2 / stretch), "That is the pooled share. Turn it into a d-prime."),
        ],
        tolerance=0.02,
    )


def exercise_4() -> Exercise:
    effect = np.linspace(-6, 6, 1201)
    chance = psychometric(effect)
    return Number(
        effect[np.argmax(chance**6 * norm.pdf(effect))],
        "Multiply the chance of six choices by the bell curve, and find where that peaks.",
        [
            (np.inf, "That is what their own answers say. The bell curve pulls it in."),
            (6.0, "That is the edge of the grid. Multiply by the bell curve first."),
            (effect[np.argmax(chance * norm.pdf(effect))], "That is for one answer, not six."),
        ],
        tolerance=0.02,
    )
