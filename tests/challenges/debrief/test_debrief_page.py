import json
import re

import pytest

from challenges.authoring.editing import edit_challenge, edit_team
from challenges.authoring.reveal import begin_reveal, reveal
from challenges.debrief import making
from challenges.models import Job, Report
from challenges.work import jobs
from grader.rules import Rules
from heldout.accounts.deletion import delete_account
from tests.people import Person
from tests.toy import LABELS, change_rules, make_toy, predictions, run_jobs, solution

PAGE = "/c/toy/debrief/"
WAITING = "Looking back over the submissions"


@pytest.fixture(autouse=True)
def _quick_pictures(monkeypatch):
    monkeypatch.setattr("grader.plots.canvas.Canvas.png", lambda canvas: b"picture")


@pytest.fixture
def over(toy, student, rival):
    student.score(28, 20)
    rival.score(24, 27)
    Person("third").score(20, 22)
    return reveal(toy)


def debrief(person, query=""):
    person.page(PAGE)
    run_jobs()
    return person.page(PAGE + query)


def headlines(html):
    return re.findall(r"<h2>(.*?)</h2>", html)


def test_nobody_gets_it_until_the_reveal_has_ended(toy, student, instructor):
    student.score(28, 20)
    for step in (lambda: None, lambda: begin_reveal(toy, "tests")):
        step()
        for person in (student, instructor):
            assert person.browser.get(PAGE).status_code == 403
        assert PAGE not in instructor.page("/c/toy/controls/") + student.page("/c/toy/leaderboard/")
    assert not Job.objects.filter(kind=Job.Kind.DEBRIEF).exists()
    reveal(toy)
    assert PAGE in instructor.page("/c/toy/controls/")
    assert PAGE in student.page("/c/toy/leaderboard/")


def test_it_waits_for_one_job_and_then_tells_the_story(over, visitor):
    assert WAITING in visitor.page(PAGE)
    assert WAITING in visitor.page(PAGE + "?download")
    assert Job.objects.get(kind=Job.Kind.DEBRIEF).queue == Job.Queue.STATISTICS
    assert headlines(debrief(visitor)) == [
        "1 of 3 teams did worse on the private rows.",
        "3 of 3 teams changed places.",
        "The first submission, at 0.9333, was never beaten.",
        "5 of 60 rows were missed by every team.",
        "The vote of the best 3 teams loses to the winner.",
    ]


def test_what_changes_no_result_needs_no_new_debrief(over, student):
    debrief(student)
    edit_challenge(over, {"announcement": "Lunch"})
    student.score(30, 30)  # for practice
    assert WAITING not in student.page(PAGE)


def test_it_waits_for_what_was_sent_before_the_reveal(toy, student):
    student.upload(predictions(20, 20))
    reveal(toy)
    assert WAITING in student.page(PAGE)


def test_without_teams_there_is_nothing_to_make(toy, visitor):
    reveal(toy)
    assert headlines(visitor.page(PAGE)) == ["There is nothing to look back on."]
    assert not Job.objects.filter(kind=Job.Kind.DEBRIEF).exists()


def test_without_private_rows_it_says_so(db, student):
    toy = make_toy(truth=solution().replace(b"Private", b"Public"))
    student.score(20, 20)
    reveal(toy)
    assert headlines(debrief(student)).count("This challenge has no private rows.") == 3


def test_it_follows_renames_disqualifications_deletions_and_rescoring(
    over, student, rival, visitor
):
    assert "rival" in debrief(visitor)
    stored = json.dumps(Report.objects.get(kind=Job.Kind.DEBRIEF).content)
    assert not re.search("rival|student|third", stored)

    team = over.teams.get(name="rival")
    edit_team(team, {"name": "<b>Owls"})
    assert "&lt;b&gt;Owls" in visitor.page(PAGE)

    edit_team(team, {"disqualified": True})
    assert WAITING in visitor.page(PAGE)
    assert "Owls" not in debrief(visitor)

    flipped = solution(LABELS[:30] + [1 - label for label in LABELS[30:]])
    change_rules(over, Rules("classification", ("accuracy",)), flipped)
    run_jobs()
    assert headlines(debrief(visitor))[0] == "2 of 2 teams did worse on the private rows."

    delete_account(student.user)
    assert headlines(debrief(visitor))[0].startswith("The one team scored 0.6667 in public")


def test_it_shows_what_the_boards_show(over, student, instructor):
    edit_challenge(over, {"board_shows": "pseudonyms"})
    for person in (student, instructor):
        html = debrief(person)
        assert "rival" not in html
        assert over.teams.get(name="rival").pseudonym in html
    edit_challenge(over, {"board_shows": "nothing"})
    assert student.browser.get(PAGE).status_code == 403
    assert "rival" not in instructor.page(PAGE)
    edit_challenge(over, {"board_shows": "names", "published": False})
    assert student.browser.get(PAGE).status_code == 404


def test_hard_rows_are_shown_only_when_opened_and_never_of_a_hidden_test_file(over, instructor):
    def shown():
        return ["<table>" in debrief(instructor, query) for query in ("", "?download")]

    assert shown() == [False, False]
    instructor.submit_form("/c/toy/controls/", challenge=over.pk, open="hard_rows_open")
    assert shown() == [True, True]
    first_row = re.findall(r"<td><bdi>(.*?)</bdi>", instructor.page(PAGE))[:5]
    assert first_row == ["28", "196", "0", "1", "100%"]
    edit_challenge(over, {"accepts": "pipelines"})
    assert shown() == [False, False]


def test_the_saved_file_needs_nothing_else(over, visitor):
    online = debrief(visitor)
    saved = visitor.browser.get(PAGE + "?download")
    assert saved["Content-Disposition"] == 'attachment; filename="toy-debrief.html"'
    assert headlines(saved.text) == headlines(online)
    addresses = re.findall(r'(?:href|src|srcset)="(.{5})', saved.text)
    assert addresses == ["data:"] * 10
    assert "light-dark(" in saved.text
    assert "<style" not in online


def test_a_failure_is_told_and_can_be_tried_again(over, instructor, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(making, "predictions_of", lambda challenge: 1 / 0)
        broken.setattr(jobs, "RETRY_PAUSE", jobs.RETRY_PAUSE * 0)
        assert headlines(debrief(instructor)) == ["The site could not make this debrief."]
    assert "Try again" in instructor.page("/c/toy/controls/")
    instructor.submit_form("/c/toy/controls/", challenge=over.pk, action="retry_debrief")
    assert len(headlines(debrief(instructor))) == 5
