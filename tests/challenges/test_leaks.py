"""Two sites that differ only in their private labels must look the same to a student."""

import re
from datetime import UTC, datetime

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone

from challenges.api import router
from challenges.authoring.editing import close
from challenges.authoring.reveal import reveal
from challenges.models import Run, Score, Team
from challenges.models.board import derived
from challenges.pages.urls import urlpatterns
from grader import grading
from tests.courses import enrol, make_course, post_work
from tests.people import Person
from tests.toy import LABELS, PIPELINE, ROWS, make_toy, predictions, resample, run_jobs, solution

PUBLIC = LABELS[:ROWS]
OTHER_PRIVATE_LABELS = {
    "flipped": [1 - label for label in LABELS[ROWS:]],
    "one class": [1] * ROWS,
    "a planted class": ["PLANTED", *LABELS[ROWS + 1 :]],
}
FILES = [
    predictions(27, 3),
    predictions(24, 30),
    predictions(21, 20),
    predictions().replace(b"\n30,0", b"\n30,PLANTED"),
    predictions().replace(b"\n59,1", b""),
    b"1\n" * 2 * ROWS,
]
READS = [
    "/",
    "/accounts/",
    "/c/toy/",
    "/c/toy/training-plot.png",
    "/c/toy/leaderboard/",
    "/c/toy/leaderboard/?board=private",
    *(f"/c/toy/{page}/" for page in ("submissions", "status", "team", "controls", "projector")),
    "/c/toy/projector/?json",
    *("/c/toy/debrief/", "/c/toy/debrief/?download", "/c/toy/pipelines/", "/c/toy/pipelines/9/"),
    "/api/v1/challenges/toy/flags",
    "/invite/unknown/",
    "/api/v1/challenges/toy/leaderboard?board=live",
    *(f"/c/toy/files/{name}.csv" for name in ("train", "test", "sample_submission", "solution")),
    *(f"/api/v1/challenges/toy/files/{name}.csv" for name in ("test", "sample_submission")),
    "/api/v1/challenges",
    "/api/v1/challenges/toy",
    "/api/v1/challenges/toy/leaderboard",
    "/api/v1/challenges/toy/leaderboard?board=private",
    "/api/v1/challenges/toy/submissions",
    "/api/v1/challenges/toy/exports/private-board.csv",
    "/api/v1/builds/1",
    *("/courses/ml/", "/a/lab/", "/a/lab/parts/race/"),
    "/api/v1/assignments",
    "/api/v1/assignments/lab",
    "/api/v1/assignments/lab/files/none.csv",
    *(f"/api/v1/assignments/lab/parts/race/{name}" for name in ("skeleton", "submissions")),
]


@pytest.fixture(autouse=True)
def _still_clock(db, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2030, 1, 1, tzinfo=UTC))


def everything_a_student_gets(private_labels, ending=close):
    """Each response of a whole competition, by route. The site is thrown away afterwards."""
    responses = []
    with transaction.atomic():
        derived.cache_clear()
        _count_ids_anew()
        toy = make_toy(truth=solution(PUBLIC + private_labels))
        student, rival = Person("student"), Person("rival")
        _grade_on(toy, student)
        rival.score(25, 25)
        responses += [student.upload(content) for content in FILES]
        responses += [
            student.upload(PIPELINE, name="m.py", to=to) for to in ("submissions", "checks")
        ]
        responses.append(post_work(student, PIPELINE, "race", to="checks"))
        ids = [response.json()["id"] for response in responses]
        file = SimpleUploadedFile("page.csv", FILES[0])
        responses.append(student.browser.post("/c/toy/submit/", {"file": file}))
        run_jobs()
        responses.append(student.post(f"/submissions/{ids[len(FILES)]}/validation"))
        run_jobs()
        Run.objects.update(seconds=1)
        Team.objects.update(invite="known")
        responses.append(student.pick({"id": ids[2]}))
        responses.append(student.browser.post(f"/submissions/{ids[1]}/pick/", {"picked": "yes"}))
        responses.append(student.patch("/challenges/toy", daily_limit=None))
        responses.append(student.post("/challenges/toy/reveal"))
        responses.append(student.post("/imports"))
        own = (
            "/api/v1/submissions/{}",
            "/submissions/{}/",
            "/submissions/{}/file/",
            "/submissions/{}/?uncertainty",
        )
        own += ("/submissions/{}/feedback/", "/submissions/{}/confusion/")
        own += ("/api/v1/submissions/{}/plots", "/api/v1/submissions/{}/confusion")
        own += ("/submissions/{}/plots/roc.png",)
        own += ("/submissions/{}/validation/", "/api/v1/submissions/{}/validation")
        own += ("/submissions/{}/curve.png",)
        # Of one submission alone, since drawing is slow.
        plots = [f"/submissions/{ids[0]}/plots/confusion.png"]
        plots.append(f"/api/v1/submissions/{ids[0]}/plots/predictions.png")
        for _ in range(2):
            resample()
            for path in READS + plots + [pattern.format(pk) for pattern in own for pk in ids]:
                client = student.api if path.startswith("/api") else student.browser
                responses += [client.get(path), client.get(path, headers={"HX-Request": "true"})]
            ending(toy)
        seen = [_as_seen(response) for response in responses]
        transaction.set_rollback(True)
    return seen


def _grade_on(challenge, student):
    course = make_course(Person("lecturer", is_staff=True))
    enrol(course, student)
    lab = course.assignments.create(slug="lab", title="Lab", published=True, due_at=timezone.now())
    part = lab.parts.create(
        slug="race", kind="challenge", points=2, challenge=challenge, on_a_line=True
    )
    part.steps.create(baseline="Coin", points=1)
    part.steps.create(score=1, points=2)


def _count_ids_anew():
    """PostgreSQL does not take back the ids of rows that were rolled back."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)


def _as_seen(response):
    body = re.sub(rb'(csrfmiddlewaretoken" value=)"\w+"', rb"\1", response.getvalue())
    headers = {name: value for name, value in response.items() if name != "Expires"}
    return response.resolver_match.route, response.status_code, headers, body


@pytest.mark.parametrize("labels", OTHER_PRIVATE_LABELS.values(), ids=list(OTHER_PRIVATE_LABELS))
def test_nothing_depends_on_a_private_label_before_the_reveal(labels):
    assert everything_a_student_gets(labels) == everything_a_student_gets(LABELS[ROWS:])


def test_the_comparison_sees_a_reveal_and_covers_every_route():
    flipped = everything_a_student_gets(OTHER_PRIVATE_LABELS["flipped"], reveal)
    assert flipped != everything_a_student_gets(LABELS[ROWS:], reveal)
    pages = {str(pattern.pattern) for pattern in urlpatterns}
    calls = {"api/v1" + path.replace("{", "<").replace("}", ">") for path in router.path_operations}
    assert pages | calls <= {route for route, *_ in flipped}


def test_a_fault_on_the_private_rows_goes_to_the_instructor_alone(monkeypatch):
    unbroken = everything_a_student_gets(OTHER_PRIVATE_LABELS["one class"])
    evaluate = grading.evaluate

    def fails_on_private_rows(metrics, truth, predicted):
        if (truth.values == 1).all() and (predicted == 1).all():
            raise ArithmeticError("PLANTED FAULT")
        return evaluate(metrics, truth, predicted)

    monkeypatch.setattr(grading, "evaluate", fails_on_private_rows)
    assert everything_a_student_gets(OTHER_PRIVATE_LABELS["one class"]) == unbroken

    instructor = Person("instructor", is_staff=True)
    make_toy(truth=solution(PUBLIC + [1] * ROWS), owner=instructor.user)
    submission = Person("student").send(FILES[-1])
    assert Score.objects.get(submission=submission["id"]).private is None
    assert "PLANTED FAULT" in instructor.page("/admin/challenges/submission/")
