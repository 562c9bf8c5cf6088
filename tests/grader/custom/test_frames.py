import pytest
from sklearn.metrics import adjusted_rand_score, log_loss, roc_auc_score

from tests.grader.building import (
    IDS,
    LABELS,
    NUMBERS,
    SHUFFLED,
    SPECIES,
    lines,
    refusal,
    scored,
)
from tests.grader.custom.building import ACCURACY, challenge, metric, rules, upload

AS_ON_KAGGLE = '''
import doctest

import kaggle_metric_utilities
import pandas as pd
import sklearn.metrics


def score(solution: pd.DataFrame, submission: pd.DataFrame, row_id_column_name: str,
          multioutput: str = "uniform_average") -> float:
    """
    >>> rows = pd.DataFrame({"id": [0], "y": [1.0]})
    >>> score(rows.copy(), rows.copy(), "id")
    0.0
    """
    del solution[row_id_column_name]
    del submission[row_id_column_name]
    return kaggle_metric_utilities.safe_call_score(
        sklearn.metrics.mean_absolute_error, solution, submission, multioutput=multioutput
    )


doctest.testmod()
if __name__ == "__main__":
    raise SystemExit("only for its author")
'''
CHANCES = [0.9, 0.2, 0.6, 0.7, 0.3, 0.1, 0.8, 0.4, 0.5, 0.9, 0.6, 0.2]


def test_a_metric_written_for_kaggle_scores_like_the_stock_one():
    solution = challenge(NUMBERS, rules(AS_ON_KAGGLE, "mae", takes="number", task="regression"))
    outcome = scored(solution, upload(NUMBERS[::-1]))
    for scores in (outcome.public, outcome.private):
        assert scores["custom"] == pytest.approx(scores["mae"])


@pytest.mark.parametrize(
    ("truth", "written", "kind"),
    [
        (LABELS, [f"{label}.0" for label in LABELS], "int"),
        ([bool(label) for label in LABELS], LABELS, "bool"),
        (SPECIES, [name.upper() for name in SPECIES], "str"),
        (["NA", "EU"] * 6, ["NA", "EU"] * 6, "str"),
    ],
)
def test_the_frames_are_alike_however_the_file_was_written(truth, written, kind):
    body = f"""
        assert list(solution) == list(submission) == [row_id_column_name, "target"]
        assert solution.id.equals(submission.id) and solution.id.dtype == int
        assert list(solution.index) == list(range(len(solution)))
        assert {{type(label) for label in [*solution.target, *submission.target]}} == {{{kind}}}
        {ACCURACY}
    """
    raw = lines("Prediction;ID", "{};{}", [written[row] for row in SHUFFLED], SHUFFLED)
    outcome = scored(challenge(truth, rules(metric(body))), raw)
    assert outcome.public == outcome.private == {"custom": 1}


def test_each_job_gets_its_own_rows_under_their_ids():
    ids = [f"00{row}_a" for row in IDS]
    body = "return sum(int(name[:-2]) for name in solution[row_id_column_name])"
    usage = ["Public", "Private", "Ignored"] * 4
    solution = challenge(LABELS, rules(metric(body)), ids=ids, usage=usage)
    outcome = scored(solution, lines("id,target", "{},{}", ids, LABELS))
    assert (outcome.public, outcome.private) == ({"custom": 18}, {"custom": 22})


def test_a_label_that_no_training_row_has_keeps_its_name():
    body = 'return (solution.target == "Emperor").sum()'
    truth = ["King", *SPECIES[1:9], "Emperor", "King", "Emperor"]
    outcome = scored(challenge(truth, rules(metric(body)), classes=SPECIES), upload(SPECIES))
    assert (outcome.public, outcome.private) == ({"custom": 0}, {"custom": 2})


def test_of_two_classes_the_positive_one_is_1():
    body = """
        from sklearn.metrics import roc_auc_score
        return roc_auc_score(solution.target, submission.target)
    """
    truth = ["yes" if label else "no" for label in LABELS]
    solution = challenge(truth, rules(metric(body), takes="probability"))
    outcome = scored(solution, upload(CHANCES))
    assert outcome.public["custom"] == roc_auc_score(LABELS[:6], CHANCES[:6])
    assert "from 0 to 1" in refusal(solution, upload([90] * 12))


def test_more_classes_get_a_column_each():
    body = """
        import kaggle_metric_utilities
        from sklearn.metrics import log_loss
        del solution["id"], submission["id"]
        assert list(solution) == list(submission) == ["Adélie", "Chinstrap", "Gentoo"]
        kaggle_metric_utilities.verify_valid_probabilities(submission, "submission")
        return log_loss(solution, submission)
    """
    solution = challenge(SPECIES, rules(metric(body), takes="probability"))
    header = "id,Gentoo,Adélie,Chinstrap"
    outcome = scored(solution, lines(header, "{},0.5,0.3,0.2", IDS))
    assert outcome.public["custom"] == pytest.approx(log_loss(SPECIES[:6], [[0.3, 0.2, 0.5]] * 6))
    assert "must add up to 1" in refusal(solution, lines(header, "{},0.5,0.3,0.1", IDS))


def test_clusters_come_as_numbers():
    body = """
        from sklearn.metrics import adjusted_rand_score
        return adjusted_rand_score(solution.target, submission.target)
    """
    solution = challenge(SPECIES, rules(metric(body), takes="cluster", task="clustering"))
    outcome = scored(solution, upload(LABELS))
    assert outcome.private["custom"] == adjusted_rand_score(SPECIES[6:], LABELS[6:])


def test_a_metric_that_draws_random_numbers_gives_the_same_score_again():
    solution = challenge(LABELS, rules(metric("import numpy; return numpy.random.rand()")))
    assert scored(solution, upload(LABELS)) == scored(solution, upload(LABELS))
