import json

import numpy as np
import pytest

from challenges.authoring.creating import create_challenge
from challenges.authoring.editing import edit_submission
from challenges.authoring.reveal import reveal
from challenges.integrity import flags
from challenges.models import Job, Report, Submission
from challenges.tasks import run_next_job
from challenges.work import jobs
from grader.blueprint import Blueprint
from grader.rules import Rules
from heldout.accounts.deletion import delete_account
from tests.people import Person
from tests.toy import make_toy, run_jobs

CALL = "/challenges/toy/flags"


@pytest.fixture
def toy(instructor):
    """The usual toy has too few rows to tell a copy."""
    rows = "".join(f"{n},{n % 2},{['Public', 'Private'][n // 200]}\n" for n in range(400))
    test = "id,size\n" + "".join(f"{n},{7 * n}\n" for n in range(400))
    train = "id,size,kind\n" + "".join(f"{400 + n},{n},{n % 2}\n" for n in range(4))
    files = (text.encode() for text in (train, test, "id,kind,Usage\n" + rows))
    blueprint = Blueprint("toy", "Toy", "", "", Rules("classification", ("accuracy",)), *files)
    return create_challenge(blueprint, owner=instructor.user)


def guess(seed):
    rng = np.random.default_rng(seed)
    rows = (f"{n},{n % 2 ^ (rng.random() < 0.3)}\n" for n in range(400))
    return ("id,kind\n" + "".join(rows)).encode()


@pytest.fixture
def copied(toy, student, rival):
    Person("third").send(guess(2))
    return [person.send(guess(1))["id"] for person in (student, rival)]


def inspected(instructor):
    instructor.get(CALL)
    run_jobs()
    return instructor.get(CALL).json()


def tab(toy):
    return f"/admin/challenges/challenge/{toy.pk}/flags/"


def test_flags_are_made_when_the_instructor_looks(toy, copied, instructor):
    assert not Job.objects.filter(kind=Job.Kind.INSPECT).exists()
    assert instructor.get(CALL).json()["status"] == "waiting"
    assert "Comparing the submissions" in instructor.page(tab(toy))
    assert Job.objects.get(kind=Job.Kind.INSPECT).queue == Job.Queue.STATISTICS
    answer = inspected(instructor)
    (flag,) = answer["flags"]
    assert (answer["status"], flag["sign"], answer["files"]) == ("ready", "alike", 3)
    cited = [(each["id"], each["team"]) for each in flag["submissions"]]
    assert cited == list(zip(copied, ("student", "rival"), strict=True))
    html = instructor.page(tab(toy))
    assert flag["seen"] in html
    assert flag["innocent"] in html
    assert all(each["url"] in html and instructor.page(each["url"]) for each in flag["submissions"])
    assert not Job.objects.filter(kind=Job.Kind.INSPECT).exists()


def test_a_flag_changes_nothing_that_a_student_or_a_projector_gets(
    toy, copied, student, instructor, monkeypatch
):
    def everything():
        pages = ("/c/toy/leaderboard/", "/c/toy/debrief/")
        calls = (f"/submissions/{copied[0]}", "/challenges/toy", "/challenges/toy/leaderboard")
        versions = list(toy.boards.order_by("pk").values_list("version"))
        return (
            [student.page(path) for path in pages],
            [student.get(call).json() for call in calls],
            instructor.page("/c/toy/debrief/"),
            instructor.browser.get("/c/toy/projector/?json")["ETag"],
            versions,
        )

    monkeypatch.setattr("grader.plots.canvas.Canvas.png", lambda canvas: b"picture")
    reveal(toy)
    everything()
    run_jobs()
    before = everything()
    assert inspected(instructor)["flags"]
    assert everything() == before


def test_the_last_flags_stand_in_less_what_has_gone(toy, copied, student, rival, instructor):
    inspected(instructor)
    assert "rival" not in json.dumps(Report.objects.get(kind=Job.Kind.INSPECT).content)
    Person("fourth").send(guess(3))
    waiting = instructor.get(CALL).json()
    assert (waiting["status"], len(waiting["flags"])) == ("waiting", 1)
    for disqualified, count in ((True, 0), (False, 1)):
        edit_submission(Submission.objects.get(pk=copied[1]), {"disqualified": disqualified})
        assert len(instructor.get(CALL).json()["flags"]) == count
    delete_account(rival.user)
    assert instructor.get(CALL).json()["flags"] == []
    assert (inspected(instructor)["status"], inspected(instructor)["flags"]) == ("ready", [])


def test_a_short_pipeline_explains_its_predictions(toy, student, rival, instructor):
    source = b"""
from sklearn.tree import ExtraTreeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
def build_model():
    return make_pipeline(FunctionTransformer(lambda x: x % 3), ExtraTreeClassifier())
"""
    for person in (student, rival):
        assert person.send(source, name="m.py")["status"] == "scored"
    answer = inspected(instructor)
    assert answer["flags"] == []
    assert answer["explained"][0]["reason"] == "A short pipeline gives these predictions."


def test_without_teams_the_tab_says_so(toy, instructor):
    inspected(instructor)
    assert "No team has a score yet" in instructor.page(tab(toy))


def test_a_failure_is_told_and_can_be_tried_again(toy, copied, instructor, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(flags, "predictions_of", lambda challenge: 1 / 0)
        broken.setattr(jobs, "RETRY_PAUSE", jobs.RETRY_PAUSE * 0)
        assert inspected(instructor)["status"] == "failed"
    assert "could not compare" in instructor.page(tab(toy))
    instructor.submit_form(tab(toy))
    assert len(inspected(instructor)["flags"]) == 1


def test_two_inspections_leave_a_thread_for_the_intervals(wait, toy, instructor, monkeypatch):
    make_toy("other", owner=instructor.user)
    calls = [CALL, "/challenges/other/flags"]
    inspect, under_way, at_once = flags.inspect, [], []

    def beside_the_other_thread(*arguments):
        under_way.append(arguments)
        at_once.append(len(under_way))
        run_next_job(Job.Queue.STATISTICS)
        return inspect(*under_way.pop())

    monkeypatch.setattr(flags, "inspect", beside_the_other_thread)
    for call in calls:
        instructor.get(call)
    run_jobs()
    wait(seconds=3)
    run_jobs()
    assert at_once == [1, 1]
    assert [instructor.get(call).json()["status"] for call in calls] == ["ready", "ready"]
