"""Marking one written question across the class, an answer at a time."""

from random import Random

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from challenges.models import Submission
from challenges.refusals import Conflict, Invalid, NotFound
from heldout.courses import answers
from heldout.courses.gradebook import marks
from heldout.courses.gradebook.filters import Filters, sections_of
from heldout.courses.gradebook.pages.finding import marked_part, student_in
from heldout.courses.gradebook.pages.forms import sent_mark
from heldout.courses.marking.cells import State
from heldout.courses.marking.deadlines import Calendar
from heldout.courses.marking.lines import class_lines
from heldout.courses.models import Enrolment, Part
from heldout.courses.results import sent_to


class _Pile:
    """A section's answers, in an order of this marker's own, so that two seldom meet."""

    def __init__(self, request: HttpRequest, part: Part) -> None:
        self._part, self.filters = part, Filters(Filters.of(request.GET).section)
        lines = class_lines(part.assignment, [part])
        Random(request.user.pk).shuffle(lines)
        self.sections = sections_of(line.enrolment for line in lines)
        self.states = {line.enrolment.pk: line.cells[part].state for line in lines}
        own = [line.enrolment.pk for line in lines if self.filters.in_section(line.enrolment)]
        self._left = {pk for pk in own if self.states[pk] == State.TO_MARK}
        self.total = sum(self.states[pk] not in (State.OPEN, State.MISSING) for pk in own)
        self.done = self.total - len(self._left)

    def next_address(self, after: int | None = None) -> str | None:
        order = list(self.states)
        if after in self.states:
            place = order.index(after)
            order = order[place + 1 :] + order[:place]
        return next((self.address(pk) for pk in order if pk in self._left), None)

    def address(self, enrolment_id: int | None = None) -> str:
        slugs = [self._part.assignment.slug, self._part.slug]
        if enrolment_id:
            path = reverse("mark_answer", args=[*slugs, enrolment_id])
        else:
            path = reverse("mark_answers", args=slugs)
        return f"{path}?{self.filters.query}".rstrip("?")


@require_safe
def start(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    found = _question(request, assignment, part)
    pile = _Pile(request, found)
    if address := pile.next_address():
        return redirect(address)
    return render(request, "courses/gradebook/written.html", _frame(request, found, pile))


@require_http_methods(["GET", "HEAD", "POST"])
def mark(request: HttpRequest, assignment: str, part: str, enrolment_id: int) -> HttpResponse:
    found = _question(request, assignment, part)
    student = student_in(found.assignment, enrolment_id)
    if request.method != "POST":
        return _page(request, found, student)
    try:
        given, seen = sent_mark(request, found, student, override=False)
        marks.record(given, seen)
    except (Conflict, Invalid) as refusal:
        messages.error(request, str(refusal))
        return _page(request, found, student, refusal.status)
    pile, counting = _Pile(request, found), _counting_answer(found, student)
    if counting and counting.pk != given.handin_id:
        messages.error(request, "They have sent a newer answer meanwhile. Here it is, to mark.")
        return redirect(pile.address(student.pk))
    return redirect(pile.next_address(student.pk) or pile.address())


def _question(request: HttpRequest, assignment: str, slug: str) -> Part:
    part = marked_part(request.user, assignment, slug)
    if part.kind != Part.Kind.WRITTEN:
        raise NotFound("This part takes no written answer.")
    return part


def _page(request: HttpRequest, part: Part, student: Enrolment, status: int = 200) -> HttpResponse:
    pile, answer = _Pile(request, part), _counting_answer(part, student)
    if answer is None:
        raise NotFound(f"{student} has sent no answer in time, so there is none to mark.")
    last = part.marks.filter(enrolment=student, is_override=False).select_related("by").last()
    context = _frame(request, part, pile, student) | {
        "student": student,
        "handin": answer.handin,
        "received_at": answer.received_at,
        "text": answers.text_of(answer),
        "penalty": Calendar(part.assignment).of(student).penalty(answer.received_at),
        "is_overridden": pile.states.get(student.pk) == State.OVERRIDDEN,
        "last": last,
        "skip": pile.next_address(student.pk),
        "comments": marks.usual_comments(part),
    }
    return render(request, "courses/gradebook/written.html", context, status=status)


def _frame(
    request: HttpRequest, part: Part, pile: _Pile, student: Enrolment | None = None
) -> dict[str, object]:
    own = part.marks.filter(by=request.user.pk, is_override=False, enrolment__dropped=False)
    previous = own.exclude(enrolment=student.pk if student else 0).last()
    return {
        "assignment": part.assignment,
        "part": part,
        "pile": pile,
        "previous": previous and pile.address(previous.enrolment_id),
    }


def _counting_answer(part: Part, student: Enrolment) -> Submission | None:
    """An override hides it from the student's cell."""
    dates = Calendar(part.assignment).of(student)
    sent = sent_to(part, student.user_id)
    return next((each for each in sent if dates.admits(each.received_at)), None)
