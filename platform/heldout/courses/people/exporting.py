"""A user's own course work, for their account's export. It holds only what pages would show."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db.models import Q
from pydantic_core import to_json

from challenges import files
from challenges.exporting.streams import safe_name
from heldout.courses import access
from heldout.courses.marking.lines import own_line, parts_of
from heldout.courses.models import Assignment, Enrolment, Handin, Part, Picture, RegradeRequest
from heldout.courses.results import own_results

_DETAILS = ("name", "student_id", "login", "email", "canvas_id", "section", "dropped")


def enrolments_of(user: AbstractUser) -> list[dict[str, Any]]:
    return [
        {"course": str(each.course)} | {name: getattr(each, name) for name in _DETAILS}
        for each in Enrolment.objects.filter(user=user.pk).select_related("course__cohort")
    ]


def course_work(user: AbstractUser) -> Iterator[tuple[str, bytes]]:
    """Of an assignment that is closed to them, they get what they wrote and no results."""
    handins = Handin.objects.filter(user=user.pk).select_related("submission").order_by("pk")
    theirs = Assignment.objects.filter(
        Q(course__in=Enrolment.objects.filter(user=user.pk).values("course"))
        | Q(pk__in=handins.values("part__assignment"))
    )
    for assignment in theirs.select_related("course__cohort"):
        folder, is_open = f"assignments/{assignment.slug}", access.may_read(user, assignment)
        sent = list(handins.filter(part__assignment=assignment).prefetch_related("pictures"))
        if is_open:
            yield f"{folder}/marks.json", _marks(user, assignment, sent)
        if requests := _requests(user, assignment, with_answers=is_open):
            yield f"{folder}/regrade-requests.json", to_json(requests, indent=2)
        for handin in sent:
            yield from _files(f"{folder}/files/{handin.pk}", handin)


def _marks(user: AbstractUser, assignment: Assignment, sent: list[Handin]) -> bytes:
    line = own_line(assignment, parts_of(assignment), access.enrolment_of(user.pk, assignment))

    def results(part: Part) -> list[dict[str, Any]]:
        submissions = [each.submission for each in sent if each.part_id == part.pk]
        return [asdict(each) for each in own_results(part, user.pk, submissions)]

    parts = [
        {"part": part.slug, "out_of": part.points, **asdict(cell), "handins": results(part)}
        for part, cell in line.cells.items()
    ]
    about = {"assignment": assignment.title, "due_at": line.dates.due_at, "parts": parts}
    return to_json(about, indent=2)


def _requests(user: AbstractUser, assignment: Assignment, *, with_answers: bool) -> list[Any]:
    asked = RegradeRequest.objects.filter(enrolment__user=user.pk, part__assignment=assignment)
    return [
        {"part": each.part.slug, "text": each.text, "asked_at": each.asked_at}
        | ({"answer": each.answer, "answered_at": each.answered_at} if with_answers else {})
        for each in asked.select_related("part")
    ]


def _files(prefix: str, handin: Handin) -> Iterator[tuple[str, bytes]]:
    named = {safe_name(handin.submission.filename): handin.submission.upload}
    named |= {_picture_name(each): each.file for each in handin.pictures.all()}
    for name, stored in named.items():
        with suppress(FileNotFoundError):  # its assignment was deleted just now
            yield f"{prefix}-{name}", files.read(stored.name)


def _picture_name(picture: Picture) -> str:
    return f"picture-{picture.pk}.{picture.media_type.removeprefix('image/')}"
