import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, precision_score, recall_score

from grader.feedback.confusion import TrainingClasses, classes_before_reveal, count_confusion


def classes(*sizes, positive=None):
    return TrainingClasses(tuple("abcdef"[: len(sizes)]), np.array(sizes), positive)


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_scikit_learn(seed):
    truth, predicted = np.random.default_rng(seed).integers(4, size=(2, 200))
    confusion = count_confusion(classes(1, 2, 3, 4), truth, predicted, most=4)
    assert confusion.counts.tolist() == confusion_matrix(truth, predicted).tolist()
    assert confusion.precision == pytest.approx(precision_score(truth, predicted, average=None))
    assert confusion.recall == pytest.approx(recall_score(truth, predicted, average=None))


def test_the_classes_that_are_rare_in_training_are_lumped_and_get_no_shares():
    truth, predicted = np.array([[0, 0, 0, 1, 2, 3], [2, 2, 1, 1, 2, 1]])
    confusion = count_confusion(classes(1, 9, 2, 8), truth, predicted, most=3)
    assert confusion.classes == ("b", "d", "2 others")
    assert confusion.counts.tolist() == [[1, 0, 0], [1, 0, 0], [1, 0, 3]]
    assert (confusion.precision, confusion.recall) == ([1 / 3, None, None], [1, 0, None])


def test_a_true_class_that_training_lacks_is_counted_and_not_named():
    confusion = count_confusion(classes(1, 1), np.array([0, 1, 7]), np.array([0, 1, 1]), most=3)
    assert (confusion.classes, confusion.counts[-1].tolist()) == (("a", "b", "others"), [0, 1, 0])


@pytest.mark.parametrize(("rows", "most"), [(19, 0), (20, 3), (399, 3), (500, 5), (10**6, 10)])
def test_few_public_rows_get_a_coarse_matrix(rows, most):
    assert classes_before_reveal(rows) == most


def test_probabilities_and_raw_scores_become_classes():
    two = classes(1, 3, positive=0)
    assert two.predicted(np.array([0.9, 0.6, 0.5, 0.1])).tolist() == [0, 0, 1, 1]
    assert two.predicted(np.array([9.0, 6, 5, 1])).tolist() == [0, 1, 1, 1]
    assert classes(1, 1, 1).predicted(np.array([[0.2, 0.3, 0.5]])).tolist() == [2]
