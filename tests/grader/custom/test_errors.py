"""Who gets to see an error, and whether it uses an attempt, as every Scored does."""

from contextlib import closing
from pathlib import Path

import pytest
import tomli_w

from grader.custom import hide, running
from grader.grading import grade
from grader.outcomes import MetricFault, Rejected
from grader.sandbox import Sandbox
from tests.grader.building import LABELS, NUMBERS, USAGE, refusal, scored
from tests.grader.custom.building import ACCURACY, challenge, metric, rules, upload

SECRET = 1234.5
SECRET_IS_PRIVATE = NUMBERS[::-1]
ONES = upload([1] * 12)


def regression(body, truth=NUMBERS, **layout):
    chosen = rules(metric(body), "mae", takes="number", task="regression")
    return challenge(truth, chosen, classes=[1.5, 2.5], **layout)


def on_the_secret(statement):
    return f"if (solution.target == {SECRET}).any():\n    {statement}\nreturn 1"


@pytest.mark.parametrize("usage", [USAGE, USAGE[::-1]], ids=["public", "private"])
def test_an_objection_to_one_row_rejects_wherever_that_row_lies(usage):
    body = """
        if (submission.target < 0).any():
            raise ParticipantVisibleError("No price is negative.")
        return 1
    """
    outcome = grade(regression(body, usage=usage), upload([-1] + [1] * 11))
    assert outcome == Rejected("No price is negative.")


@pytest.mark.parametrize("usage", [USAGE, USAGE[::-1]], ids=["public", "private"])
def test_a_failure_at_one_row_is_the_instructors_wherever_that_row_lies(usage):
    solution = regression("return 1 / int(submission.target.min())", usage=usage)
    with pytest.raises(MetricFault, match=r'(?s)"metric.py", line 5.*ZeroDivisionError'):
        grade(solution, upload([0] + [1] * 11))


def test_an_objection_that_depends_on_a_public_label_uses_an_attempt():
    outcome = scored(regression(on_the_secret('raise ParticipantVisibleError("Too low.")')), ONES)
    assert outcome.public["custom"] is None
    assert outcome.notes == (
        "Gain gave no score on the public rows, so this is not ranked. Too low.",
    )


@pytest.mark.parametrize("statement", [f"raise KeyError({SECRET})", "import os; os._exit(1234)"])
def test_a_failure_that_depends_on_a_public_label_uses_an_attempt_and_tells_nothing(statement):
    outcome = scored(regression(on_the_secret(statement)), ONES)
    assert outcome.public["custom"] is None
    assert outcome.notes[0].endswith("not ranked. The instructor can see why.")
    assert outcome.private_fault.startswith("The custom metric failed on the public rows.")


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("raise ParticipantVisibleError(solution.target.max())", str(SECRET)),
        ("raise KeyError(solution.target.max())", str(SECRET)),
        ("import os; os._exit(3)", "exited with code 3"),
        ("return float('nan')", "undefined on the private rows"),
    ],
)
def test_private_labels_change_nothing_that_a_student_sees(statement, fault):
    body = on_the_secret(statement)
    planted = scored(regression(body, SECRET_IS_PRIVATE), ONES)
    clean = scored(regression(body, [*SECRET_IS_PRIVATE[:6], *[2.0] * 6]), ONES)
    assert (planted.public, planted.notes) == (clean.public, clean.notes)
    assert planted.private["custom"] is None
    assert fault in planted.private_fault


def test_a_private_label_of_another_type_leaves_the_public_labels_as_they_are():
    source = metric("return float(solution.target.dtype == int)")
    solution = challenge([*LABELS[:11], "odd"], rules(source), classes=LABELS)
    outcome = scored(solution, upload(LABELS))
    assert (outcome.public, outcome.private) == ({"custom": 1}, {"custom": 0})


def test_nothing_of_one_job_is_left_for_the_next():
    body = "import sys; sys.runs = getattr(sys, 'runs', 0) + 1; return sys.runs"
    outcome = scored(regression(body), ONES)
    assert outcome.public["custom"] == outcome.private["custom"] == 1


def test_good_predictions_are_not_rejected_for_missing_the_made_up_values():
    body = """
        if (solution.target - submission.target).abs().max() > 100:
            raise ParticipantVisibleError("Far off.")
        return 1
    """
    assert scored(regression(body), upload(NUMBERS)).public["custom"] == 1


def test_a_subclass_of_the_visible_error_is_visible():
    body = "class Refused(ParticipantVisibleError): pass\nraise Refused('No.')"
    assert refusal(regression(body), ONES) == "No."


def test_safe_call_score_shows_only_refusals_that_cannot_quote_the_solution():
    body = """
        from kaggle_metric_utilities import safe_call_score
        def refuse(solution, submission):
            raise ValueError("Too small." if submission.max() < 2 else f"Not {solution.max()}.")
        return safe_call_score(refuse, solution.target, submission.target)
    """
    assert refusal(regression(body), ONES) == "Too small."
    with pytest.raises(MetricFault):
        grade(regression(body), upload([2] * 12))


def test_an_undefined_score_is_not_ranked():
    outcome = scored(regression("return submission.target.std() or float('nan')"), ONES)
    assert outcome.public["custom"] is None
    assert outcome.notes == ("Gain is undefined on the public rows, so this is not ranked.",)


def test_without_a_sandbox_the_site_is_at_fault(monkeypatch):
    monkeypatch.setattr(Sandbox, "problem", lambda _: "This is not Linux.")
    with pytest.raises(MetricFault, match="This is not Linux"):
        grade(challenge(LABELS, rules(metric(ACCURACY))), ONES)


def test_a_hidden_folder_is_unreadable_even_among_the_libraries(monkeypatch):
    library = Path(tomli_w.__file__)
    solution = regression(f"return len(open({str(library)!r}).read())")
    assert scored(solution, ONES).public["custom"] > 0

    monkeypatch.setattr(running, "_hidden", set())
    monkeypatch.setattr(running, "_sandbox", Sandbox([]))
    hide(library.parent)
    with closing(running._sandbox), pytest.raises(MetricFault, match="PermissionError"):
        grade(solution, ONES)
