import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from grader.plots import training
from grader.plots.canvas import Canvas
from grader.plots.sample import MOST_ROWS, read_sample
from grader.tasks import TASKS

pytestmark = pytest.mark.filterwarnings("error")

ROWS = 300
BAD_MATHTEXT = r"$\nope{$"
noise = np.random.default_rng(0).normal(size=(4, ROWS))
steps = np.arange(ROWS)

AWKWARD_TABLES = {
    "no feature": {"y": steps % 3},
    "one row": {"x": [1], "y": [2]},
    "text only": {BAD_MATHTEXT: [f"{BAD_MATHTEXT}{n % 9}" for n in steps], "y": steps % 100},
    "gaps and dates": {
        "when": pd.date_range("2020", periods=ROWS, tz="Asia/Tokyo").where(steps % 7 > 0),
        "empty": None,
        "constant": 1,
        "wild": np.resize([np.inf, 1e308, -1e308, np.nan, 1, 2], ROWS),
        "a very long name " * 9: np.where(steps % 5, noise[0], np.nan),
        "other": noise[1],
        "y": noise[2],
    },
}


def csv(columns):
    return pd.DataFrame(columns).to_csv(index_label="id").encode()


def drawn(drawing, columns):
    canvas = Canvas(dark=False)
    drawing(canvas, read_sample(csv(columns), "id", "y"))
    return canvas


def axis_labels(drawing, columns):
    axes = drawn(drawing, columns).axes
    return axes.get_xlabel(), axes.get_ylabel()


def legend(canvas):
    return [text.get_text() for text in canvas.figure.legends[0].get_texts()]


@pytest.mark.parametrize("table", AWKWARD_TABLES)
@pytest.mark.parametrize("task", TASKS)
def test_any_table_gives_a_transparent_picture_of_the_same_size(task, table):
    png = TASKS[task].plot.render(csv(AWKWARD_TABLES[table]), "id", "y", False)
    pixels = imread(BytesIO(png))
    assert pixels.shape == (800, 1400, 4)
    assert pixels[0, 0, 3] == 0
    assert pixels[..., 3].max() == 1


def test_classes_are_shown_over_the_two_columns_that_part_them():
    columns = {"a": noise[0], "b": noise[1], "name": [f"n{n}" for n in steps], "c": noise[2]}
    inside = noise[1] ** 2 + noise[2] ** 2 < 1
    assert axis_labels(training.draw_classes, columns | {"y": inside}) == ("b", "c")


def test_a_single_feature_is_shown_against_the_class():
    assert axis_labels(training.draw_classes, {"x": noise[0], "y": steps % 2}) == ("x", "y")


def test_labels_stay_text():
    labels = [BAD_MATHTEXT, "01", "NA", "_hidden"]
    columns = {"a": noise[0], "b": noise[1], "y": np.resize(labels, ROWS)}
    canvas = drawn(training.draw_classes, columns)
    assert legend(canvas) == labels
    assert canvas.png()


def test_of_100_classes_the_commonest_are_named():
    classes = np.concatenate([np.arange(100), np.resize([10, 20, 30, 40, 50], 200)])
    canvas = drawn(training.draw_classes, {"a": noise[0], "b": noise[1], "y": classes})
    assert legend(canvas) == ["10", "20", "30", "40", "50", "95 others"]


def test_a_regression_shows_its_strongest_column_even_if_it_curves():
    columns = {"weak": noise[0], "curved": noise[1], "y": 0.3 * noise[0] + noise[1] ** 2}
    assert axis_labels(training.draw_relation, columns) == ("curved", "y")


def test_a_forecast_runs_along_the_dates_that_are_in_order():
    days = pd.date_range("2020", periods=ROWS)
    columns = {"born": days[::-1], "day": days, "y": noise[0]}
    assert axis_labels(training.draw_history, columns) == ("day", "y")


def test_a_clustering_of_many_columns_is_projected():
    labels = axis_labels(training.draw_cloud, dict(zip("abcd", noise, strict=True)))
    assert labels == ("principal component 1", "principal component 2")


def test_a_million_rows_are_sampled_from_end_to_end_and_stay_in_order():
    train = b"id,y\n" + b"0,1\n" * 1_000_000
    rows = read_sample(train, "id", "y").cells.index
    assert len(rows) == pytest.approx(MOST_ROWS, rel=0.1)
    assert rows.is_monotonic_increasing
    assert rows[0] < 10_000 < 990_000 < rows[-1]


def test_threads_draw_both_themes_without_touching_global_settings():
    train = csv({"x": noise[0], "y": noise[1]})
    before = matplotlib.rcParams.copy()

    def render(dark):
        return TASKS["regression"].plot.render(train, "id", "y", dark)

    with ThreadPoolExecutor(4) as threads:
        light, dark, light_again, dark_again = threads.map(render, [False, True] * 2)
    assert light == light_again != dark == dark_again
    assert matplotlib.rcParams.copy() == before


def test_importing_the_registry_loads_no_heavy_library():
    code = "import sys, grader.plots; print({'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
