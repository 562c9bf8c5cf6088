import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from benchmarks.hints import ORDER, Trial
from challenges.builtin import BUILTINS
from grader.grading import score_predictions
from grader.rules import Rules
from grader.solution import load_solution

ROWS = 1_200
rng = np.random.default_rng(0)
X = rng.normal(size=2 * ROWS)
NOISY = X + rng.normal(scale=0.7, size=2 * ROWS)
TEST = slice(ROWS, None)
CHANCE = 1 / (1 + np.exp(2 - 2 * X[TEST]))
RARE = (NOISY > 1).astype(int)
THREE = np.digitize(NOISY, [-0.5, 0.5])
SHUFFLE = rng.permutation(ROWS)


def hints(labels, predictions, metric, task="classification", features=None):
    table = pd.DataFrame({"x": X if features is None else features, "y": labels})
    table = table.rename_axis("id")
    usage = np.resize(["Public", "Private"], ROWS)
    files = table[TEST][["y"]].assign(Usage=usage), table[:ROWS], table[TEST][["x"]]
    truth, train, test = (file.to_csv().encode() for file in files)
    solution = load_solution(truth, Rules(task, (metric,)), train, test)
    return " ".join(score_predictions(solution, predictions).hints)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("slug", BUILTINS)
def test_a_built_in_finds_each_planted_mistake_and_blames_no_honest_model(slug):
    with threadpool_limits(1):
        trial = Trial(BUILTINS[slug](np.random.default_rng(1)))
        for mistake, predictions in trial.mistakes(np.random.default_rng(1)):
            assert trial.hint(predictions) == mistake
        given = [(trial.hint(predictions), predictions) for predictions in trial.honest()]
    assert given[len(trial.rungs) - 1][0] is None
    false = [hint for hint, predictions in given if hint and not trial.is_true(hint, predictions)]
    # Its lowest baseline deals the rows out at random, which no one could tell from a shuffle.
    assert false == ([ORDER] if slug == "blobs" else [])


@pytest.mark.parametrize("metric", ["roc_auc", "log_loss"])
@pytest.mark.parametrize(
    ("predictions", "words"),
    [
        (1 - CHANCE, 'inverted: rows of "1"'),
        (CHANCE[SHUFFLE], "out of order"),
        (np.full(ROWS, 0.2), "same probabilities"),
    ],
)
def test_mistakes_with_probabilities(metric, predictions, words):
    assert words in hints(RARE, predictions, metric)


@pytest.mark.parametrize("metric", ["roc_auc", "log_loss"])
def test_good_probabilities_that_stay_below_a_half_get_no_hint(metric):
    assert hints(RARE, CHANCE / 2, metric) == ""


def test_raw_scores_are_inverted_only_when_they_are():
    assert hints(RARE, 100 + X[TEST], "roc_auc") == ""
    assert "inverted" in hints(RARE, -X[TEST], "roc_auc")


def test_two_of_three_classes_that_are_swapped_are_named():
    hint = hints(THREE, np.array([0, 2, 1])[THREE[TEST]], "accuracy")
    assert 'swapped: you tend to predict "1" for rows of "2"' in hint


def test_one_class_is_told_from_the_majority_class():
    nearly = (np.arange(ROWS) < 3).astype(int)
    assert '"0" for nearly every row. It is the majority' in hints(RARE, nearly, "f1")
    assert '"1" for every row. Check' in hints(RARE, np.ones(ROWS, int), "f1")


def test_a_good_model_of_free_text_is_not_out_of_order():
    words = [f"note {number}" for number in rng.permutation(2 * ROWS)]
    assert hints(RARE, RARE[TEST], "accuracy", features=words) == ""
    assert hints(RARE, CHANCE / 2, "log_loss", features=words) == ""
    assert hints(NOISY, X[TEST], "rmse", "regression", features=words) == ""


@pytest.mark.parametrize("metric", ["rmse", "mae", "r2"])
def test_the_mean_itself_is_not_worse_than_the_mean(metric):
    assert hints(NOISY, np.full(ROWS, NOISY[:ROWS].mean()), metric, "regression") == ""
    assert "worse than" in hints(NOISY, -X[TEST], metric, "regression")


def test_random_labels_are_never_called_inverted():
    guesses = np.random.default_rng(1).integers(2, size=(30, ROWS))
    assert not any("inverted" in hints(RARE, guess, "accuracy") for guess in guesses)
