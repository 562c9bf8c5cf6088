import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import f1_score

from grader.grading import score_predictions
from grader.outcomes import InputError
from grader.rules import Rules
from grader.solution import load_solution
from tests.grader.building import IDS, LABELS, SHUFFLED, challenge, files, lines, refusal, scored

ACCURACY = Rules("classification", ("accuracy",))
PERFECT = lines("id,target", "{},{}", IDS, LABELS)


def test_what_the_site_reads():
    solution = challenge(["b", "a", "c"] * 4, "accuracy")
    assert (solution.id_column, solution.target) == ("id", "target")
    assert (solution.public_rows, solution.private_rows) == (6, 6)
    assert (solution.classes, solution.positive_class) == (("a", "b", "c"), None)
    assert 1_000_000 < solution.upload_limit < 3_000_000
    assert "larger than the limit" in refusal(solution, b"a\n" * 1_500_000)


def test_without_usage_all_rows_are_public():
    solution = load_solution(PERFECT, ACCURACY)
    assert (solution.public_rows, scored(solution, PERFECT).private) == (12, None)


def test_ignored_rows_are_predicted_but_not_scored():
    solution = challenge(
        [*LABELS[:11], ""], "accuracy", usage=["PUBLIC"] * 11 + [" ignored"], classes=[0, 1]
    )
    assert scored(solution, PERFECT).public == {"accuracy": 1}
    assert "missing (first: 11)" in refusal(solution, PERFECT.removesuffix(b"11,0\n"))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (",id,target", "{0},{0},{1}"),
        (",target", "{},{}"),
        ("target;id", "{1};{0}"),
        (" id , target , Usage , Remarks ", "{},{},Public,so so"),
    ],
)
def test_a_solution_may_come_in_other_layouts(header, row):
    solution = load_solution(lines(header, row, IDS, LABELS), ACCURACY)
    assert scored(solution, PERFECT).public == {"accuracy": 1}


def test_order_means_that_of_the_test_file():
    test = lines("id,age", "{},40", SHUFFLED)
    solution = load_solution(PERFECT, ACCURACY, test=test)
    by_order = lines(None, "{}", [LABELS[row] for row in SHUFFLED])
    assert scored(solution, by_order).public == {"accuracy": 1}


@pytest.mark.parametrize(
    ("classes", "chosen", "positive", "guessed"),
    [
        ([1, 0], None, "1", False),
        ([-1, 1], None, "1", False),
        (["Yes", "no"], None, "Yes", False),
        (["TRUE", "FALSE"], None, "TRUE", False),
        ([1, 2], None, "1", True),
        ([10, 9], None, "10", True),
        (["spam", "ham"], None, "spam", True),
        (["spam", "ham"], "HAM", "ham", False),
    ],
)
def test_the_positive_class(classes, chosen, positive, guessed):
    solution = challenge(classes * 6, "recall", rules={"positive_class": chosen})
    outcome = scored(solution, lines("id,target", f"{{}},{positive}", IDS))
    assert (solution.positive_class, bool(outcome.notes)) == (positive, guessed)
    assert outcome.public == {"recall": 1}


def test_a_hidden_label_that_training_lacks_counts_as_a_class():
    truth = [0, 1, 2, 0, 1, 3] * 2
    outcome = scored(challenge(truth, "f1_macro", classes=[0, 1]), PERFECT)
    expected = f1_score(truth[:6], LABELS[:6], average="macro")
    assert outcome.public["f1_macro"] == pytest.approx(expected)


def test_without_training_rows_a_strange_label_points_to_them():
    message = refusal(load_solution(PERFECT, ACCURACY), lines("id,target", "{},2", IDS))
    assert '"2" is no class of the solution' in message
    assert "--train" in message


def test_among_many_classes_a_strange_label_is_just_wrong():
    rng = np.random.default_rng(0)
    truth, predictions = rng.integers(0, 90, 300), rng.integers(10, 100, 300)
    predictions[::2] = truth[::2]
    rules = Rules("classification", ("f1_macro",))
    solution = load_solution(lines("id,y", "{},{}", range(300), truth), rules)
    outcome = scored(solution, lines("id,y", "{},{}", range(300), predictions))
    assert outcome.public["f1_macro"] == pytest.approx(
        f1_score(truth, predictions, average="macro")
    )
    assert "counts as wrong" in outcome.notes[0]


def test_mase_is_scaled_by_the_seasonal_naive_forecast():
    rules = Rules("forecasting", ("mase",), season=2)
    solution = load_solution(b"id,y\n0,10\n1,20\n", rules, train=b"y\n1\n5\n3\n11\n")
    assert scored(solution, b"id,y\n0,12\n1,20\n").public == {"mase": 1 / 4}


@pytest.mark.parametrize(
    ("values", "message"), [([1.0] * 11, "11 predictions"), ([np.nan] * 12, "12 values are empty")]
)
def test_plain_arrays_are_validated_too(values, message):
    solution = challenge(LABELS, "mae", task="regression")
    assert message in score_predictions(solution, np.array(values)).message


def test_the_silhouette_refuses_gaps_in_features():
    _, test, solution = files(LABELS)
    with pytest.raises(InputError, match=r'test file.*gaps in "age" \(first ids: 3\)'):
        load_solution(
            solution, Rules("clustering", ("silhouette",)), test=test.replace(b"\n3,43", b"\n3,")
        )


def test_the_registries_import_no_heavy_library():
    code = "import sys, grader.tasks; print({'pandas', 'sklearn', 'matplotlib'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
