from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone

from challenges.authoring import reveal
from challenges.authoring.editing import edit_challenge, edit_team, set_assistants
from challenges.models import Challenge, Job, Team
from challenges.projector.slides import slide_of
from challenges.teams import forming
from challenges.work import jobs, scoring
from grader.rules import Rules
from heldout.accounts.deletion import delete_account
from heldout.accounts.models import User
from tests.people import Person
from tests.toy import change_rules, run_jobs

USERS = "/admin/accounts/user"


@pytest.fixture
def ada(db):
    return Person("lovelace")


@pytest.fixture
def admin(db):
    return Person("admin", is_staff=True, is_superuser=True)


def delete(person):
    return person.submit_form("/accounts/delete/", name=str(person.user))


def team_of(person):
    return Team.objects.get(members__user=person.user)


def traces(name):
    rows = (row for model in apps.get_models() for row in model.objects.values())
    return [row for row in rows if name in str(row).lower()]


def test_nothing_goes_until_the_name_is_typed(toy, ada):
    ada.score(10)
    assert "deleted with its submissions" in ada.page("/accounts/delete/")
    assert "Type “lovelace”" in ada.submit_form("/accounts/delete/", name="yes").text
    assert len(ada.board()) == 1


@pytest.mark.parametrize("way", ["own page", "admin's page", "admin's list"])
def test_a_team_of_one_goes_with_its_files(
    toy, ada, rival, admin, way, stored_files, django_capture_on_commit_callbacks
):
    rival.score(10)
    rivals_files = stored_files()
    ada.score(30)
    set_assistants(toy, [ada.user, rival.user], "lovelace")
    admin.submit_form(f"/admin/challenges/team/{team_of(ada).pk}/change/", name="Lovelace!")
    edit_team(team_of(ada), {"name": "Engine of lovelace"}, "admin")
    assert len(rival.board()) == 2

    with django_capture_on_commit_callbacks(execute=True):
        if way == "own page":
            assert "has been deleted" in delete(ada).text
        elif way == "admin's page":
            admin.browser.post(f"{USERS}/{ada.user.pk}/delete/", {"post": "yes"})
        else:
            chosen = {"action": "delete_selected", "_selected_action": ada.user.pk}
            admin.browser.post(f"{USERS}/", chosen | {"post": "yes"})

    assert rival.board() == [(1, "rival", 0.3333)]
    assert (traces("lovelace"), stored_files()) == ([], rivals_files)
    assert toy.log.filter(text="Assistants: (deleted), rival.").exists()
    assert ada.get("/challenges").status_code == 401
    assert ada.browser.get("/accounts/").status_code == 302


def test_a_larger_team_keeps_its_submissions_under_another_name(toy, ada, rival):
    edit_challenge(toy, {"daily_limit": 1})
    ada.upload(name="Lovelace_v2.csv")
    forming.join(rival.user, team_of(ada).invite)
    delete(ada)
    assert rival.board() == [(1, "Unnamed team", 1)]
    assert (traces("lovelace"), rival.upload().status_code) == ([], 429)


def test_attempts_that_they_brought_along_stay_used(toy, ada, student, rival):
    edit_challenge(toy, {"daily_limit": 1})
    ada.score(30)
    forming.join(student.user, team_of(ada).invite)
    forming.leave(ada.user, toy)
    forming.join(rival.user, team_of(ada).invite)
    assert rival.upload().status_code == 429
    delete(ada)
    assert (traces("lovelace"), rival.upload().status_code) == ([], 429)


def test_whoever_left_their_team_gets_no_attempts_back(
    toy, ada, rival, stored_files, django_capture_on_commit_callbacks
):
    edit_challenge(toy, {"daily_limit": 1})
    ada.score(30)
    together = stored_files()
    forming.join(rival.user, team_of(ada).invite)
    forming.leave(rival.user, toy)
    edit_team(team_of(ada), {"extra_attempts": 1})
    assert ada.upload().status_code == 202
    assert "while others were in it" in ada.page("/accounts/delete/")
    with django_capture_on_commit_callbacks(execute=True):
        ada.browser.post("/accounts/delete/", {"name": "lovelace"})
    assert (rival.upload().status_code, rival.board()) == (429, [])
    assert (traces("lovelace"), stored_files(), Job.objects.count()) == ([], together, 0)

    with django_capture_on_commit_callbacks(execute=True):
        delete(rival)
    assert (toy.teams.filter(is_baseline=False).count(), stored_files()) == (0, set())


def test_brought_attempts_stay_used_when_all_of_the_earlier_team_delete(toy, ada, student, rival):
    edit_challenge(toy, {"daily_limit": 1})
    student.score(30)
    forming.join(ada.user, team_of(student).invite)
    forming.leave(ada.user, toy)
    forming.join(rival.user, team_of(ada).invite)
    delete(student)
    delete(ada)
    assert rival.upload().status_code == 429


def test_a_merged_team_stays_held_to_one_teams_attempts(toy, ada, rival, wait):
    edit_challenge(toy, {"daily_limit": 1})
    ada.score(10)
    rival.score(20)
    wait(days=1)
    forming.join(rival.user, team_of(ada).invite)
    delete_account(ada.user)
    assert (len(rival.board()), rival.upload().status_code) == (1, 429)


def test_a_name_that_is_also_a_word_leaves_other_entries_alone(toy):
    no = Person("no")
    no.score(10)
    edit_team(team_of(no), {"disqualified": True})
    delete(no)
    assert toy.log.first().text == "Team “(deleted)”: disqualified no → yes."


def test_their_jobs_go_and_a_rescoring_carries_on(toy, ada, rival):
    rival.score(10)
    ada.score(20)
    ada.upload()
    running = jobs.claim(Job.Queue.FILES)
    change_rules(toy, Rules("classification", ("f1_macro",)))
    rescoring = jobs.claim(Job.Queue.FILES)
    ada.browser.post("/accounts/delete/", {"name": "lovelace"})
    for job in (running, rescoring):
        with pytest.raises(jobs.LeaseLost):
            scoring.fail_submission(job)
    run_jobs()
    assert rival.get("/challenges/toy").json()["metric"] == "f1_macro"
    assert (len(rival.board()), Job.objects.count()) == (1, 0)


def test_a_frozen_board_loses_the_team_and_stays_frozen(toy, ada, rival):
    ada.score(20)
    rival.score(15)
    edit_challenge(toy, {"frozen_at": timezone.now() + timedelta(microseconds=1)})
    rival.score(30)
    delete(ada)
    assert rival.board() == [(1, "rival", 0.5)]


def test_a_reveal_shows_nobody_early_and_its_ranks_close_up(toy, ada, student, rival):
    for person, private in ((ada, 3), (student, 15), (rival, 30)):
        person.score(10, private)
    reveal.begin_reveal(toy, "tests")
    reveal.reveal_up_to(toy, 2)
    delete(ada)
    assert [line.team for line in slide_of("toy").revealed] == ["student"]
    reveal.reveal(toy)
    delete(rival)
    assert student.board("private") == [(1, "student", 0.5)]


def test_an_instructors_challenge_passes_to_the_admins(toy, instructor, student, admin):
    student.score(30)
    edit_challenge(toy, {"daily_limit": 5}, "instructor")
    assert "passes to the site" in instructor.page("/accounts/delete/")
    delete(instructor)
    assert (Challenge.objects.get().owner, traces("instructor")) == (None, [])
    assert admin.board("private") == [(1, "student", 0)]


def test_the_last_admin_stays(admin):
    assert delete(admin).status_code == 409
    second = Person("second", is_staff=True, is_superuser=True)
    both = {"action": "delete_selected", "_selected_action": [admin.user.pk, second.user.pk]}
    assert admin.browser.post(f"{USERS}/", both | {"post": "yes"}).status_code == 409
    delete(admin)
    assert list(User.objects.all()) == [second.user]
