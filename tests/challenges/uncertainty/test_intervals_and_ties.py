import random

import pytest
from django.db.models import F
from django.utils import timezone

from challenges import files
from challenges.authoring.editing import edit_challenge, edit_submission, edit_team
from challenges.authoring.reveal import begin_reveal, reveal, reveal_up_to
from challenges.models import Board, Draws, Estimate, Job, Resampling, Score, Submission
from challenges.models.board import derived
from challenges.tasks import run_next_job
from challenges.uncertainty import drawing, refreshing
from challenges.uncertainty.scheduling import queue_resampling
from grader.rules import Rules
from tests.people import Person
from tests.toy import LABELS, ROWS, change_rules, make_toy, resample, run_jobs, solution

POLL = {"HX-Request": "true"}


def items(viewer, board="public"):
    return viewer.get(f"/challenges/toy/leaderboard?board={board}").json()["items"]


def column(viewer, name, board="public"):
    return {item["team"]: item[name] for item in items(viewer, board)}


def ties(viewer, board="public"):
    return column(viewer, "tied_with_leader", board)


def enter(**rights):
    return {name: Person(name).score(right, right) for name, right in rights.items()}


def test_both_are_null_until_computed(toy, student):
    enter(best=27, close=25, far=6)
    assert {(item["interval"], item["tied_with_leader"]) for item in items(student)} == {
        (None, None)
    }
    resample()
    assert ties(student) == {"best": True, "close": True, "Coin": None, "far": False}
    intervals = column(student, "interval")
    # Wilson's intervals for 27 and 15 of 30.
    assert intervals["best"] == pytest.approx([0.74, 0.97], abs=0.021)
    assert intervals["Coin"] == pytest.approx([0.33, 0.67], abs=0.021)


def test_the_page_draws_bars_and_marks_ties(toy, student):
    enter(best=27, close=25, far=6)
    resample()
    page = student.page("/c/toy/leaderboard/")
    assert (page.count('<svg class="bar"'), page.count("Tied with the leader")) == (4, 1)
    lines = student.browser.get("/c/toy/projector/?json").json()["slides"][0]["lines"]
    assert [line["tied"] for line in lines] == [True, True, False, False]
    assert (lines[0]["bar"]["high"], lines[-1]["bar"]["low"]) == (100, 0)


def test_nothing_is_shown_of_an_earlier_leader_or_submission(toy, student):
    student.score(6)
    enter(best=20, close=19)
    resample()
    before = column(student, "interval")
    student.score(30)
    assert set(ties(student).values()) == {None}
    assert column(student, "interval") == before | {"student": None}
    resample()
    assert ties(student) == {"student": True, "best": False, "close": False, "Coin": None}


def test_more_teams_widen_the_tie_at_once(toy, student):
    enter(best=28, second=23)
    resample()
    assert ties(student)["second"] is False
    enter(**{f"team{n}": 3 for n in range(8)})
    assert ties(student)["second"] is True


def test_a_new_score_reads_one_file_and_writes_one_teams_rows(toy, student, monkeypatch):
    enter(best=28, second=23, third=20)
    resample()
    sent, read, real = student.score(10, 10), [], files.read
    monkeypatch.setattr(files, "read", lambda name: read.append(name) or real(name))
    Estimate.objects.update(low=-1)
    resample()
    assert read == [Submission.objects.get(pk=sent["id"]).predictions.name]
    assert {each.submission_id for each in Estimate.objects.exclude(low=-1)} == {sent["id"]}
    queue_resampling()
    assert not Job.objects.exists()


@pytest.mark.parametrize("goes_on", [False, True])
def test_one_job_waits_for_a_rush_to_end_but_not_for_ever(wait, toy, student, goes_on):
    def rush():
        for right in range(7):
            student.score(right)
        queue_resampling()
        run_jobs()

    rush()
    rush()
    assert (Job.objects.count(), Draws.objects.count()) == (1, 0)
    wait(seconds=30 if goes_on else 2)
    if goes_on:
        Submission.objects.update(scored_at=timezone.now())
    run_jobs()
    assert (Job.objects.count(), Draws.objects.count()) == (0, 15)


def test_a_score_during_the_job_is_not_forgotten(toy, student, rival, monkeypatch):
    student.score(20)
    draw_some = refreshing.draw_some

    def interrupted(*arguments):
        is_done = draw_some(*arguments)
        rival.upload()
        run_next_job("files")
        return is_done

    with monkeypatch.context() as patched:
        patched.setattr(refreshing, "draw_some", interrupted)
        resample()
    assert ties(student)["student"] is None
    resample()
    assert ties(student) == {"rival": True, "student": False, "Coin": None}


def test_a_freeze_shows_nothing_of_a_new_leader(toy, student, rival, instructor):
    student.score(20)
    rival.score(19)
    edit_challenge(toy, {"frozen_at": timezone.now()})
    resample()

    def seen():
        derived.cache_clear()
        pages = ("/c/toy/leaderboard/", "/c/toy/projector/?json")
        answers = [student.browser.get(path, headers=POLL) for path in pages]
        return items(student), [(answer["ETag"], answer.text) for answer in answers]

    before = seen()
    rival.score(30)
    enter(newcomer=29)
    assert seen() == before
    resample()
    assert seen() == before
    assert (ties(student)["student"], ties(instructor, "live")["student"]) == (True, False)


def test_the_private_board_has_its_own_and_a_reveal_in_steps_shows_none(toy, student, rival):
    student.score(28, 8)
    rival.score(27, 29)
    resample()
    begin_reveal(toy, "tests")
    reveal_up_to(toy, 2)
    [line] = student.browser.get("/c/toy/projector/?json").json()["slides"][0]["revealed"]
    assert (line["bar"], line["tied"]) == (None, False)
    reveal(toy)
    assert (ties(student)["student"], ties(student, "private")["student"]) == (True, False)
    low, high = column(student, "interval", "private")["student"]
    assert low < 8 / ROWS < high < 0.5


def test_the_projector_gets_the_ties_of_a_new_private_leader(toy, student):
    enter(best=28, second=27)
    student.score(10, 30)
    resample()
    reveal(toy)
    edit_team(toy.teams.get(name="student"), {"disqualified": True})

    def projected():
        lines = student.browser.get("/c/toy/projector/?json").json()["slides"][0]["lines"]
        return [line["tied"] for line in lines if line["rank"]]

    assert projected() == [False, False]
    resample()
    assert projected() == [True, True]
    queue_resampling()
    assert not Job.objects.exists()


def test_a_board_says_why_it_has_no_intervals(student, instructor):
    rare = [1] * 3 + [0] * (ROWS - 3)
    make_toy(metrics=("f1_macro",), truth=solution(rare + LABELS[ROWS:]), owner=instructor.user)
    sent = student.score(20, 20)
    student.page("/c/toy/leaderboard/")
    resample()
    assert set(column(student, "interval").values()) == set(ties(student).values()) == {None}
    for path in ("/c/toy/leaderboard/", f"/submissions/{sent['id']}/"):
        assert "a class has too few" in student.page(path)
    assert column(instructor, "interval", "private")["student"]


def test_a_lost_file_costs_only_its_own_interval(toy, student):
    lost = enter(best=27, lost=25)["lost"]
    Submission.objects.get(pk=lost["id"]).predictions.storage.delete(
        Submission.objects.get(pk=lost["id"]).predictions.name
    )
    resample()
    assert ties(student) == {"best": True, "lost": None, "Coin": None}


def test_a_job_that_keeps_failing_rests_until_the_next_change(toy, student):
    queue_resampling()
    Job.objects.update(tries=99)
    run_jobs()
    queue_resampling()
    assert not Job.objects.exists()
    student.score(20)
    resample()
    assert ties(student)["student"]


def test_new_rules_show_no_old_interval(toy, student):
    student.score(27)
    resample()
    change_rules(toy, Rules("classification", ("accuracy",)), solution([1 - x for x in LABELS]))
    run_jobs()
    assert set(column(student, "interval").values()) == {None}
    resample()
    assert column(student, "interval")["student"][1] < 0.3


@pytest.mark.parametrize("seed", range(2))
def test_what_is_kept_up_equals_what_is_worked_out_from_scratch(toy, instructor, seed, monkeypatch):
    rng = random.Random(seed)
    people = [Person(f"team{number}") for number in range(7)]

    def pick(person, sent):
        person.pick(sent)

    def disqualify(person, sent):
        edit_submission(Submission.objects.get(pk=sent["id"]), {"disqualified": True})

    def bar_or_readmit(person, sent):
        team = toy.teams.get(members__user=person.user)
        edit_team(team, {"disqualified": not team.disqualified})

    for step in range(30):
        person = rng.choice(people)
        sent = person.score(rng.randint(12, 29), rng.randint(12, 29))
        if rng.random() < 0.5:
            resample()
        if rng.random() < 0.4:
            rng.choice([pick, disqualify, bar_or_readmit])(person, sent)
        if step == 10:
            change_rules(toy, Rules("classification", ("f1_macro",)))
        if step == 25:
            edit_challenge(toy, {"frozen_at": timezone.now()})
    resample()

    def everything():
        derived.cache_clear()
        results = [person.get("/challenges/toy/submissions").json() for person in people]
        return [items(instructor, board) for board in Board.Kind.values], results

    kept_up = everything()
    for board in kept_up[0]:
        assert all(item["interval"] for item in board)
        assert all((item["tied_with_leader"] is None) == item["baseline"] for item in board)

    # As a challenge is stored that has never had any, and in many short turns.
    for model in (Estimate, Draws, Resampling):
        model.objects.all().delete()
    Score.objects.update(resampled=False)
    Board.objects.update(resampled=0)
    assert everything() != kept_up
    monkeypatch.setattr(drawing, "TURN_SCORES", 7)
    monkeypatch.setattr(refreshing, "TURN_ESTIMATES", 2)
    resample()
    assert everything() == kept_up
    assert not Board.objects.filter(version__gt=F("resampled")).exists()
