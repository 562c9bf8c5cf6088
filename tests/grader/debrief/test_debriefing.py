from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import accuracy_score

from grader.debrief import plots
from grader.debrief.boards import movement_panel, scores_panel
from grader.debrief.debriefing import debrief
from grader.debrief.ensemble import choose
from grader.debrief.panel import Attempt, Finish
from grader.grading import score_predictions
from grader.plots.canvas import Canvas
from grader.rules import CustomMetric, Rules
from grader.solution import load_solution
from grader.sources import read_source

ROWS = 400
TEST = b"id,x\n" + b"".join(b"%d,%d\n" % (row, row % 17) for row in range(ROWS))
LABELS = np.arange(ROWS) % 2
ACCURACY = Rules("classification", ("accuracy",))
OWN_METRIC = """
def score(solution, submission, row_id_column_name):
    return float((solution["y"] - submission["y"]).abs().mean())
"""
PNG = Canvas.png


@pytest.fixture(autouse=True)
def _quick_pictures(monkeypatch):
    monkeypatch.setattr(Canvas, "png", lambda canvas: b"picture")


def solution_of(truth, rules):
    rows = (f"{n},{y},{'Public' if n < ROWS / 2 else 'Private'}\n" for n, y in enumerate(truth))
    train = b"id,x,y\n400,1,0\n401,2,1\n" if rules.custom else None
    return load_solution(("id,y,Usage\n" + "".join(rows)).encode(), rules, train, TEST)


def debrief_of(solution, files):
    metric = solution.metrics[0]
    sign = -1 if metric.higher_is_better else 1
    scored = [score_predictions(solution, file) for file in files]
    public, private = np.array([(s.public[metric.name], s.private[metric.name]) for s in scored]).T
    public_ranks = (sign * public).argsort(kind="stable").argsort() + 1
    finishes = [
        Finish(n, rank, public_ranks[n], public[n], private[n], 1 + n % 5, n, n, public[n])
        for rank, n in enumerate((sign * private).argsort(kind="stable"), start=1)
    ]
    attempts = [Attempt(n, 60 * n, public[n], private[n]) for n in range(len(files))]
    return debrief(solution, finishes, attempts, files.__getitem__, lambda: read_source(TEST))


def guesses(teams, wrong=0.25, classes=2, seed=0):
    rng, truth = np.random.default_rng(seed), np.arange(ROWS) % classes
    return [(truth + (rng.random(ROWS) < wrong)) % classes for _ in range(teams)]


def noisy(teams, truth):
    return list(truth + np.random.default_rng(0).normal(0, 0.4, (teams, *truth.shape)))


def chances(teams, classes):
    raw = np.exp(5 * np.array(noisy(teams, np.eye(classes)[np.arange(ROWS) % classes])))
    return list(raw / raw.sum(axis=2, keepdims=True))


KINDS = {
    "labels": (LABELS, ACCURACY, guesses),
    "100 classes": (np.arange(ROWS) % 100, ACCURACY, lambda n: guesses(n, classes=100)),
    "raw scores": (LABELS, Rules("classification", ("roc_auc",)), lambda n: noisy(n, LABELS - 0.5)),
    "chances": (
        np.arange(ROWS) % 3,
        Rules("classification", ("log_loss",)),
        lambda n: chances(n, 3),
    ),
    "numbers": (LABELS, Rules("regression", ("rmse",)), lambda n: noisy(n, LABELS)),
    "forecast": (LABELS, Rules("forecasting", ("mae",)), lambda n: noisy(n, LABELS)),
    "clusters": (LABELS, Rules("clustering", ("ari",)), guesses),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("teams", [1, 3, 30])
def test_every_task_and_size_has_its_panels(kind, teams):
    truth, rules, files = KINDS[kind]
    made = debrief_of(solution_of(truth, rules), files(teams))
    panels = (made.scores, made.movement, made.progress, made.misses, made.ensemble)
    drawn = [True, teams > 1, True, True, teams > 1 and kind != "clusters"]
    assert [panel.picture is not None for panel in panels] == drawn
    assert all(p.headline.endswith(".") and "nan" not in p.headline + p.reading for p in panels)
    if teams == 30 and kind != "clusters":  # their errors are independent, so they cancel
        assert made.ensemble.headline.endswith(("beats the winner.", "that could be luck."))
        # A mean of probabilities is only sure to beat its members' average log loss.
        assert int(made.ensemble.facts[0].value.split()[0]) <= (15 if kind == "chances" else 1)


def test_two_thousand_teams_are_drawn_in_both_themes(monkeypatch):
    monkeypatch.setattr(Canvas, "png", PNG)
    made = debrief_of(solution_of(LABELS, ACCURACY), guesses(2_000))
    light, dark = (
        Image.open(BytesIO(b64decode(png))) for png in vars(made.scores.picture).values()
    )
    assert light.size == dark.size == (1400, 800)
    assert light.tobytes() != dark.tobytes()
    assert made.misses.facts[2].value == "2,000 teams"


def test_the_ensemble_is_chosen_without_a_private_label():
    files = guesses(30, wrong=0.4)
    other = np.concatenate([LABELS[:200], files[0][200:]])
    one, two = (
        choose(solution_of(y, ACCURACY), range(30), files.__getitem__) for y in (LABELS, other)
    )
    assert (one.members, one.public) == (two.members, two.public)
    majority = np.mean(files[: one.members], axis=0) > 0.5
    assert one.private == pytest.approx(accuracy_score(LABELS[200:], majority[200:]))
    assert two.private != one.private


def test_the_same_file_votes_once():
    made = debrief_of(solution_of(LABELS, ACCURACY), guesses(2) * 5)
    assert made.ensemble.headline == "This class makes no ensemble."


def test_a_small_difference_is_not_called():
    files = [guesses(1)[0] for _ in range(3)]
    for team, file in enumerate(files):
        file[200 + np.flatnonzero(file[200:] != LABELS[200:])[team]] ^= 1
    made = debrief_of(solution_of(LABELS, ACCURACY), files)
    assert (
        made.ensemble.headline == "The vote of the best 3 teams is behind, but that could be luck."
    )


def test_a_custom_metric_scores_the_ensemble_and_claims_no_margin():
    rules = Rules(
        "regression", ("custom",), custom=CustomMetric("Own", OWN_METRIC, False, "number")
    )
    made = debrief_of(solution_of(LABELS, rules), noisy(3, LABELS))
    assert (
        made.ensemble.headline
        == "The mean of the best 3 teams is ahead of the winner, maybe by luck."
    )


def test_the_rows_that_everyone_missed_are_found():
    files = guesses(20, wrong=0.1)
    for file in files:
        file[[7, 301]] = 0
    made = debrief_of(solution_of(LABELS, ACCURACY), files)
    assert made.misses.headline == "2 of 400 rows were missed by 90% of teams or more."
    assert made.hard_rows.header == ("id", "x", "true y", "top teams said", "missed by")
    assert made.hard_rows.rows[:2] == (
        ("7", "7", "1", "0", "100%"),
        ("301", "12", "1", "0", "100%"),
    )


def test_clusters_are_missed_whatever_they_are_called_and_only_with_true_groups():
    swapped = 1 - LABELS
    swapped[5] ^= 1
    made = debrief_of(solution_of(LABELS, Rules("clustering", ("ari",))), [swapped, 1 - swapped])
    assert made.misses.headline == "1 of 400 rows was missed by every team."
    made = debrief_of(solution_of(LABELS, Rules("clustering", ("silhouette",))), [swapped])
    assert (made.misses.picture, made.hard_rows) == (None, None)


def test_a_trend_is_claimed_only_where_there_is_one():
    finishes = [Finish(n, n, 13 - n, 0.5, 0.5, n, n, n, 0.5) for n in range(1, 13)]
    assert movement_panel(finishes).headline.endswith("submitted often tended to fall.")
    mixed = [replace(each, entries=1 + each.rank % 2) for each in finishes]
    assert movement_panel(mixed).headline.endswith("made no clear difference.")


def test_a_wild_score_does_not_squeeze_the_plot(monkeypatch):
    monkeypatch.setattr(plots, "public_against_private", lambda public, *_: list(public))
    scores = [1.0, 1.1, 1.2, 1.3, 1e200]
    finishes = [Finish(n, n, n, s, s, 1, n, n, s) for n, s in enumerate(scores, start=1)]
    panel = scores_panel(finishes, solution_of(LABELS, Rules("regression", ("mae",))).metrics[0])
    assert panel.picture == scores[:4]
    assert panel.reading.endswith("Too far out to draw: 1 team.")
