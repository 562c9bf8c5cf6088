"""What people decide about points. Each decision is a new Mark, and none is ever changed."""

from decimal import Decimal

from django.contrib.auth.models import AbstractUser
from django.db import transaction
from django.db.models import Count, Max

from challenges.refusals import Conflict, Invalid, NotFound
from heldout.courses import regrade_requests
from heldout.courses.marking.cells import State
from heldout.courses.marking.deadlines import Calendar
from heldout.courses.marking.lines import class_lines
from heldout.courses.models import Mark, Part, RegradeRequest
from heldout.courses.templatetags.courses import points as shown
from heldout.courses.work.turns import lock_part

USUAL_COMMENTS = 12


@transaction.atomic
def record(mark: Mark, seen: int) -> None:
    """`seen` is the id of the latest mark of its kind when the page was drawn, or else 0."""
    part = _locked(mark.part)
    if mark.points is not None and mark.points > part.points:
        raise Invalid(f"Give at most {shown(part.points)}, which is all that this part is worth.")
    if mark.is_override and not mark.comment:
        raise Invalid("Give a reason.")
    _check_answer(mark)
    last = part.marks.filter(enrolment=mark.enrolment_id, is_override=mark.is_override).last()
    if last and last.pk != seen:
        did = "took the mark back" if last.points is None else f"gave {shown(last.points)}"
        raise Conflict(
            f"Meanwhile, {last.by or 'someone'} {did}. Yours is not saved. "
            "Send it again if it should hold instead."
        )
    if mark.points is None and (last is None or last.points is None):
        raise Conflict("There is nothing to take back.")
    mark.save()


@transaction.atomic
def answer_request(request: RegradeRequest, override: Mark, seen: int, by: AbstractUser) -> None:
    """The override's comment is the answer. Without points, the mark stays as it is."""
    _locked(request.part)
    regrade_requests.reply(request, override.comment, by)
    if override.points is not None:
        record(override, seen)


@transaction.atomic
def zero_the_rest(part: Part, section: str, by: AbstractUser) -> int:
    """For a check-off. It spares those whose extension still runs."""
    _locked(part)
    extensions = Calendar(part.assignment).extensions
    more_time = {pk for pk, extension in extensions.items() if extension.due_at}
    zeros = [
        Mark(part=part, enrolment=line.enrolment, points=Decimal(0), by_id=by.pk)
        for line in class_lines(part.assignment, [part])
        if line.cells[part].state == State.TO_MARK
        and section in ("", line.enrolment.section)
        and (line.enrolment.pk not in more_time or line.dates.is_over)
    ]
    return len(Mark.objects.bulk_create(zeros))


def latest_ids(part: Part, *, overrides: bool) -> dict[int, int]:
    """By enrolment, what a form sends back as `seen`.

    Read it before the marks that the page shows, so that it is never newer than they are.
    """
    marks = part.marks.filter(is_override=overrides).order_by()
    return dict(marks.values_list("enrolment").annotate(Max("pk")))


def usual_comments(part: Part) -> list[tuple[Decimal | None, str, int]]:
    """With their points and how often they were given."""
    given = part.marks.filter(is_override=False, points__isnull=False).exclude(comment="")
    counted = given.values_list("points", "comment").annotate(times=Count("pk"), last=Max("pk"))
    return [row[:3] for row in counted.order_by("-times", "-last")[:USUAL_COMMENTS]]


def _check_answer(mark: Mark) -> None:
    if mark.is_override or mark.part.kind != Part.Kind.WRITTEN:
        return
    theirs = mark.part.handins.filter(user=mark.enrolment.user_id or 0)
    if mark.handin_id not in theirs.values_list("pk", flat=True):
        raise Invalid("That is no answer of this student's. Reload the page.")


def _locked(part: Part) -> Part:
    if found := lock_part(part.pk):
        return found
    raise NotFound("This part has been deleted meanwhile.")
