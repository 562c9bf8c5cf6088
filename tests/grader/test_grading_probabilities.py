import numpy as np
import pytest
from sklearn.metrics import log_loss

from tests.grader.building import IDS, LABELS, SPECIES, challenge, lines, refusal, scored

BINARY = challenge(LABELS, "log_loss", "roc_auc")
THREE = challenge(SPECIES, "log_loss")
P = np.linspace(0.1, 0.9, 12)
MATRIX = np.random.default_rng(0).dirichlet([1, 1, 1], 12)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,target", "{0},{1}"),
        ("id,1", "{0},{1}"),
        ("id,0,1", "{0},{2},{1}"),
        ("id,1,0", "{0},{1},{2}"),
        (",0,1", "{0},{2},{1}"),
        ("0,1", "{2},{1}"),
        ("0", "{1}"),
        ("id,False,True", "{0},{2},{1}"),
        ("id,prob_class_0,prob_class_1", "{0},{2},{1}"),
        ("id,class_1_proba,class_0_proba", "{0},{1},{2}"),
        ("id,X0,X1", "{0},{2},{1}"),
        ("id,age,target,prob_0,prob_1", "{0},40,1,{2},{1}"),
    ],
)
def test_the_positive_class_is_scored(header, row):
    outcome = scored(BINARY, lines(header, row, IDS, P, 1 - P))
    assert outcome.public["log_loss"] == pytest.approx(log_loss(LABELS[:6], P[:6]))


@pytest.mark.parametrize("prefix", ["", ".pred_", "target_"])
def test_columns_are_matched_to_classes_by_name(prefix):
    header = f"id,{prefix}gentoo,{prefix}Adélie,{prefix}Chinstrap"
    outcome = scored(THREE, lines(header, "{0},{3},{1},{2}", IDS, *MATRIX.T))
    assert outcome.private["log_loss"] == pytest.approx(log_loss(SPECIES[6:], MATRIX[6:]))


@pytest.mark.parametrize(
    ("solution", "header", "row", "part"),
    [
        (BINARY, "id,0", "{},0.5", 'positive class, "1"'),
        (BINARY, "id,prob_0", "{},0.5", "negative class"),
        (BINARY, "id,prob_class_0", "{},0.5", "negative class"),
        (BINARY, "id,0,1", "{},0.3,0.3", "add up to 1"),
        (BINARY, "id,target", "{},1.5", "first rows, by id: 0, 1, 2"),
        (BINARY, "id,a,b", "{},0.5,0.5", "after each class"),
        (THREE, "id,target", "{},0.5", "for each class"),
        (THREE, "id,0,1,2", "{},0.2,0.3,0.5", '"Adélie", "Chinstrap", "Gentoo"'),
        (THREE, "id,Gentoo,Adélie", "{},0.5,0.5", "after each class"),
        (THREE, "id,Gentoo,Adélie,Chinstrap", "{},0.5,0.5,0.5", "add up to 1"),
        (challenge(["no", "yes"] * 6, "roc_auc"), "id,target", "{},yes", "Use predict_proba"),
    ],
)
def test_refusals(solution, header, row, part):
    assert part in refusal(solution, lines(header, row, IDS))


def test_a_metric_beside_the_ranking_one_may_object_alone():
    solution = challenge(LABELS, "roc_auc", "log_loss")
    outcome = scored(solution, lines("id,target", "{},{}", IDS, np.array(LABELS) * 8 - 4))
    assert outcome.public == outcome.private == {"roc_auc": 1, "log_loss": None}
    assert "Log loss was left out" in outcome.notes[0]
