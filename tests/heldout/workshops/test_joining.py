import pytest
from django.utils.html import escape

from challenges.models import Membership, Team
from heldout.accounts.models import User
from heldout.workshops.guests import personal_code
from tests.people import Person
from tests.toy import predictions


def people(instructor, nickname=None, **fields):
    if nickname:
        fields["person"] = Membership.objects.get(nickname=nickname).pk
    if "to" in fields:
        fields["name"] = fields.pop("to")
    return instructor.submit_form("/w/lab/people/", **fields).text


def come_back(workshop, nickname, code):
    person = Person(None)
    path = f"/join/{workshop.cohort.join_token}/"
    return person, person.submit_form(path, known_as=nickname, personal_code=code)


@pytest.mark.parametrize(
    "nickname", ["Zoë", "李明", "مریم", "🦦 fans", "<script>alert(1)</script>"]
)
def test_a_nickname_is_all_it_takes_and_stays_text(guest, start, instructor, nickname):
    person = guest(nickname)
    start()
    person.send(predictions(), slug="lab-toy")
    assert person.board(slug="lab-toy") == [(1, nickname, 1)]
    pages = [person.page(path) for path in ("/w/lab/", "/w/lab/team/", "/c/lab-toy/leaderboard/")]
    pages += [instructor.page(path) for path in ("/w/lab/people/", "/admin/challenges/team/")]
    assert all(escape(nickname) in page and "<script>alert" not in page for page in pages)


@pytest.mark.parametrize("twin", ["ADA", "Аdа", "A d a", "Ada\u200b", "Coin"])
def test_a_look_alike_is_refused_and_leaves_no_account(guest, twin):
    guest("Ada")
    assert "looks like" in guest(twin).landing
    assert User.objects.exclude(nickname="").count() == 1


def test_a_guest_carries_on_from_another_device_even_when_joining_is_locked(
    workshop, guest, instructor
):
    ada = guest("Ada")
    assert ada.code in people(instructor, locked="yes")
    assert "Ask the instructor" in guest("Bob").landing
    assert come_back(workshop, "Ada", "222222")[1].status_code == 404
    second, page = come_back(workshop, "ada ", ada.code.lower())
    assert (ada.code in page.text, ada.code in ada.page("/w/lab/")) == (True, True)
    assert second.browser.session["_auth_user_id"] == str(ada.user.pk)


def test_guessing_is_throttled_and_the_qr_code_still_works(workshop, guest, visitor):
    ada = guest("Ada")
    statuses = [come_back(workshop, "Ada", f"X{n}")[1].status_code for n in range(12)]
    assert (statuses[0], statuses[-1]) == (404, 429)
    assert come_back(workshop, "Ada", ada.code)[1].status_code == 429

    statuses = [visitor.browser.get(f"/j/X{n}").status_code for n in range(200)]
    assert (statuses[60], statuses[-1]) == (404, 429)
    assert (
        "You are"
        in visitor.submit_form(f"/join/{workshop.cohort.join_token}/", nickname="Bob").text
    )


def test_someone_with_an_account_joins_with_it_and_gets_no_code(workshop, student, instructor):
    page = student.submit_form(f"/join/{workshop.cohort.join_token}/", nickname="Ada").text
    assert "personal code" not in page
    assert "Signs in as student" in instructor.page("/w/lab/people/")
    assert come_back(workshop, "Ada", personal_code(student.user))[1].status_code == 404


def test_the_challenges_are_for_those_who_joined_from_the_start_on(
    guest, start, student, instructor
):
    ada = guest("Ada")
    paths = ["/c/lab-toy/", "/c/lab-toy/files/train.csv", "/c/lab-toy/projector/?json"]
    assert {ada.browser.get(path).status_code for path in paths} == {404}
    start()
    assert {ada.browser.get(path).status_code for path in paths} == {200}
    paths += ["/w/lab/", "/w/lab/projector/?json"]
    assert {student.browser.get(path).status_code for path in paths} == {404}

    people(instructor, members_only="no")
    assert {student.browser.get(path).status_code for path in paths} == {200}
    assert student.browser.get(paths[-1]).json()["invitation"] is None
    assert student.upload(slug="lab-toy").status_code == 403


def test_the_instructor_renames_and_removes_someone(workshop, guest, start, instructor):
    rude, bob = guest("Rude"), guest("Bob")
    start()
    rude.send(predictions(), slug="lab-toy")
    assert "looks like" in people(instructor, "Rude", to="B0b")
    people(instructor, "Rude", to="Polite")
    assert bob.board(slug="lab-toy") == [(1, "Polite", 1)]

    people(instructor, "Polite", remove="yes")
    assert bob.board(slug="lab-toy") == []
    assert (rude.browser.get("/c/lab-toy/").status_code, rude.get("/challenges").status_code) == (
        404,
        401,
    )
    assert come_back(workshop, "Polite", rude.code)[1].status_code == 404


@pytest.mark.parametrize("page", ["controls", "people", "run-again"])
def test_only_its_instructor_leads_a_workshop(guest, page):
    other = Person("other", is_staff=True)
    assert guest("Ada").browser.post(f"/w/lab/{page}/").status_code == 403
    assert other.browser.post(f"/w/lab/{page}/").status_code == 404
    assert "Lab" not in other.page("/admin/workshops/workshop/") + other.page("/admin/")


def test_a_form_that_is_sent_twice_lets_the_same_person_in(workshop):
    path = f"/join/{workshop.cohort.join_token}/"
    key = Person(None).browser.get(path).context["new"]["form_key"].value()
    for _ in range(2):
        assert "You are" in Person(None).submit_form(path, nickname="Ada", form_key=key).text
    assert "is taken" in Person(None).submit_form(path, nickname="Ada", form_key="other").text
    assert User.objects.filter(nickname="Ada").count() == 1


def test_a_rude_team_name_goes_from_every_board_and_stays_away(guest, start, instructor):
    ada = guest("Ada")
    ada.submit_form("/w/lab/team/", name="Very rude")
    assert "Very rude" in instructor.page("/w/lab/people/")
    team = Team.objects.filter(name="Very rude").first()
    people(instructor, team=team.pk, to="Polite")
    assert "instructor chose" in ada.submit_form("/w/lab/team/", name="Very rude").text
    people(instructor, team=team.pk, disqualified="yes")
    assert Team.objects.filter(name="Polite", disqualified=True).count() == 2
