from challenges.models import Change, Membership, Team
from challenges.teams import forming
from heldout.accounts.models import User
from heldout.workshops import guests
from tests.heldout.accounts.test_export import export


def test_a_guest_sees_their_code_in_place_of_a_password(guest):
    ada = guest("Ada")
    assert ada.code in ada.page("/accounts/")
    assert "Change your password" not in ada.page("/accounts/")


def test_a_guest_takes_all_their_nicknames_along(guest, start):
    start()
    ada, bob = guest("Ada"), guest("Bob")
    guests.rename(Membership.objects.get(nickname="Ada"), "Countess", "instructor")
    forming.join(bob.user, Team.objects.filter(name="Countess")[0].invite)
    ada.upload(slug="lab-toy")
    ada.submit_form("/accounts/delete/", name="countess")

    assert bob.board(slug="lab-toy") == [(1, "Unnamed team", 1)]
    assert [team.name for team in Team.objects.filter(members__user=bob.user)] == [
        "Unnamed team"
    ] * 2
    log = str(list(Change.objects.values_list("by", "text")))
    assert ("Ada" in log, "Countess" in log, "Bob" in log) == (False, False, True)
    assert guest("Countess").user


def test_a_guest_who_deletes_gives_a_former_teammate_no_attempts(guest, start, workshop):
    start()
    workshop.cohort.challenge_set.update(daily_limit=1, cooldown=0)
    ada, bob = guest("Ada"), guest("Bob")
    team = Team.objects.get(name="Ada", challenge__slug="lab-toy")
    forming.join(bob.user, team.invite)
    assert bob.upload(slug="lab-toy").status_code == 202
    forming.leave(bob.user, team.challenge)
    ada.submit_form("/accounts/delete/", name="Ada")
    assert (bob.upload(slug="lab-toy").status_code, bob.board(slug="lab-toy")) == (429, [])
    assert not Team.objects.filter(name="Ada").exists()


def test_a_guests_export_names_no_challenge_before_the_start(guest, start):
    ada = guest("Ada")
    assert set(export(ada)) == {"account.json"}
    start()
    assert b'"team": "Ada"' in export(ada)["challenges/lab-toy/team.json"]


def test_a_deleted_workshops_guests_leave_the_public_challenges_too(
    workshop, guest, instructor, student
):
    student.score(15)
    guest("Ada").score(30)
    guest("Bob").score(30)
    guests.remove(Membership.objects.get(nickname="Bob"), "instructor")
    instructor.submit_form(f"/admin/workshops/workshop/{workshop.pk}/delete/", post="yes")
    assert student.board() == [(1, "student", 0.5)]
    assert not User.objects.exclude(nickname="").exists()
