from importlib import import_module
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from sklearn.metrics import roc_auc_score, silhouette_score

from grader.feedback.disclosure import evidence_of
from grader.plots.canvas import Canvas
from grader.plots.feedback import Setting, offered
from grader.plots.sample import MOST_ROWS
from grader.plots.scene import read_scene
from grader.rules import Rules
from grader.solution import load_solution
from grader.tasks import TASKS

pytestmark = pytest.mark.filterwarnings("error")

ROWS = 120
HOSTILE = r"$\nope{$" + "W" * 300 + "\x07"
noise = np.random.default_rng(0).normal(size=(3, 2 * ROWS))
steps = np.arange(2 * ROWS)
SIDE = (noise[0] > 0).astype(int)
PLANE = {"a": noise[0], "b": noise[1]}


class Case:
    """The first half of the rows is for training. Of the others, every second is public."""

    def __init__(self, task, metric, features, labels, predictions, usage=("Public", "Private")):
        table = pd.DataFrame(features | {"y": labels}).rename_axis("id")
        half = len(table) // 2
        self.task, self.features, self.predictions = TASKS[task], len(features), predictions[half:]
        train = table[:half] if self.task.supervised else table[:half].drop(columns="y")
        truth = table[half:][["y"]].assign(Usage=np.resize(usage, half))
        files = truth, train, table[half:].drop(columns="y")
        truth, train, test = (file.to_csv().encode() for file in files)
        self.solution = load_solution(truth, Rules(task, (metric,)), train, test)
        self.scene = read_scene(train, test, "id", "y", in_time_order=self.task.in_time_order)

    def plots(self, revealed):
        takes, rows = self.solution.metrics[0].takes, self.solution.public_rows
        setting = Setting(takes, self.features, rows, revealed)
        plots = offered(self.task.submission_plots, setting)
        return {plot.name: plot for plot in plots if not plot.obstacle(setting)}

    def pictures(self, revealed):
        evidence = evidence_of(self.solution, self.predictions, revealed=revealed)
        plots = self.plots(revealed).items()
        return {name: plot.render(self.scene, evidence, False) for name, plot in plots}

    def drawn(self, name, revealed=False):
        module, function = self.plots(revealed)[name].drawing.split(":")
        evidence = evidence_of(self.solution, self.predictions, revealed=revealed)
        canvas = Canvas(dark=True)
        getattr(import_module(f"grader.plots.{module}"), function)(canvas, self.scene, evidence)
        return canvas


def texts(artists):
    return [artist.get_text() for artist in artists]


ORDINARY = {
    "labels": ("classification", "accuracy", PLANE, SIDE, (noise[0] > 0.3).astype(int)),
    "probabilities": ("classification", "roc_auc", PLANE, SIDE, noise[0] + noise[2]),
    "regression": ("regression", "rmse", {"a": noise[0]}, noise[0] + noise[1], noise[0]),
    "forecast": ("forecasting", "rmse", {"day": steps}, noise[0], noise[1]),
    "clusters": ("clustering", "ari", PLANE, SIDE, SIDE),
}
WILD = np.resize([np.nan, 1e308, -1e308, 1, 2, 3, 4], 2 * ROWS)
TEXT = {HOSTILE: [f"{HOSTILE}{step % 9}" for step in steps]}
NAMES = np.array([f"{HOSTILE}{number}" for number in range(100)])
AWKWARD = {
    "100 hostile classes": (
        *("classification", "accuracy", TEXT | {"w": WILD}),
        *(NAMES[steps % 100], steps % 97),
    ),
    "probabilities of many": (
        *("classification", "log_loss", {}),
        *(NAMES[steps % 7], np.full((2 * ROWS, 7), 1 / 7)),
    ),
    "an empty test column": (
        *("classification", "roc_auc", PLANE | {"a": np.where(steps < ROWS, steps, np.nan)}),
        *(SIDE, noise[0]),
    ),
    "text against numbers": ("regression", "mae", TEXT, noise[0], noise[0] * 1e99),
    "constants": ("regression", "mae", {"a": 1}, np.ones(2 * ROWS), np.ones(2 * ROWS)),
    "one step": ("forecasting", "mae", {}, [1.0, 2.0], np.array([1.0, 3.0])),
    "a cluster each": ("clustering", "ari", {"w": WILD} | PLANE, SIDE, steps % ROWS),
    "clusters of text": ("clustering", "ari", TEXT, SIDE, SIDE),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_tables_give_pictures_of_the_same_size(case):
    pictures = Case(*AWKWARD[case]).pictures(revealed=True)
    assert pictures
    for png in pictures.values():
        pixels = imread(BytesIO(png))
        assert (pixels.shape, pixels[..., 3].max()) == ((800, 1400, 4), 1)


@pytest.mark.parametrize(
    ("case", "before", "added"),
    [
        ("labels", ["confusion", "predictions"], []),
        ("probabilities", ["confusion", "predictions"], ["roc"]),
        ("regression", ["predictions"], ["residuals", "predicted-against-true"]),
        ("forecast", ["forecast"], []),
        ("clusters", ["clusters", "silhouette"], []),
    ],
)
def test_what_the_reveal_adds(case, before, added):
    case = Case(*ORDINARY[case])
    assert (list(case.plots(False)), list(case.plots(True))) == (before, before + added)


@pytest.mark.parametrize("case", ORDINARY)
def test_before_the_reveal_only_the_matrix_knows_a_label_or_which_rows_are_public(case):
    task, metric, features, labels, predictions = ORDINARY[case]
    is_private = (steps >= ROWS) & (steps % 2 == 1)
    usual = Case(*ORDINARY[case])
    other_private = Case(task, metric, features, np.where(is_private, 1, labels), predictions)
    other_public = Case(*ORDINARY[case], usage=("Private", "Public", "Public", "Ignored"))

    seen = usual.pictures(False)
    assert other_private.pictures(False) == seen
    changed = {name for name, png in other_public.pictures(False).items() if png != seen[name]}
    assert changed == {"confusion"} & set(seen)
    if usual.task.supervised:
        assert other_private.pictures(True) != usual.pictures(True)


def test_the_matrix_shows_its_counts_with_precision_above_and_recall_beside():
    labels, predicted = steps % 4 // 2, (steps % 8 > 5).astype(int)
    canvas = Case("classification", "accuracy", PLANE, labels, predicted).drawn("confusion")
    written = {
        (round(t.get_position()[0]), round(t.get_position()[1])): t for t in canvas.axes.texts
    }
    rows = [[written[x, y].get_text() for x in (0, 1, 2) if (x, y) in written] for y in (-1, 0, 1)]
    assert rows == [["67%", "100%"], ["30", "0", "100%"], ["15", "15", "50%"]]


def test_the_plane_is_shaded_as_predicted():
    axes = Case(*ORDINARY["labels"]).drawn("predictions").axes
    shades = axes.images[0].get_array()
    across = np.linspace(*axes.get_xlim(), shades.shape[1])
    assert shades[:, across < -0.3].max() == 0
    assert shades[:, across > 0.9].min() == 1


def test_the_roc_curve_gives_its_area():
    legend = Case(*ORDINARY["probabilities"]).drawn("roc", revealed=True).figure.legends[0]
    area = roc_auc_score(SIDE[ROWS:], (noise[0] + noise[2])[ROWS:])
    assert texts(legend.get_texts()) == [f"1: {area:.2f}"]


def test_residuals_are_true_minus_predicted():
    dots = Case(*ORDINARY["regression"]).drawn("residuals", revealed=True).axes.collections[0]
    assert np.allclose(dots.get_offsets(), noise[:2, ROWS:].T)


def test_a_few_wild_predictions_leave_the_picture_and_are_counted():
    wild = np.where(steps % 40 == 0, 1e9, noise[0])
    axes = Case("regression", "rmse", {"a": noise[0]}, noise[0], wild).drawn("predictions").axes
    assert axes.get_ylim()[1] < 10
    assert axes.get_title().startswith("3% of the predictions")


def test_the_truth_joins_a_forecast_at_the_reveal():
    case = Case(*ORDINARY["forecast"])
    before, after = (case.drawn("forecast", revealed).axes.lines for revealed in (False, True))
    assert np.allclose([line.get_ydata() for line in before], [noise[0, :ROWS], noise[1, ROWS:]])
    assert np.allclose(after[1].get_ydata(), noise[0, ROWS:])


def test_clusters_have_their_centres_and_silhouettes():
    case, points, sides = Case(*ORDINARY["clusters"]), noise[:2, ROWS:].T, SIDE[ROWS:]
    largest = points[sides == np.bincount(sides).argmax()]
    badge = case.drawn("clusters").axes.texts[0]
    assert (badge.get_text(), badge.get_position()) == ("A", pytest.approx(largest.mean(axis=0)))
    assert f"{silhouette_score(points, sides):.2f}" in case.drawn("silhouette").axes.get_xlabel()


def test_of_100_000_rows_a_sample_is_drawn_each_with_its_own_prediction():
    x = np.arange(200_000.0)
    case = Case("regression", "rmse", {"x": x}, x, 2 * x)
    across, up = case.drawn("predictions").axes.lines[0].get_data()
    assert len(across) == MOST_ROWS
    assert (up == 2 * across).all()
