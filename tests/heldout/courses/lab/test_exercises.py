import os
import tomllib
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np
import pytest

from challenges.builtin.recipes import spiral, weather
from grader.exercises import files_named, prepare, run_exercise
from grader.sandbox import Limits
from tests.grader.exercises.building import sandbox

LAB = resources.files("heldout.courses") / "labs" / "evaluating-models"
SOLUTIONS = Path(__file__).parent / "solutions"
PARTS = tomllib.loads((LAB / "assignment.toml").read_text(encoding="utf-8"))["parts"]
EXERCISES = [part["slug"] for part in PARTS if part["kind"] == "exercise"]
DATA = {"spiral.csv": spiral, "weather.csv": weather}
# After a change to the lab, try more: LAB_SECRETS=40.
SECRETS = range(int(os.environ.get("LAB_SECRETS", 1)))

# The share of the part's points, the same on every install.
MARKS = {
    "classification-metrics": {
        "right": 1,
        "absent_classes_counted": 31 / 40,
        "undefined_values_skipped": 35 / 40,
        "f1_of_the_averages": 30 / 40,
        "precision_and_recall_swapped": 20 / 40,
        "micro_average": 10 / 40,
        "constants": 4 / 40,
        "not_by_hand": 0,
    },
    "regression-metrics": {
        "right": 1,
        "errors_cancel": 21 / 30,
        "mse_for_rmse": 20 / 30,
        "squared_correlation": 20 / 30,
        "constants": 4 / 30,
        "not_by_hand": 0,
    },
    "learning-curve": {
        "right": 1,
        "scored_on_training_rows": 0,
        "mse_for_rmse": 0,
        "last_rows": 0,
        "constants": 0,
    },
    "overfitting": {
        "right": 1,
        "words_swapped": 14 / 20,
        "scored_on_training_rows": 6 / 20,
        "constants": 2 / 20,
    },
    "k-means": {
        "right": 1,
        "lowest_inertia": 14 / 21,
        "centres_are_points": 14 / 21,
        "constants": 2 / 21,
    },
    "forecasting": {
        "right": 1,
        "scored_on_training_rows": 15 / 21,
        "last_window_missing": 8 / 21,
        "constants": 4 / 21,
    },
}


@cache
def exercise(slug, secret):
    source = (LAB / "parts" / f"{slug}.py").read_bytes()
    rng = np.random.default_rng(secret)
    files = {name: DATA[name].draw_files(rng).train for name in files_named(source)}
    return prepare(sandbox(), source, files, secret, Limits())


def hand_in(slug, file, secret=0):
    prepared = exercise(slug, secret)
    return run_exercise(sandbox(), prepared, file, "lab.py", Limits(), with_hidden=True)


def solution(slug, name):
    return (SOLUTIONS / slug / f"{name}.py").read_bytes()


def test_every_exercise_and_every_solution_has_a_mark_here():
    on_disk = {slug: {path.stem for path in (SOLUTIONS / slug).glob("*.py")} for slug in EXERCISES}
    assert on_disk == {slug: set(marks) for slug, marks in MARKS.items()}


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize(("slug", "name"), [(slug, name) for slug in MARKS for name in MARKS[slug]])
def test_a_solution_gets_its_mark(slug, name, secret):
    attempt = hand_in(slug, solution(slug, name), secret)
    assert attempt.share == pytest.approx(MARKS[slug][name]), attempt.failed
    if name == "not_by_hand":
        assert "sklearn.metrics" in attempt.rejection
    else:
        # A wrong solution must lose by its mistake, and not by a slip in its file.
        assert not attempt.rejection
        assert not any(case.traceback for case in attempt.feedback.cases)


@pytest.mark.parametrize("slug", EXERCISES)
def test_the_skeleton_loads_and_earns_nothing(slug):
    skeleton = exercise(slug, 0).skeleton
    compile(skeleton, "skeleton.py", "exec")
    assert hand_in(slug, skeleton.encode()).share == 0


@pytest.mark.parametrize("slug", EXERCISES)
def test_the_visible_cases_carry_at_most_a_fifth_of_the_points(slug):
    cases = exercise(slug, 0).cases
    visible = sum(case.points for case in cases if not case.hidden)
    assert 0 < visible <= sum(case.points for case in cases) / 5
