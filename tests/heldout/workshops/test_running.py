import re
from datetime import timedelta

import numpy as np
from django.utils import timezone

from challenges import files
from challenges.authoring.creating import create_challenge
from challenges.authoring.editing import close
from challenges.builtin import BUILTINS
from challenges.models import Challenge, Cohort, Team
from challenges.projector.overall import overall
from challenges.projector.slides import Line, Slide
from heldout.accounts.models import User
from tests.people import Person
from tests.toy import predictions, run_jobs

ADD = "/admin/workshops/workshop/add/"


def invitation(person):
    return re.search(r"/invite/[\w-]+/", person.submit_form("/w/lab/team/", name="Otters").text)[0]


def test_the_start_opens_every_challenge_with_a_pause_in_place_of_a_limit(wait, guest, start):
    ada = guest("Ada")
    wait(hours=1)
    start()
    for challenge in Challenge.objects.exclude(cohort=None):
        assert abs(challenge.closes_at - timezone.now() - timedelta(minutes=45)) < timedelta(
            seconds=1
        )
        assert (challenge.daily_limit, challenge.cooldown) == (None, 30)
    assert [ada.upload(slug=s).status_code for s in ("lab-toy", "lab-twin", "lab-toy")] == [
        202,
        202,
        429,
    ]


def test_an_invitation_leads_a_stranger_into_the_team_in_every_challenge(guest, start):
    link = invitation(guest("Ada"))
    bob = guest("Bob", address=link)
    assert "Join the team" in bob.landing
    bob.submit_form(link)
    third = guest("Cy")
    assert "is full" in third.submit_form(link).text
    start()
    for slug in ("lab-toy", "lab-twin"):
        bob.send(predictions(), slug=slug)
        assert third.board(slug=slug) == [(1, "Otters", 1)]

    bob.submit_form("/w/lab/team/", leave="yes")
    names = Challenge.objects.get(slug="lab-twin").teams.values_list("name", flat=True)
    assert sorted(names) == ["Bob", "Coin", "Cy", "Otters"]


def test_the_overall_standing_adds_up_places(guest, start, instructor):
    ada, bob, cy = guest("Ada"), guest("Bob"), guest("Cy")
    start()
    for person, slug, right in [
        (ada, "toy", 30),
        (bob, "toy", 20),
        (bob, "twin", 30),
        (cy, "twin", 9),
    ]:
        person.send(predictions(right), slug=f"lab-{slug}")
    screen = instructor.browser.get("/w/lab/projector/?json")
    lines = screen.json()["slides"][-1]["lines"]
    assert [(line["rank"], line["team"], line["score"]) for line in lines] == [
        (1, "Bob", 150),
        (2, "Ada", 100),
        (3, "Cy", 50),
    ]
    assert not [team for team in Team.objects.all() if team.invite in screen.text]


def test_the_overall_clock_runs_while_any_challenge_is_open(start, instructor):
    start()
    close(Challenge.objects.get(slug="lab-toy"))
    slides = instructor.browser.get("/w/lab/projector/?json").json()["slides"]
    assert [slide["state"] for slide in slides] == ["closed", "open", "open"]


def test_the_same_places_in_another_order_tie_overall(guest):
    guest("Ada"), guest("Bob")
    keys = dict(Team.objects.filter(challenge__slug="lab-toy").values_list("name", "pk"))

    def slide(**ranks):
        lines = [Line(keys[name], name, 0, rank) for name, rank in ranks.items()]
        return Slide("lab-toy", "", "", True, "open", "public", teams=24, lines=lines)

    standing = overall([slide(Ada=1, Bob=2), slide(Ada=2, Bob=15), slide(Ada=15, Bob=1)])
    assert [line.rank for line in standing.lines] == [1, 1]


def test_those_who_join_before_the_challenges_are_made_are_in_them(toy, instructor, visitor):
    instructor.browser.post(ADD, {"name": "Lab", "challenges": toy.pk, "team_size": 2})
    assert "Making 1 challenge" in instructor.page("/w/lab/controls/")
    visitor.browser.post(f"/join/{Cohort.objects.get().join_token}/", {"nickname": "Ada"})
    run_jobs()
    assert Challenge.objects.get(slug="lab-toy").teams.filter(name="Ada").exists()


def test_run_again_gives_a_new_code_board_and_split(instructor, visitor):
    penguins = create_challenge(BUILTINS["penguins"](np.random.default_rng(0)), recipe="penguins")
    instructor.submit_form(ADD, name="Lab", challenges=penguins.pk, minutes=5, team_size=2)
    visitor.submit_form(f"/join/{Cohort.objects.get().join_token}/", nickname="Ada")
    instructor.submit_form("/w/lab/controls/", action="start")
    instructor.submit_form("/w/lab/run-again/")

    first, second = (Challenge.objects.get(slug=f"{name}-penguins") for name in ("lab", "lab-2"))
    assert len({files.read(each.test.name) for each in (penguins, first, second)}) == 3
    assert first.cohort.join_code != second.cohort.join_code
    assert (first.teams.filter(name="Ada").count(), second.teams.filter(name="Ada").count()) == (
        1,
        0,
    )
    assert (second.state, second.cooldown, second.time_left) == (
        "Not open yet",
        30,
        timedelta(minutes=5),
    )


def test_another_instructors_challenge_cannot_be_copied_into_a_workshop(toy):
    other = Person("other", is_staff=True)
    assert "valid choice" in other.submit_form(ADD, name="Lab", challenges=toy.pk, team_size=2).text


def test_deleting_a_workshop_takes_its_challenges_and_guests(workshop, guest, student, instructor):
    guest("Ada")
    student.submit_form(f"/join/{workshop.cohort.join_token}/", nickname="Bob")
    instructor.submit_form(f"/admin/workshops/workshop/{workshop.pk}/delete/", post="yes")
    assert sorted(Challenge.objects.values_list("slug", flat=True)) == ["toy", "twin"]
    assert sorted(map(str, User.objects.all())) == ["instructor", "student"]


def test_a_finished_warm_up_neither_reopens_nor_locks_the_teams(guest, start, instructor):
    ada = guest("Ada")
    start()
    ada.send(predictions(), slug="lab-toy")
    close(Challenge.objects.get(slug="lab-toy"))
    assert "Pause" in instructor.submit_form("/w/lab/controls/", action="prolong").text
    assert Challenge.objects.get(slug="lab-toy").is_closed

    ada.submit_form(invitation(guest("Bob")))
    ada.send(predictions(), slug="lab-twin")
    assert [ada.board(slug=slug)[0][1] for slug in ("lab-toy", "lab-twin")] == ["Ada", "Otters"]


def test_pseudonyms_hold_for_the_whole_workshop(guest, start, instructor):
    ada = guest("Adalbert")
    start()
    ada.send(predictions(), slug="lab-twin")
    instructor.patch("/challenges/lab-toy", board_shows="pseudonyms")
    assert "Adalbert" not in ada.page("/w/lab/projector/?json")
