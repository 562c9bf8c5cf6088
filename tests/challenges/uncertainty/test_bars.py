from types import SimpleNamespace

import pytest

from challenges.templatetags.heldout import ends
from challenges.uncertainty.bars import Bar, Scale, scale_for


def rows(*scores, baseline=False):
    return [
        SimpleNamespace(score=score, interval=(score * 0.9, score * 1.1), baseline=baseline)
        for score in scores
    ]


@pytest.mark.parametrize("usual", [(10,), (10, 11), (10, 11, 12, 13, 15)])
def test_a_wild_score_goes_off_the_scale(usual):
    *_, wild = board = rows(*usual, 1e9)
    scale = scale_for(board)
    assert scale == scale_for(rows(*usual)) == Scale(9, usual[-1] * 1.1)
    assert scale.bar(wild) == Bar(100, 100, 100, "right")


def test_so_does_a_wild_leader():
    board = rows(100, 11, 10.5, 10)
    assert [scale_for(board).bar(row).beyond for row in board] == ["right", "", "", ""]


def test_a_baseline_that_a_whole_class_has_passed_does_not_stretch_the_scale():
    strong, weak = rows(12, 7, baseline=True)
    few, many = (scale_for([strong, *rows(*[10] * teams), weak]) for teams in (2, 5))
    assert [few.bar(strong).beyond, few.bar(weak).beyond] == ["", ""]
    assert [many.bar(strong).beyond, many.bar(weak).beyond] == ["", "left"]


@pytest.mark.parametrize(
    ("interval", "shown"),
    [
        ((0.787, 0.81), ("0.787", "0.810")),
        ((0.89, 1.0), ("0.89", "1.00")),
        ((390.0, 1200.0), ("390", "1,200")),
        ((2e-5, 0.5), ("2.000e-05", "0.5000")),
    ],
)
def test_both_ends_have_the_same_decimals(interval, shown):
    assert ends(interval) == shown


def test_scores_without_any_width_have_a_place_too():
    perfect, other = rows(0, 3)
    assert scale_for([perfect]).bar(perfect) == Bar(50, 50, 50, "")
    assert scale_for([perfect]).bar(other).beyond == "right"
