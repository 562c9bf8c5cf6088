"""Who gets what. access_table.txt lists every address and method, with each role's answer."""

import copy
import re
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve
from django.urls import path as django_path
from django.utils import timezone
from PIL import Image

from challenges.access import may_copy
from challenges.authoring.editing import edit_challenge
from challenges.models import Build, Cohort, Membership
from challenges.models.board import derived
from challenges.teams.cohorts import join_cohort
from heldout.accounts import first_admin
from heldout.api import api
from heldout.courses import handing_in
from heldout.health import healthz
from heldout.workshops.organising import create_workshop
from tests.courses import RIGHT, enrol, hand_in, make_assignment, make_course
from tests.people import Person
from tests.toy import PIPELINE, make_toy, predictions, run_jobs

ROLES = ["visitor", "student", "rival", "other instructor", "owner", "admin", "assistant"]
ADMIN = "/admin/challenges"
METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
REFUSALS = {"in", "401", "403", "404", "405"}
INLINE = re.compile(r"<style|<script(?![^>]*(?: src=|application/json))|<[^<>]*\s(?:style|on\w+)=")


def read_table():
    for line in Path(__file__).with_name("access_table.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            *answers, methods, path = line.split()
            for method in methods.split(","):
                yield method, path, dict(zip(ROLES, answers, strict=True))


TABLE = list(read_table())


@pytest.fixture
def people(toy, visitor, student, rival, instructor):
    other = Person("other", is_staff=True)
    admin = Person("admin", is_staff=True, is_superuser=True)
    assistant = Person("assistant")
    instructor.submit_form(f"{ADMIN}/challenge/{toy.pk}/assistants/", users="Assistant")
    everyone = [visitor, student, rival, other, instructor, admin, assistant]
    return dict(zip(ROLES, everyone, strict=True))


@pytest.fixture
def things(toy, people):
    """What the table's placeholders stand for."""
    student, owner = people["student"], people["owner"].user
    make_toy("draft", owner=owner, published=False)
    workshop = create_workshop(owner.pk, "Lab", [toy], None, {})
    other = people["other instructor"].user
    create_workshop(other.pk, "Elsewhere", [make_toy("theirs", owner=other)], None, {})
    run_jobs()
    people["owner"].submit_form("/w/lab/controls/", action="start")
    for role in ("student", "rival"):
        join_cohort(people[role].user, workshop.cohort, role)
    people["rival"].score(5)
    submission = student.score(3)["id"]
    team = toy.teams.get(submissions=submission)
    return course_things(people) | {
        "toy": toy.pk,
        "submission": submission,
        "team": team.pk,
        "invite": team.invite,
        "user": student.user.pk,
        "token": student.user.tokens.get().pk,
        "change": toy.log.first().pk,
        "build": Build.objects.get(owner=owner).pk,
        "workshop": workshop.pk,
        "code": workshop.cohort.join_code,
        "join_token": workshop.cohort.join_token,
        "setup_key": first_admin._key(),
    }


def course_things(people):
    student = people["student"]
    make_course(people["other instructor"], "elsewhere-too")
    course = make_course(people["owner"])
    course.cohort.memberships.create(user=people["assistant"].user, role=Membership.Role.ASSISTANT)
    enrolment = enrol(course, student)
    enrol(course, people["rival"])
    lab = make_assignment(course, "hw")
    course.assignments.create(slug="draft", title="Draft")
    lab.handouts.create(name="data.csv", file=default_storage.save("data", ContentFile(b"a\n1\n")))
    essay = lab.parts.get(slug="essay")
    Image.new("L", (1, 1)).save(picture := BytesIO(), "PNG")
    written = handing_in.answer(student.user, essay, "Because.", [picture.getvalue()])
    return {
        "course": course.pk,
        "course_token": course.cohort.join_token,
        "enrolment": enrolment.pk,
        "personal_key": course.enrolments.create(name="Unclaimed", from_roster=True).key,
        "hw": lab.pk,
        "exercise": lab.parts.get(slug="code").pk,
        "source": lab.parts.get(slug="code").exercise_id,
        "race": hand_in(student, predictions(), "race", assignment="hw", name="mine.csv")["id"],
        "handin": hand_in(student, RIGHT, assignment="hw")["id"],
        "answer": written.pk,
        "picture": written.handin.pictures.get().pk,
        "request": essay.requests.create(enrolment=enrolment, text="Look again.").pk,
    }


def send(person, method, path):
    """With a body that the API accepts, and that confirms whatever a page asks."""
    client = copy.copy(person.api if path.startswith("/api") else person.browser)
    client.cookies = copy.deepcopy(client.cookies)  # so that signing out does not last
    if method == "POST":
        file = SimpleUploadedFile("model.py", PIPELINE)
        fields = {"target": "kind", "post": "yes", "name": "New", "extra_attempts": 1}
        return client.post(path, fields | {"file": file})
    picked = '{"picked": true}' if "/submissions/" in path else "{}"
    return client.generic(method, path, "" if method == "GET" else picked, "application/json")


def answer(person, method, path):
    """As the table writes it. Whatever the call changes is undone."""
    with transaction.atomic():
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as queries:
            response = send(person, method, path)
            response.getvalue()
        transaction.set_rollback(True)
    target = urlsplit(response.get("Location", "")).path
    redirects = {"/accounts/login/": "in", "/admin/login/": "in", "/admin/": "out"}
    given = redirects.get(target, str(response.status_code))
    if any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries):
        derived.cache_clear()
        if given in REFUSALS:
            return f"{given}, but it wrote to the database"
        if given == "out":  # admin ends up there after a deletion too
            return "302"
    return given


def test_each_role_gets_its_answer(people, things):
    wrong = []
    for method, path, expected in TABLE:
        given = {role: answer(people[role], method, path.format(**things)) for role in ROLES}
        if given != expected:
            wrong.append(f"{method} {path} gave {' '.join(given.values())}")
    assert not wrong, "\n".join(wrong)


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^" if prefix else "")
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def unlisted(things, admin):
    """The methods and routes that the site answers, and the table lacks."""
    listed, examples = set(), {}
    for method, path, _ in TABLE:
        address = urlsplit(path.format(**things)).path
        route = resolve(address).route
        listed.add((method, route))
        examples.setdefault(route, address)
    calls = {
        path.lstrip("/").replace("{", "<").replace("}", ">")
        for path in api.get_openapi_schema()["paths"]
    }
    everything = set(routes(get_resolver().url_patterns))
    # A page treats any other method as one of these two, or refuses it.
    pages = {(method, route) for route in everything - calls for method in ("GET", "POST")}
    answered = {
        (method, route)
        for route in calls
        for method in METHODS
        if (method, route) not in listed
        and (route not in examples or answer(admin, method, examples[route]) != "405")
    }
    return (pages | answered) - listed


def test_the_table_has_every_address_and_method(people, things):
    assert unlisted(things, people["admin"]) == set()


def test_a_new_page_or_call_is_missed_in_the_table(people, things, monkeypatch):
    resolver = get_resolver()
    new = django_path("new/", healthz)
    monkeypatch.setattr(resolver, "url_patterns", [*resolver.url_patterns, new])
    shorter = [row for row in TABLE if row[:2] != ("PATCH", "/api/v1/challenges/toy")]
    monkeypatch.setitem(globals(), "TABLE", shorter)
    missed = {("GET", "new/"), ("POST", "new/"), ("PATCH", "api/v1/challenges/<slug>")}
    assert unlisted(things, people["admin"]) == missed


def test_every_page_has_the_content_security_policy_and_nothing_inline(people, things):
    pages = 0
    for method, path, expected in TABLE:
        if method == "GET" and expected["admin"] == "200":
            response = send(people["admin"], method, path.format(**things))
            assert "default-src 'none'" in response["Content-Security-Policy"], path
            if response["Content-Type"].startswith("text/html"):
                pages += 1
                assert not INLINE.findall(response.text), path
    assert pages > 50


def readers(people):
    listed = {role for role, person in people.items() if person.get("/challenges").json()["count"]}
    for path in ("/c/toy/", "/c/toy/files/train.csv", "/c/toy/leaderboard/"):
        assert listed == {r for r, p in people.items() if p.browser.get(path).status_code == 200}
    return listed


def test_no_address_gives_a_student_the_board_behind_a_freeze(toy, student, rival):
    edit_challenge(toy, {"frozen_at": timezone.now()})
    rival.score(30)
    assert "rival" not in student.page("/c/toy/leaderboard/?board=live")
    assert "rival" not in student.get("/challenges/toy/leaderboard?board=live").text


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


def test_a_cohorts_copy_of_a_built_in_is_not_common_once_its_owner_is_gone(people):
    cohort = Cohort.objects.create(name="Spring", slug="spring")
    other = people["other instructor"].user
    assert may_copy(other, make_toy("common", recipe="spiral"))
    assert not may_copy(other, make_toy("orphan", recipe="spiral", cohort=cohort))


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
