"""What needs attention in an instructor's courses, for admin's front page."""

from collections.abc import Iterator

from django.db.models import Count, QuerySet
from django.urls import reverse

from challenges.admin.front_page import Concern
from challenges.models import Submission
from grader.wording import count
from heldout.courses.admin.led import url_of
from heldout.courses.authoring.readiness import readiness_of
from heldout.courses.models import Course, Handin, Part, RegradeRequest


def concerns_of(courses: QuerySet[Course]) -> Iterator[Concern]:
    # Past terms are left out, since each part costs a few queries.
    parts = Part.objects.filter(assignment__course__in=courses, assignment__released_at=None)
    for part in parts.select_related("assignment", "build", "challenge__revision"):
        if problem := readiness_of(part).headline:
            text = f"“{part}” in “{part.assignment}”: {problem}"
            yield Concern(text, url_of(part))
    failed = Handin.objects.filter(
        submission__status=Submission.Status.FAILED, submission__kind=Submission.Kind.EXERCISE
    )
    for slug, title, number in _by_assignment(failed, courses):
        text = f"The site could not grade {count(number, 'hand-in')} to “{title}”."
        yield Concern(text, reverse("gradebook", args=[slug]))
    asked = RegradeRequest.objects.filter(answered_at=None, enrolment__dropped=False)
    for slug, title, number in _by_assignment(asked, courses):
        text = f"“{title}” has {count(number, 'open regrade request')}."
        yield Concern(text, reverse("requests", args=[slug]))


def _by_assignment(
    rows: QuerySet[Handin] | QuerySet[RegradeRequest], courses: QuerySet[Course]
) -> list[tuple[str, str, int]]:
    names = ("part__assignment__slug", "part__assignment__title")
    own = rows.filter(part__assignment__course__in=courses).order_by(*names)
    return list(own.values_list(*names).annotate(Count("pk")))
