"""Nothing but the private scores depends on the private rows."""

from dataclasses import replace

import pytest

from grader import grading
from grader.outcomes import Rejected
from tests.grader.building import IDS, LABELS, NUMBERS, USAGE, challenge, lines, scored

SUBMISSIONS = [
    lines("id,target", "{},{}", IDS, LABELS),
    lines("id,0", "{},{}", IDS, LABELS),
    lines(None, "{}", NUMBERS),
    lines("id,target", "{},planted", IDS),
    lines("id,target", "{},{}", IDS, [0, 1] * 5 + ["", 1]),
    lines("id,target", "{},1", IDS[:8]),
]


def visible(solution):
    outcomes = [grading.grade(solution, raw) for raw in SUBMISSIONS]
    return (
        solution.classes,
        solution.positive_class,
        solution.upload_limit,
        solution.public.truth.seed,
        solution.public.truth.class_count,
        [o if isinstance(o, Rejected) else (o.public, o.notes) for o in outcomes],
    )


@pytest.mark.parametrize(
    ("task", "metrics", "private"),
    [
        ("classification", ("f1_macro", "accuracy", "f1"), ["planted", "-5", "1.0", 0, 0, 0]),
        ("classification", ("roc_auc", "log_loss"), [1] * 6),
        ("regression", ("r2", "rmsle"), [-7.5] * 6),
        ("forecasting", ("mase",), [1e9] * 6),
        ("clustering", ("ari", "silhouette"), ["planted"] * 6),
    ],
)
def test_private_labels_change_nothing_a_student_sees(task, metrics, private):
    # Private rows come first, where they would be the first to be given codes.
    one, other = (
        challenge(hidden + LABELS[6:], *metrics, task=task, classes=[0, 1], usage=USAGE[::-1])
        for hidden in (LABELS[:6], private)
    )
    assert visible(one) == visible(other)
    assert scored(one, SUBMISSIONS[0]).private != scored(other, SUBMISSIONS[0]).private


@pytest.mark.parametrize("raw", SUBMISSIONS[2:])
def test_a_refusal_does_not_tell_which_rows_are_public(raw):
    usages = (USAGE, USAGE[::-1], ["Public"] + ["Ignored"] * 11)
    (outcome,) = {grading.grade(challenge(LABELS, "f1", usage=u), raw) for u in usages}
    assert isinstance(outcome, Rejected)


def test_an_undefined_private_score_is_told_to_the_instructor_alone():
    outcome = scored(challenge([0, 1] * 3 + [1] * 6, "roc_auc"), SUBMISSIONS[0])
    assert (outcome.private, outcome.notes) == ({"roc_auc": None}, ())
    assert "undefined" in outcome.private_fault


def test_an_error_on_the_private_rows_is_told_to_the_instructor_alone():
    sound = challenge(LABELS, "accuracy")
    truth = replace(sound.private.truth, values=sound.private.truth.values[:2])
    outcome = scored(replace(sound, private=replace(sound.private, truth=truth)), SUBMISSIONS[0])
    assert (outcome.public, outcome.private) == ({"accuracy": 1}, {"accuracy": None})
    assert outcome.notes == ()
    assert "ValueError" in outcome.private_fault


def test_an_undefined_public_score_is_noted():
    outcome = scored(challenge([1] * 6 + [0, 1] * 3, "roc_auc"), SUBMISSIONS[0])
    assert outcome.public == {"roc_auc": None}
    assert "undefined on the public rows" in outcome.notes[0]
