"""Carrying a plan out, in a number of queries that does not grow with the class."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.utils import timezone

from challenges.refusals import Conflict
from heldout.accounts.sso.identities import recently_vouched
from heldout.courses.models import Course, Enrolment
from heldout.courses.people import seating
from heldout.courses.people.admitting import admit_vouched
from heldout.courses.people.identifying import DETAILS
from heldout.courses.people.moving import keep_past_dates
from heldout.courses.people.roster.planning import plan_import
from heldout.courses.people.roster.reading import Entry


@dataclass(frozen=True)
class Choices:
    drop_leaving: bool = False
    drop_unlisted: bool = False
    restore_returning: bool = False


@dataclass(frozen=True)
class Outcome:
    added: int
    updated: int
    dropped: int
    restored: int
    signed_on: int
    was_first: bool


def import_roster(
    course: Course, entries: Sequence[Entry], fingerprint: str, choices: Choices
) -> Outcome:
    """`fingerprint` is that of the plan which the instructor saw."""
    with seating.changing(course) as challenges:
        plan = plan_import(entries, course.enrolments.all())
        if plan.fingerprint != fingerprint:
            raise Conflict("The roster has changed since that preview. Check this one instead.")
        gone = plan.leaving * choices.drop_leaving + plan.unlisted * choices.drop_unlisted
        back = plan.returning * choices.restore_returning
        seating.drop(course, gone)
        if back:
            seating.restore(course, challenges, back)
        moving = (each for each in plan.updated if "section" in each.values)
        keep_past_dates(course, {each.student: each.values["section"] for each in moving})
        for update in plan.updated:
            vars(update.student).update(update.values)
        seating.save_all([each.student for each in plan.updated], DETAILS)
        Enrolment.objects.bulk_create(
            Enrolment(course=course, from_roster=True, **asdict(each)) for each in plan.added
        )
        signed_on = admit_vouched(course, challenges, recently_vouched())
        seating.check_room(course, 0)
        this = Course.objects.filter(pk=course.pk)
        if is_first := this.filter(roster_imported_at=None).exists():
            seating.lock_code(course, challenges, locked=True)
        this.update(roster_imported_at=timezone.now())
    return Outcome(len(plan.added), len(plan.updated), len(gone), len(back), signed_on, is_first)
