import re
from datetime import timedelta

import pytest
from django.utils import timezone

from challenges.authoring.editing import edit_team
from challenges.authoring.reveal import reveal_closed_challenges
from challenges.models import Challenge
from challenges.models.board import derived
from tests.people import Person
from tests.toy import run_jobs

POLL = {"HX-Request": "true"}
OTHERS_SCORES = [
    "/",
    "/c/toy/leaderboard/",
    "/c/toy/leaderboard/?board=live",
    "/c/toy/status/",
    "/c/toy/projector/?json",
    "/api/v1/challenges/toy/leaderboard",
    "/api/v1/challenges/toy/leaderboard?board=live",
]


@pytest.fixture
def press(toy, instructor):
    def press(action="", **fields):
        return instructor.submit_form(
            "/c/toy/controls/", action=action, challenge=toy.pk, **fields
        ).text

    return press


def everything(person, paths=OTHERS_SCORES):
    clients = [(person.api if path.startswith("/api") else person.browser, path) for path in paths]
    answers = [client.get(path, headers=POLL) for client, path in clients]
    return [(answer.status_code, answer.get("ETag"), answer.text) for answer in answers]


def slide(person):
    return person.browser.get("/c/toy/projector/?json").json()["slides"][0]


def test_a_pause_stops_uploads_and_the_clock(wait, press, student):
    press("prolong")
    wait(minutes=3)
    assert "2:00" in press("pause")
    assert "paused" in student.upload().json()["detail"]
    wait(hours=1)
    assert "7:00" in press("prolong")
    press("resume")
    left = Challenge.objects.get().closes_at - timezone.now()
    assert abs(left - timedelta(minutes=7)) < timedelta(seconds=1)
    assert not student.score(3)["late"]


def test_five_more_minutes_reopen_a_challenge_that_has_just_closed(wait, press, student):
    press("prolong")
    wait(minutes=6)
    student.score(30)
    assert student.board() == []
    press("prolong")
    assert student.board() == [(1, "student", 1)]


def test_an_announcement_reaches_every_page_as_text(press, student):
    press("set", announcement="<b>Pizza</b>")
    for path in ("/c/toy/", "/c/toy/leaderboard/", "/c/toy/status/"):
        assert "&lt;b&gt;Pizza" in student.page(path)
    assert slide(student)["announcement"] == "<b>Pizza</b>"
    assert "at most 300" in press("set", announcement="x" * 301)


def test_a_freeze_shows_nobody_elses_new_scores(press, student, rival, instructor):
    student.score(21)
    earlier = rival.score(18)
    rival.upload()  # sent before the freeze, and scored after it
    instructor.browser.post("/c/toy/controls/", {"action": "freeze"})
    before, projected = everything(student), slide(instructor)

    run_jobs()
    assert rival.score(29)["public_score"] == 0.9667
    rival.pick(earlier)
    Person("newcomer").score(28)

    assert everything(student) == before
    derived.cache_clear()
    assert everything(student) == before
    assert slide(instructor) == projected
    assert rival.board() == [(1, "student", 0.7), (2, "rival", 0.6)]
    assert instructor.board("live")[0] == (1, "rival", 1)

    press("thaw")
    assert student.board()[0] == (1, "rival", 1)


def test_a_freeze_can_be_set_for_later(wait, toy, instructor, student):
    instructor.patch("/challenges/toy", frozen_at="2030-01-01T10:00:00Z")
    student.score(21)
    tag = student.browser.get("/c/toy/leaderboard/", headers=POLL)["ETag"]
    wait(hours=2)
    student.score(30)
    assert student.board() == [(1, "student", 0.7)]
    polled = student.browser.get("/c/toy/leaderboard/", headers=POLL | {"If-None-Match": tag})
    assert "Frozen" in polled.text


def test_pseudonyms_hide_names_from_everyone_and_stay_the_same(press, student, instructor):
    secret = Person("Rumpelstiltskin")
    secret.score(21)
    press("set", board_shows="pseudonyms")
    ((_, pseudonym, _),) = student.board()
    secret.score(30)
    assert student.board() == [(1, pseudonym, 1)]
    assert "Rumpel" not in str([everything(student), slide(instructor)])
    assert "You</span>" in secret.page("/c/toy/leaderboard/")
    assert b"Rumpel" in instructor.get("/challenges/toy/exports/public-board.csv").getvalue()


def test_a_hidden_board_leaves_a_team_only_its_own_scores(press, student, rival, instructor):
    rival.score(27)
    press("set", board_shows="nothing")
    own = student.score(21)
    assert own["public_score"] == 0.7
    assert "Your rank" not in student.page(f"/submissions/{own['id']}/")
    instructor.post("/challenges/toy/reveal")
    seen = everything(student, [*OTHERS_SCORES, "/c/toy/", "/c/toy/leaderboard/?board=private"])
    assert not re.search(r"rival|0\.9\b|0\.9000", str([seen, slide(instructor)]))


def test_the_reveal_goes_from_the_bottom_up_and_devices_wait(
    toy, press, student, rival, instructor
):
    instructor.patch("/challenges/toy", reveal_at_close=True)
    own = student.score(27, 12)
    rival.score(24, 30)
    press("freeze")
    Person("third").score(21, 21)

    def revealed():
        return [
            (line["rank"], line["team"], line["public_rank"])
            for line in slide(instructor)["revealed"]
        ]

    assert "Show rank 3" in press("begin")
    assert revealed() == []
    press(show=3)
    assert "Show rank 2" in press(show=3)
    assert revealed() == [(3, "student", 1)]
    assert [line["score"] for line in slide(instructor)["lines"]] == [0.9, 0.8, 0.7, 0.5]

    assert "Finish" in press(show=1)
    reveal_closed_challenges()
    assert revealed()[-1] == (1, "rival", 2)
    assert student.get("/challenges/toy/leaderboard?board=private").status_code == 403
    assert student.get(f"/submissions/{own['id']}").json()["private_score"] is None
    assert student.score(30, 30)["late"]

    press("finish")
    assert re.findall("[▲▼] \\d", student.page("/c/toy/leaderboard/?board=private")) == [
        "▲ 1",
        "▲ 1",
        "▼ 2",
    ]


@pytest.mark.parametrize(("leaver", "shown"), [("last", ["second"]), ("second", ["last"])])
def test_a_team_that_leaves_during_a_reveal_does_not_give_the_winner_away(
    toy, press, instructor, leaver, shown
):
    for name, private in [("winner", 30), ("second", 20), ("last", 10)]:
        Person(name).score(10, private)
    press("begin")
    press(show=2)
    edit_team(toy.teams.get(name=leaver), {"disqualified": True})
    assert [line["team"] for line in slide(instructor)["revealed"]] == shown
    assert "Show the winner" in press(show=2)


def test_a_step_waits_for_what_is_still_to_be_scored(toy, instructor, student):
    student.upload()
    for fields in ({"action": "begin"}, {"show": 1}):
        page = instructor.browser.post(
            "/c/toy/controls/", {"challenge": toy.pk, **fields}, follow=True
        )
    assert "Still to be scored" in page.text
    assert Challenge.objects.get().revealed_rank is None


def test_the_api_ends_a_reveal_that_is_under_way(press, instructor, student):
    student.score(3, 30)
    press("begin")
    instructor.post("/challenges/toy/reveal")
    assert student.board("private") == [(1, "student", 1)]


def test_students_have_no_controls(toy, student):
    assert student.browser.post("/c/toy/controls/", {"action": "pause"}).status_code == 403


def test_an_open_page_keeps_asking_for_a_hidden_board(press, student):
    press("set", board_shows="nothing")
    refusal = student.browser.get("/c/toy/leaderboard/", headers=POLL)
    assert 'hx-get="/c/toy/leaderboard/"' in refusal.text
