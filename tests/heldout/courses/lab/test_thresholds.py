"""A few of the installs that benchmarks/thresholds.py measures by the hundred."""

import pytest

from benchmarks.thresholds import TWIN, challenge_parts, measure_part, passing
from tests.grader.pipelines.building import pipeline_sandbox

SECRETS = range(3)
POINTS = {
    "spiral": {"right": 2, "five_neighbours": 2, "one_neighbour": 1, "starter": 0, "constant": 0},
    "page-views": {"right": 2, "right_with_windows": 2, "starter": 0, "constant": 0},
}


@pytest.mark.parametrize("part", challenge_parts(), ids=lambda part: part["slug"])
def test_each_model_reaches_the_steps_it_should_and_no_others(part):
    shortfalls = measure_part(pipeline_sandbox(), part, SECRETS)
    for step in part["steps"]:
        assert passing(shortfalls[step["baseline"], TWIN]) == 1
        for model, points in POINTS[part["slug"]].items():
            deserved = points >= step["points"]
            assert passing(shortfalls[step["baseline"], model]) == deserved, (model, step)
