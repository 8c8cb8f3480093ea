"""Agreement with the paper, with lme4 and with a separate quadrature."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2

import sensorykit as sk
from sensorykit.common.folders import DATA

# Linander et al., Tables 2 and 3: products A to H by the eight attributes.
TABLE_2 = [
    [65.2, 19.6, 26.1, 13.0, 23.9, 21.7, 97.8, 17.4],
    [20.0, 52.5, 15.0, 40.0, 20.0, 12.5, 65.0, 85.0],
    [5.0, 10.0, 17.5, 25.0, 50.0, 35.0, 47.5, 62.5],
    [2.3, 2.3, 34.1, 34.1, 93.2, 70.5, 50.0, 72.7],
    [12.5, 10.0, 7.5, 15.0, 27.5, 25.0, 50.0, 70.0],
    [41.3, 13.0, 10.9, 21.7, 34.8, 43.5, 47.8, 37.0],
    [67.5, 50.0, 17.5, 25.0, 12.5, 20.0, 95.0, 75.0],
    [90.9, 70.5, 27.3, 13.6, 0.0, 6.8, 22.7, 13.6],
]
TABLE_3 = [
    [0.55, -1.21, -0.91, -1.59, -1.00, -1.10, 2.86, -1.33],
    [-1.19, 0.09, -1.47, -0.36, -1.19, -1.63, 0.54, 1.47],
    [-2.33, -1.81, -1.32, -0.95, 0.00, -0.54, -0.09, 0.45],
    [-2.83, -2.83, -0.58, -0.58, 2.11, 0.76, 0.00, 0.86],
    [-1.63, -1.81, -2.04, -1.47, -0.85, -0.95, 0.00, 0.74],
    [-0.31, -1.59, -1.74, -1.10, -0.55, -0.23, -0.08, -0.47],
    [0.64, 0.00, -1.32, -0.95, -1.63, -1.19, 2.33, 0.95],
    [1.89, 0.76, -0.86, -1.55, -np.inf, -2.11, -1.06, -1.55],
]
# Appendix A: the assessors' effects, as printed.
ASSESSORS = """-0.04086 0.09038 0.2257 -0.2392 0.1588 0.1586 -0.04023 0.1583 0.09083 -0.2388 -0.1727
-0.1057 -0.1721 -0.1056 0.09409 0.02763 0.3612 -0.03988 -0.2391 0.02617 -0.04093 0.02478 -0.1725
0.02424 0.1567"""
SHIPPED = ["appendix_a.csv", "skin_cream.csv"]
SUMMARY = ["consensus", "sd_assessor", "sd_interaction"]


def close(actual, expected, atol=1e-3):
    assert_allclose(np.asarray(actual, dtype=float), np.asarray(expected, dtype=float), 0, atol)


def test_tables_2_and_3(skin_cream):
    close(100 * sk.paired.proportions(skin_cream), TABLE_2, 0.05)
    close(sk.paired.dprime(skin_cream), TABLE_3, 0.005)


def test_appendix_a_full_model():
    fit = sk.paired.fit(sk.datasets.appendix_a(), "response", model="interaction", method="laplace")
    close(fit.loglik, -271.2188, 1e-4)
    close([fit.aic, fit.bic], [562.4375, 602.3522])
    assert fit.n_answers - fit.n_parameters == 390
    probits = np.array([fit.sd_interaction, fit.sd_assessor, fit.consensus]) / np.sqrt(2)
    close(probits, [0.1422, 0.1992, 0.099290])
    printed = [0.268660, -0.202834, -0.099273, 0.005319, 0.005061, -0.099278, 0.325808]
    close(fit.deviations["deviation"][:7] / np.sqrt(2), printed)


def test_appendix_a_assessor_model_and_test():
    study = sk.datasets.appendix_a()
    fit = sk.paired.fit(study, "response", model="assessor", method="laplace")
    close(fit.consensus, 0.139)
    alphas = [0.376087, -0.283513, -0.138911, 0.006969, 0.006852, -0.138837, 0.455908, -0.284554]
    close(fit.deviations["deviation"], alphas)
    close(fit.assessors["dprime"] - fit.consensus, ASSESSORS.split())
    row = sk.paired.tests(study, method="laplace", n_resamples=0).loc["response", "interaction"]
    close(row[["statistic", "p_chi2", "p_value"]], [0.05112213, 0.8211221, 0.8211221 / 2])


@pytest.fixture(scope="module", params=[*SHIPPED, "interaction.csv", "tone_mapping.csv"])
def case(request):
    """A study, its fits, and its rows of each reference table."""
    file, folder, data = request.param, Path(__file__).parent / "reference", DATA
    if file not in SHIPPED:
        shared = request.getfixturevalue("shared")
        folder = shared / "reference"
        data = shared / "data" / ("made" if file == "interaction.csv" else "public")
    study = sk.read(data / file, kind="paired")

    @cache
    def fit(attribute, model, nodes=25):
        return sk.paired.fit(
            study, attribute, model=model, method="laplace" if nodes == 1 else "exact"
        )

    def rows(name):
        table = pd.read_csv(folder / f"paired_{name}.csv", dtype={"assessor": str, "product": str})
        table = table[table["file"] == file]
        assert len(table)
        return table

    return study, fit, rows


def test_exact_fits(case):
    _, fit, rows = case
    for _, row in rows("exact_fits").iterrows():
        ours = fit(row.attribute, row.model)
        assert ours.converged and ours.model == row.model
        close(ours.loglik, row.loglik, 1e-4)
        close([getattr(ours, name) for name in SUMMARY], row[SUMMARY])
        assert (ours.sd_assessor == 0) == (row.sd_assessor == 0)
        assert (ours.sd_interaction == 0) == (row.sd_interaction == 0)


def test_exact_products(case):
    _, fit, rows = case
    columns = ["dprime", "se", "lower", "upper"]
    for key, table in rows("exact_products").groupby(["attribute", "model"]):
        close(fit(*key).products.loc[table["product"], columns], table[columns])


def test_lme4(case):
    _, fit, rows = case
    keys = ["attribute", "model", "nAGQ"]
    for _, row in rows("lme4_fits").fillna(0).iterrows():
        names = ["loglik", *SUMMARY]
        close([getattr(fit(*row[keys]), name) for name in names], row[names])
    for key, table in rows("lme4_products").groupby(keys):
        close(fit(*key).products.loc[table["product"], "dprime"], table["dprime"])
    for key, table in rows("lme4_assessors").groupby(keys):
        close(fit(*key).assessors.loc[table["assessor"], "dprime"], table["dprime"])


def test_likelihood_ratios_and_the_choice_of_model(case):
    study, _, rows = case
    table = sk.paired.tests(study, n_resamples=0)
    for attribute, fits in rows("exact_fits").groupby("attribute"):
        glm, assessor, interaction = (row for _, row in fits.iterrows())
        gains = [
            interaction.loglik - assessor.loglik,
            assessor.loglik - glm.loglik,
            assessor.loglik - assessor.loglik_equal_products,
            glm.loglik - glm.loglik_equal_products,
        ]
        statistics, ours = 2 * np.array(gains), table.loc[attribute]
        df = [1, 1, len(study.products) - 1, len(study.products) - 1]
        close(ours[["statistic", "df", "p_chi2"]].T, [statistics, df, chi2.sf(statistics, df)])
        mixture = np.where(statistics > 0, chi2.sf(statistics, 1) / 2, 1)[:2]
        close(ours["p_value"][:2], mixture)
        expected = "interaction" if mixture[0] < 0.05 else "assessor"
        assert sk.paired.fit(study, attribute).model == expected
