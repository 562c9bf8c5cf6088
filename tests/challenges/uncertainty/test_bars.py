from types import SimpleNamespace

import pytest

from challenges.uncertainty.bars import Bar, Scale, scale_for


def rows(*scores):
    return [SimpleNamespace(score=score, interval=(score * 0.9, score * 1.1)) for score in scores]


@pytest.mark.parametrize("usual", [(10,), (10, 11), (10, 11, 12, 13, 15)])
def test_a_wild_score_goes_off_the_scale(usual):
    *_, wild = board = rows(*usual, 1e9)
    scale = scale_for(board)
    assert scale == scale_for(rows(*usual)) == Scale(9, usual[-1] * 1.1)
    assert scale.bar(wild) == Bar(100, 100, 100, "right")


def test_so_does_a_wild_leader():
    board = rows(100, 11, 10.5, 10)
    assert [scale_for(board).bar(row).beyond for row in board] == ["right", "", "", ""]


def test_scores_without_any_width_have_a_place_too():
    perfect, other = rows(0, 3)
    assert scale_for([perfect]).bar(perfect) == Bar(50, 50, 50, "")
    assert scale_for([perfect]).bar(other).beyond == "right"
