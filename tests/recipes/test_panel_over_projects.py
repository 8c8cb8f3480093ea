import numpy as np
import pytest

import sensorykit as sk

RECIPE = "panel_over_projects"


def findings(result):
    changes = result["significant"]
    return set(zip(changes["assessor"].map(result["named"].key()), changes["Finding"], strict=True))


def test_the_three_simulated_changes_are_found_and_nobody_is_named(run_recipe, capsys):
    result = run_recipe(RECIPE)
    assert findings(result) == {
        ("T03", "Improved"),
        ("T07", "Drifted up the scale"),
        ("T10", "Stopped discriminating"),
    }
    when = result["significant"].groupby("Finding")["When"].agg(set)
    assert (when["Improved"], when["Stopped discriminating"]) == ({"From P4 on"}, {"From P5 on"})
    printed = capsys.readouterr().out
    assert not any(name in printed for name in result["named"].assessors)


def test_a_cured_fault_and_an_untidy_history_blame_nobody(run_recipe, makers, capsys):
    frame = makers["projects"](np.random.default_rng(2), changes=False)
    project, assessor = frame["Project"], frame["Assessor"]
    frame.loc[(assessor == "T01") & project.isin(["P2", "P3", "P4", "P5"]), "Sweet":] += 1.5
    frame.loc[project == "P2", ["Thick", "Creamy"]] = np.nan
    is_absent = (assessor == "T02") & (project < "P5") | (assessor == "T04") & (project > "P4")
    is_unreplicated = (project == "P3") & (frame["Replicate"] == 2)
    frame[~is_absent & ~is_unreplicated].to_csv("projects.csv", index=False)
    result = run_recipe(RECIPE, file="projects.csv")
    assert findings(result) == set()
    newcomer = result["named"].assessor_codes()["T02"]
    assert f"fewer than three projects: {newcomer}." in capsys.readouterr().out


def test_an_unknown_project_is_refused(run_recipe):
    with pytest.raises(sk.DataError, match="P5 and P6"):
        run_recipe(RECIPE, projects=["P1", "P2", "P3", "May"])
