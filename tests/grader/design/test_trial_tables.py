"""Tables as instructors bring them. They are not part of the project."""

from pathlib import Path

import pytest

from tests.grader.design.designed import designed, finding, parts, suspects

TRIAL = Path("../shared/data/trial")
pytestmark = pytest.mark.skipif(not TRIAL.is_dir(), reason=f"{TRIAL} is absent")


def trial(file, target, **choices):
    return designed((TRIAL / file).read_bytes(), target, **choices)


def test_titanic_loses_what_was_recorded_afterwards():
    made = trial("titanic.csv", "survived")
    assert set(suspects(made)) == {"name", "boat", "body"}
    assert (made.rules.task, made.preview.settled.split) == ("classification", "stratified")
    assert made.preview.baselines[0].public == pytest.approx(0.618, abs=0.01)
    assert made.preview.baselines[-1].public > 0.72


def test_the_weather_loses_three_giveaways_and_its_empty_columns():
    made = trial("weather_ww2.csv.gz", "MaxTemp")
    empty = {column.name for column in made.preview.outline.columns if column.type == "empty"}
    assert set(suspects(made)) - empty == {"MAX", "MeanTemp", "MEA"}
    assert (made.rules.task, made.preview.settled.split_column) == ("regression", "Date")


def test_nothing_is_found_in_the_housing():
    made = trial("california_housing.csv.gz", "median_house_value")
    assert made.preview.findings == ()
    assert made.preview.baselines[1].public == pytest.approx(69_000, rel=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_the_zoo_has_seven_classes_and_no_animal_on_both_sides(seed):
    made = trial("zoo.csv", "class_type", seed=seed)
    assert set(suspects(made)) == {"animal_name"}
    assert len(made.publication.loaded.classes) == 7
    train, *boards = (part.drop(columns=["id", "class_type"]) for part in parts(made))
    assert all(train.merge(board).empty and len(board) >= 12 for board in boards)


def test_the_page_views_are_a_forecast_with_a_weekly_season():
    made = trial("wikipedia_page_views.csv", "page_views")
    assert (made.rules.task, made.rules.season) == ("forecasting", 168)
    assert made.preview.baselines[-1].public < made.preview.baselines[0].public / 2


def test_the_load_keeps_its_strong_predictor():
    made = trial("cpu_load.csv", "cpu_usage")
    assert (made.rules.task, suspects(made)) == ("regression", {})


def test_a_forecast_of_a_total_loses_its_parts():
    made = trial("cpu_load.csv", "total_page_views", task="forecasting")
    assert made.publication.columns == ("id", "timestamp", "total_page_views", "cpu_usage")
    assert not finding(made, "known in advance").mended
