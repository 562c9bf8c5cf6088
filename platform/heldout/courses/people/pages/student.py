"""The page of one student, and that for a new one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from challenges.address import site_address
from challenges.refusals import Conflict, Invalid, NotFound
from heldout.courses.models import Course, Enrolment
from heldout.courses.people import students
from heldout.courses.people.identifying import DETAILS, suggestions
from heldout.courses.people.pages.forms import StudentForm
from heldout.courses.people.pages.listing import find_led, personal_link

_ACTIONS = {
    "accept": (students.accept, "They are on the roster now."),
    "drop": (students.drop, "They are dropped. Their work is kept, and you can restore them."),
    "restore": (students.restore, "They are back in the course."),
    "renew": (students.renew_link, "This is their new link. The old one no longer works."),
    "unlink": (students.unlink, "That account is out of the course, and this row has a new link."),
}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def add(request: HttpRequest, course: str) -> HttpResponse:
    found = find_led(request, course)
    form = StudentForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            student = students.add(found, form.details())
            messages.success(request, f"“{student}” is on the roster.")
            return redirect("course_person", course, student.pk)
        except Conflict as refusal:
            form.add_error(None, str(refusal))
    return render(request, "courses/people/student.html", {"course": found, "form": form})


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def person(request: HttpRequest, course: str, enrolment_id: int) -> HttpResponse:
    found = find_led(request, course)
    student = students.find(found, enrolment_id)
    if "action" in request.POST:
        try:
            messages.success(request, _act(found, student, request.POST["action"]))
        except (Conflict, Invalid, NotFound) as refusal:
            messages.error(request, str(refusal))
        return redirect(request.path)
    sent = request.POST if request.method == "POST" else None
    form = StudentForm(sent, initial={name: getattr(student, name) for name in DETAILS})
    if form.is_valid():
        try:
            students.edit(found, student.pk, form.details())
            messages.success(request, "Saved.")
            return redirect(request.path)
        except Conflict as refusal:
            form.add_error(None, str(refusal))
    context = {"course": found, "student": student, "form": form}
    if not student.user_id:
        context["link"] = personal_link(site_address(request), student)
    elif not student.from_roster:
        free = list(found.enrolments.filter(user=None, dropped=False).order_by("name"))
        context |= {"free": free, "suggested": suggestions([student, *free]).get(student)}
    return render(request, "courses/people/student.html", context)


def _act(course: Course, student: Enrolment, action: str) -> str:
    if action not in _ACTIONS:
        raise Invalid("That is nothing that this page can do. Reload it.")
    act, done = _ACTIONS[action]
    act(course, student.pk)
    return done
