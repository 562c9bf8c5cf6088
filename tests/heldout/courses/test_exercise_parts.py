import json
import threading

import pytest
from django.db import connection

from challenges.models import Job, Submission
from challenges.refusals import Invalid
from grader.sandbox import SandboxError
from heldout.courses.models import Handin
from heldout.courses.work import grading
from heldout.courses.work.preparing import set_exercise
from heldout.courses.work.regrading import regrade
from tests.courses import (
    EXERCISE,
    HALF,
    QUARTER,
    RIGHT,
    hand_in,
    own_mark,
    post_work,
    staff_cells,
)
from tests.toy import run_jobs


@pytest.fixture
def code(lab):
    return lab.parts.get(slug="code")


@pytest.fixture
def broken_sandbox(monkeypatch, wait):
    """A function that lets the workers try until they give up."""

    def fail(*args):
        raise SandboxError("The fork server stopped.")

    def give_up():
        with monkeypatch.context() as patch:
            patch.setattr(grading, "run", fail)
            while Job.objects.exists():
                run_jobs()
                wait(seconds=3)

    return give_up


def test_points_go_by_case_and_the_best_attempt_counts(lab, student):
    assert own_mark(student, "code") == ("open", None)
    results = [hand_in(student, source) for source in (HALF, RIGHT, QUARTER)]
    assert [(each["status"], each["points"]) for each in results] == [
        ("scored", 2),
        ("scored", 4),
        ("scored", 1),
    ]
    assert own_mark(student, "code") == ("graded", 4)
    listed = student.get("/assignments/lab/parts/code/submissions").json()
    assert listed == {"items": results[::-1], "count": 3}


def test_a_failed_visible_case_shows_its_input_and_both_values(lab, student):
    result = hand_in(student, QUARTER)
    [failed] = [case for case in result["feedback"]["cases"] if not case["passed"]]
    assert (failed["call"], failed["expected"], failed["got"]) == ("double(3)", "6", "9")
    page = student.page(f"/handins/{result['id']}/")
    assert "double(3)" in page
    assert "Hidden cases" in page


def test_nothing_that_a_student_gets_holds_the_reference_or_a_hidden_case(lab, student):
    result = hand_in(student, HALF)
    pages = ["/a/lab/", "/a/lab/parts/code/", "/a/lab/parts/code/skeleton/"]
    seen = [student.page(path) for path in [*pages, f"/handins/{result['id']}/"]]
    seen += [json.dumps(result), student.get("/assignments/lab").text]
    assert "planted" not in "".join(seen).lower()
    assert Handin.objects.get().failed_cases == ["planted-first", "planted-second"]


def test_attempts_are_limited_but_checks_and_rejections_are_free(lab, student, rival):
    assert hand_in(student, b"def double(:")["status"] == "rejected"
    check = hand_in(student, RIGHT, to="checks")
    assert (check["status"], check["points"]) == ("checked", None)
    assert check["feedback"]["hidden_passed"] is None
    assert [post_work(student, HALF).status_code for _ in range(4)] == [202, 202, 202, 429]
    assert post_work(student, RIGHT, to="checks").status_code == 202
    assert post_work(rival, RIGHT).status_code == 202

    enrolment = lab.course.enrolments.get(user=student.user)
    lab.extensions.create(enrolment=enrolment, extra_attempts=1)
    assert [post_work(student, HALF).status_code for _ in range(2)] == [202, 429]


@pytest.mark.django_db(transaction=True)
def test_the_limit_holds_under_concurrent_uploads(lab, student):
    statuses = []

    def send():
        statuses.append(post_work(student, HALF).status_code)
        connection.close()

    threads = [threading.Thread(target=send) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(statuses) == [202] * 3 + [429] * 5


def test_code_that_never_ran_is_no_zero(wait, lab, student):
    hand_in(student, b"def double(:")
    wait(days=2)
    assert own_mark(student, "code") == ("ungraded", None)


def test_the_sites_failure_is_no_zero_and_a_regrade_mends_it(broken_sandbox, code, student):
    hand_in(student, QUARTER)
    sent = post_work(student, RIGHT).json()
    assert own_mark(student, "code") == ("waiting", 1)
    broken_sandbox()
    assert student.get(f"/submissions/{sent['id']}").json()["status"] == "failed"
    assert own_mark(student, "code") == ("ungraded", 1)
    assert student.get("/assignments/lab").json()["parts"][0]["attempts_left"] == 2

    regrade(code)
    run_jobs()
    assert own_mark(student, "code") == ("graded", 4)


def test_a_regrade_that_fails_leaves_nobody_waiting(broken_sandbox, code, student, rival):
    for person in (student, rival):
        hand_in(person, RIGHT)
    regrade(code)
    broken_sandbox()
    assert [own_mark(person, "code") for person in (student, rival)] == [("ungraded", None)] * 2


def test_a_new_file_regrades_everyone_and_keeps_overrides(lab, code, student, rival):
    hand_in(student, QUARTER)
    hand_in(rival, RIGHT)
    enrolment = lab.course.enrolments.get(user=rival.user)
    code.marks.create(enrolment=enrolment, is_override=True, points=3, comment="Agreed.")
    set_exercise(code, EXERCISE.replace(b"number + number", b"number ** 2"))
    waiting = post_work(student, HALF).json()
    run_jobs()
    assert own_mark(student, "code") == ("graded", 4)
    assert student.get(f"/submissions/{waiting['id']}").json()["points"] == 1
    assert staff_cells(lab, rival)["code"].points == 3


def test_an_attempt_that_ran_on_the_replaced_file_runs_again(code, student, monkeypatch):
    run = grading.run

    def replaced_meanwhile(*args):
        monkeypatch.setattr(grading, "run", run)
        attempt = run(*args)
        set_exercise(code, EXERCISE.replace(b"number + number", b"number ** 2"))
        run_jobs()
        return attempt

    monkeypatch.setattr(grading, "run", replaced_meanwhile)
    assert hand_in(student, RIGHT)["points"] == 1


def test_a_file_that_does_not_work_leaves_the_old_one_in_place(code, student):
    with pytest.raises(Invalid, match="Line 1"):
        set_exercise(code, b"def visible_cases(:")
    refused = set_exercise(code, EXERCISE.replace(b"number + number", b"number / 0"))
    run_jobs()
    refused.refresh_from_db()
    assert refused.status == "rejected"
    assert "ZeroDivisionError" in refused.message
    assert hand_in(student, RIGHT)["points"] == 4


@pytest.mark.parametrize(
    ("name", "size", "status"), [("mine.csv", 10, 422), ("mine.ipynb", 60_000_000, 413)]
)
def test_other_files_are_refused(lab, student, name, size, status):
    assert post_work(student, b"#" * size, name=name).status_code == status
    assert not Submission.objects.filter(team=None).exists()


def test_a_notebook_with_large_outputs_is_taken(lab, student):
    output = {"output_type": "stream", "name": "stdout", "text": "x" * 3_000_000}
    cell = {"cell_type": "code", "source": RIGHT.decode(), "outputs": [output], "metadata": {}}
    notebook = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]})
    assert hand_in(student, notebook.encode(), name="Lab 1.ipynb")["points"] == 4


def test_deleting_a_part_takes_its_files_and_jobs_along(
    stored_files, code, student, django_capture_on_commit_callbacks
):
    post_work(student, RIGHT)
    with django_capture_on_commit_callbacks(execute=True):
        code.delete()
    run_jobs()
    assert not Job.objects.exists()
    assert not Submission.objects.filter(team=None).exists()
    assert {path.parent.name for path in stored_files()} == {"challenges"}
