"""Changes that come at the same moment. SQLite takes them in turn, and PostgreSQL does not."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection

from challenges import files
from challenges.authoring.creating import replace_contents, stage
from challenges.authoring.editing import edit_challenge
from challenges.models import Challenge, Cohort, Member, Submission, Team
from challenges.picks import set_picked
from challenges.refusals import Refusal
from challenges.teams import forming
from challenges.teams.cohorts import join_cohort
from grader.publishing import prepare
from heldout.accounts.deletion import delete_account
from heldout.workshops import guests
from heldout.workshops.models import Workshop
from heldout.workshops.organising import create_workshop, delete_workshop
from tests.people import Person
from tests.toy import TEST, TRAIN, make_toy, run_jobs, solution

pytestmark = pytest.mark.django_db(transaction=True)


def together(*calls):
    """How many were refused. Any other error is raised. Slow queries make the calls overlap."""
    start = threading.Barrier(len(calls))

    def slowly(execute, *query):
        time.sleep(0.01)
        return execute(*query)

    def is_refused(call):
        start.wait()
        try:
            with connection.execute_wrapper(slowly):
                call()
        except Refusal:
            return True
        finally:
            connection.close()
        return False

    with ThreadPoolExecutor(len(calls)) as pool:
        return sum(pool.map(is_refused, calls))


@pytest.fixture
def people(db):
    return [Person(f"person{number}") for number in range(4)]


@pytest.fixture
def cohort(db):
    return Cohort.objects.create(name="Room", slug="room")


def invite_of(person):
    person.score(10)
    return Member.objects.get(user=person.user).team.invite


def test_a_team_takes_no_more_than_its_size(people):
    make_toy(team_size=2)
    invite = invite_of(people[0])
    assert together(*(partial(forming.join, each.user, invite) for each in people[1:])) == 2


def test_two_who_join_each_other_end_in_one_team(toy, student, rival):
    own, other = invite_of(student), invite_of(rival)
    together(partial(forming.join, student.user, other), partial(forming.join, rival.user, own))
    assert len(student.board()) == 1
    assert Submission.objects.filter(team=Member.objects.first().team).count() == 2


def test_a_submission_follows_its_team_into_another(toy, student, rival):
    invite = invite_of(rival)
    student.upload()
    assert together(run_jobs, partial(forming.join, student.user, invite)) == 0
    assert student.board() == [(1, "rival", 1)]


def test_a_team_name_goes_to_one_team(toy, people):
    assert together(*(partial(forming.rename, each.user, toy, "Owls") for each in people)) == 3


def test_a_team_gets_no_more_picks_than_allowed(toy, student):
    sent = [Submission.objects.get(pk=student.score(10)["id"]) for _ in range(4)]
    assert together(*(partial(set_picked, student.user, each, True) for each in sent)) == 2


def test_a_nickname_goes_to_one_guest(cohort):
    make_toy(cohort=cohort)
    assert together(*[partial(guests.admit_guest, cohort, "Ada")] * 4) == 3


def test_those_who_join_while_challenges_are_added_are_in_all_of_them(cohort, people):
    adding = [partial(make_toy, slug, baseline=False, cohort=cohort) for slug in ("one", "two")]
    joining = [partial(join_cohort, each.user, cohort, str(each.user)) for each in people]
    assert together(*adding, *joining) == 0
    assert Member.objects.count() == 2 * len(people)


def test_joining_while_a_draft_is_made_anew(cohort, people):
    draft = make_toy(cohort=cohort, published=False)
    with files.storing("challenges") as store:
        contents = stage(prepare(TRAIN, TEST, solution(), draft.revision.rules), [], store)
    joining = [partial(join_cohort, each.user, cohort, str(each.user)) for each in people]
    assert together(partial(replace_contents, draft.pk, contents), *joining) == 0
    assert Member.objects.count() == len(people)


def test_a_guest_is_renamed_and_removed_at_once(cohort):
    make_toy(cohort=cohort)
    guest = guests.admit_guest(cohort, "Ada")
    renaming = partial(guests.rename, cohort.memberships.get(), "Bea", "tests")
    together(renaming, partial(guests.remove, cohort.memberships.get(), "tests"))
    guest.refresh_from_db()
    assert (guest.is_active, cohort.memberships.count()) == (False, 0)


def test_a_slug_goes_to_one_new_challenge():
    assert together(*[make_toy] * 3) == 2


def test_a_slug_goes_to_one_renamed_challenge():
    toys = [make_toy(slug) for slug in ("one", "two")]
    assert together(*(partial(edit_challenge, each, {"slug": "best"}) for each in toys)) == 1


def test_workshops_of_one_name_get_an_address_each(toy, instructor):
    assert together(*[partial(create_workshop, instructor.user.pk, "Room", [toy], 30, {})] * 3) == 0
    assert Cohort.objects.count() == 3


def test_a_workshop_is_deleted_while_its_uploads_are_scored(cohort, people):
    make_toy(cohort=cohort)
    for each in people:
        join_cohort(each.user, cohort, str(each.user))
        assert each.upload().status_code == 202
    workshop = Workshop.objects.create(cohort=cohort)
    assert together(partial(delete_workshop, workshop), run_jobs) == 0
    assert not Challenge.objects.exists()


def test_a_challenge_is_deleted_while_its_uploads_are_scored(toy, people, instructor):
    for each in people:
        each.upload()
    page = f"/admin/challenges/challenge/{toy.pk}/delete/"
    assert together(partial(instructor.browser.post, page, {"post": "yes"}), run_jobs) == 0
    assert not Challenge.objects.exists()


@pytest.mark.parametrize("has_entered", [False, True])
@pytest.mark.parametrize("head_start", [0, 0.05, 0.15])
def test_an_account_is_deleted_while_it_uploads(toy, student, has_entered, head_start):
    def upload():
        time.sleep(head_start)
        assert student.upload().status_code in (202, 401)

    if has_entered:
        student.score(10)
    assert together(partial(delete_account, student.user), upload) == 0
    assert not Team.objects.filter(is_baseline=False).exists()
