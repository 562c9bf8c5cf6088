import numpy as np
import pytest

from grader.metrics import METRICS
from grader.metrics.metric import Truth, evaluate

ONLY_NEGATIVES = Truth(np.array([0, 0, 0]), class_count=2)
POINTS = Truth(np.array([0, 0, 1]), features=np.eye(3))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "truth", "predictions"),
    [
        ("roc_auc", ONLY_NEGATIVES, [0.1, 0.5, 0.9]),
        ("roc_auc", Truth(np.array([2, 2, 2]), class_count=3), np.eye(3)),
        ("precision", ONLY_NEGATIVES, [0, 1, 0]),
        ("recall", ONLY_NEGATIVES, [0, 1, 0]),
        ("f1", ONLY_NEGATIVES, [0, 1, 0]),
        ("r2", Truth(np.full(3, 0.1)), [0.1, 0.2, 0.3]),
        ("mase", Truth(np.array([1.0, 2.0]), naive_error=0.0), [1.0, 3.0]),
        ("mase", Truth(np.array([1.0, 2.0]), naive_error=0.0), [1.0, 2.0]),
        ("rmsle", Truth(np.array([-2.0, 2.0])), [1.0, 2.0]),
        ("silhouette", POINTS, [0, 0, 0]),
        ("silhouette", POINTS, [0, 1, 2]),
    ],
)
def test_an_undefined_value_is_none(name, truth, predictions):
    assert evaluate([METRICS[name]], truth, np.array(predictions)) == {name: None}


def test_never_predicting_the_positive_class_earns_a_precision_of_zero():
    truth = Truth(np.array([0, 1]), class_count=2)
    assert evaluate([METRICS["precision"]], truth, np.array([0, 0])) == {"precision": 0}
