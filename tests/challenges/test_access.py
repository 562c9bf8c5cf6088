"""Who gets what: a table of calls by role."""

import pytest
from django.conf import settings
from django.contrib.contenttypes.models import ContentType

from challenges.authoring.editing import edit_challenge
from challenges.models import Cohort, Membership
from tests.people import Person

ROLES = ["visitor", "student", "rival", "other instructor", "owner", "admin", "assistant"]
ADMIN = "/admin/challenges"
# 302 leads to the sign-in page, or in admin back to its front page.
EXPECTED = {
    "GET /c/toy/": [200, 200, 200, 200, 200, 200, 200],
    "GET /c/toy/files/test.csv": [200, 200, 200, 200, 200, 200, 200],
    "GET /c/toy/files/solution.csv": [404, 404, 404, 404, 404, 404, 404],
    "GET /c/toy/leaderboard/": [200, 200, 200, 200, 200, 200, 200],
    "GET /c/toy/leaderboard/?board=private": [403, 403, 403, 403, 200, 200, 200],
    "GET /c/toy/submissions/": [302, 200, 200, 200, 200, 200, 200],
    "GET /submissions/{submission}/": [302, 200, 404, 404, 200, 200, 200],
    "GET /submissions/{submission}/file/": [302, 200, 404, 404, 200, 200, 200],
    "POST /submissions/{submission}/pick/": [302, 302, 404, 404, 403, 403, 403],
    "GET /api/v1/challenges/toy": [200, 200, 200, 200, 200, 200, 200],
    "GET /api/v1/challenges/toy/files/train.csv": [200, 200, 200, 200, 200, 200, 200],
    "GET /api/v1/challenges/toy/leaderboard?board=private": [403, 403, 403, 403, 200, 200, 200],
    "GET /api/v1/challenges/toy/submissions": [401, 200, 200, 200, 200, 200, 200],
    "GET /api/v1/submissions/{submission}": [401, 200, 404, 404, 200, 200, 200],
    "PATCH /api/v1/challenges/toy": [401, 403, 403, 403, 200, 200, 200],
    "POST /api/v1/challenges/toy/reveal": [401, 403, 403, 403, 200, 200, 200],
    f"GET {ADMIN}/challenge/add/": [302, 302, 302, 200, 200, 200, 403],
    f"GET {ADMIN}/challenge/{{toy}}/change/": [302, 302, 302, 302, 200, 200, 200],
    f"GET {ADMIN}/challenge/{{toy}}/delete/": [302, 302, 302, 403, 200, 200, 403],
    f"GET {ADMIN}/challenge/{{toy}}/solution/": [302, 302, 302, 404, 200, 200, 200],
    f"GET {ADMIN}/challenge/{{toy}}/scoring/": [302, 302, 302, 404, 200, 200, 200],
    f"GET {ADMIN}/challenge/{{toy}}/reveal/": [302, 302, 302, 404, 200, 200, 200],
    f"GET {ADMIN}/submission/{{submission}}/change/": [302, 302, 302, 302, 200, 200, 200],
    f"GET {ADMIN}/submission/{{submission}}/delete/": [302, 302, 302, 403, 403, 403, 403],
    f"GET {ADMIN}/challenge/import/": [302, 302, 302, 200, 200, 200, 403],
    f"GET {ADMIN}/challenge/{{toy}}/copy/": [302, 302, 302, 404, 200, 200, 403],
    f"GET {ADMIN}/challenge/{{toy}}/assistants/": [302, 302, 302, 404, 200, 200, 403],
    f"GET {ADMIN}/challenge/{{toy}}/files/": [302, 302, 302, 404, 200, 200, 200],
    f"GET {ADMIN}/challenge/{{toy}}/export/": [302, 302, 302, 404, 200, 200, 200],
    f"GET {ADMIN}/challenge/{{toy}}/export/challenge.zip": [302, 302, 302, 404, 200, 200, 200],
    "GET /api/v1/challenges/toy/exports/submissions.csv": [401, 403, 403, 403, 200, 200, 200],
    "GET /admin/": [302, 302, 302, 200, 200, 200, 200],
    "POST /admin/accounts/user/{owner}/change/": [302, 302, 302, 403, 403, 200, 403],
    "GET /admin/accounts/user/": [302, 302, 302, 403, 403, 200, 403],
}


@pytest.fixture
def people(toy, visitor, student, rival, instructor):
    other = Person("other", is_staff=True)
    admin = Person("admin", is_staff=True, is_superuser=True)
    assistant = Person("assistant")
    instructor.submit_form(f"{ADMIN}/challenge/{toy.pk}/assistants/", users="Assistant")
    everyone = [visitor, student, rival, other, instructor, admin, assistant]
    return dict(zip(ROLES, everyone, strict=True))


@pytest.mark.parametrize(("call", "statuses"), EXPECTED.items(), ids=list(EXPECTED))
def test_each_role_gets_its_answer(toy, people, call, statuses):
    submission = people["student"].score(3)["id"]
    method, path = call.format(toy=toy.pk, submission=submission, owner=toy.owner_id).split()
    answers = {}
    for role, person in people.items():
        client = person.api if path.startswith("/api") else person.browser
        answers[role] = client.generic(method, path, "{}", "application/json").status_code
    assert answers == dict(zip(ROLES, statuses, strict=True))


def readers(people):
    listed = {role for role, person in people.items() if person.get("/challenges").json()["count"]}
    for path in ("/c/toy/", "/c/toy/files/train.csv", "/c/toy/leaderboard/"):
        assert listed == {r for r, p in people.items() if p.browser.get(path).status_code == 200}
    return listed


def test_an_unpublished_challenge_is_for_its_instructors(toy, people):
    edit_challenge(toy, {"published": False})
    assert readers(people) == {"owner", "admin", "assistant"}


def test_a_cohorts_challenge_is_for_its_members(toy, people):
    cohort = Cohort.objects.create(name="Spring", slug="spring")
    cohort.memberships.create(user=people["student"].user)
    cohort.memberships.create(user=people["other instructor"].user, role=Membership.Role.INSTRUCTOR)
    edit_challenge(toy, {"cohort": cohort})
    assert readers(people) == {"student", "other instructor", "owner", "admin", "assistant"}
    assert people["rival"].upload().status_code == 404
    private = "/challenges/toy/leaderboard?board=private"
    assert people["student"].get(private).status_code == 403
    assert people["other instructor"].get(private).status_code == 200


def test_admin_lists_name_nothing_of_another_instructors(toy, people):
    people["student"].score(3)
    lists = [
        f"{ADMIN}/{name}/" for name in ("challenge", "submission", "team", "change", "team/add")
    ]
    for path in ["/admin/", *lists]:
        assert toy.title in people["owner"].page(path)
        assert toy.title not in people["other instructor"].page(path)


def test_another_instructors_rows_cannot_be_acted_on(toy, people):
    chosen = {"action": "disqualify", "_selected_action": people["student"].score(3)["id"]}
    people["other instructor"].browser.post(f"{ADMIN}/submission/", chosen)
    people["other instructor"].browser.post(
        f"{ADMIN}/team/add/", {"challenge": toy.pk, "user": "rival"}
    )
    assert (len(people["rival"].board()), toy.teams.count()) == (1, 2)


def test_an_assistant_who_is_removed_loses_access_at_once(toy, people):
    private = "/challenges/toy/leaderboard?board=private"
    assert people["assistant"].get(private).status_code == 200
    people["owner"].submit_form(f"{ADMIN}/challenge/{toy.pk}/assistants/", users="")
    assert people["assistant"].get(private).status_code == 403
    assert people["assistant"].browser.get("/admin/").status_code == 302


def test_stored_files_have_no_address(toy, people):
    name = toy.revision.solution.name
    assert (settings.DATA_FOLDER.files / name).is_file()
    for prefix in ("/", "/media/", "/static/", "/files/", "/c/toy/files/", "/static/../files/"):
        assert people["admin"].browser.get(prefix + name).status_code == 404


def test_admin_does_not_redirect_to_a_drafts_address(toy, people):
    path = f"/admin/r/{ContentType.objects.get_for_model(toy).pk}/{toy.pk}/"
    assert people["other instructor"].browser.get(path).status_code == 404
