"""The preview of a roster, and its import. In between, the roster travels in the form."""

from dataclasses import fields
from datetime import timedelta

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from pydantic import TypeAdapter

from challenges.refusals import Conflict, Invalid, TooLarge
from challenges.submitting import check_size
from challenges.teams import cohorts
from grader.outcomes import InputError
from grader.wording import count, listing
from heldout.courses.models import Course
from heldout.courses.people.pages.listing import find_led
from heldout.courses.people.roster.importing import Choices, Outcome, import_roster
from heldout.courses.people.roster.planning import plan_import
from heldout.courses.people.roster.reading import SIZE_LIMIT, Roster, read_roster

_PREVIEW_LASTS = timedelta(days=1)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def roster(request: HttpRequest, course: str) -> HttpResponse:
    found = find_led(request, course)
    if request.method == "POST":
        try:
            if "roster" in request.POST:
                return _apply(request, found)
            return _preview(request, found, _uploaded(request))
        except (InputError, Invalid, TooLarge) as refusal:
            messages.error(request, f"Nothing was imported. {refusal}")
    return redirect("course_people", course)


def _uploaded(request: HttpRequest) -> Roster:
    if (upload := request.FILES.get("file")) is None:
        raise Invalid("Choose the roster's file first.")
    check_size(upload.size or 0, SIZE_LIMIT, "Leave out the columns with grades.")
    read = read_roster(upload.read())
    if (listed := sum(not each.has_left for each in read.entries)) > cohorts.MOST_PEOPLE:
        raise Invalid(
            f"The file lists {listed:,} students, and a course holds {cohorts.MOST_PEOPLE:,}. "
            "Split it into several courses."
        )
    return read


def _preview(request: HttpRequest, course: Course, read: Roster, status: int = 200) -> HttpResponse:
    plan = plan_import(read.entries, course.enrolments.all())
    plain = TypeAdapter(Roster).dump_python(read, exclude_defaults=True)
    context = {
        "course": course,
        "roster": read,
        "unused": listing(read.unused),
        "plan": plan,
        "namesakes": listing(plan.namesakes),
        "signed": signing.dumps(plain, salt=_salt(course), compress=True),
    }
    return render(request, "courses/people/roster.html", context, status=status)


def _apply(request: HttpRequest, course: Course) -> HttpResponse:
    sent = request.POST
    try:
        plain = signing.loads(sent["roster"], salt=_salt(course), max_age=_PREVIEW_LASTS)
    except signing.BadSignature as error:
        raise Invalid("That preview has expired. Upload the file again.") from error
    read = TypeAdapter(Roster).validate_python(plain)
    choices = Choices(**{each.name: each.name in sent for each in fields(Choices)})
    try:
        outcome = import_roster(course, read.entries, sent.get("fingerprint", ""), choices)
    except Conflict as refusal:
        messages.error(request, f"Nothing was imported. {refusal}")
        return _preview(request, course, read, refusal.status)
    messages.success(request, _summary(outcome))
    return redirect("course_people", course.cohort.slug)


def _salt(course: Course) -> str:
    return f"heldout.roster.{course.pk}"


def _summary(outcome: Outcome) -> str:
    kinds = ("added", "updated", "dropped", "restored")
    done = [f"{number:,} {kind}" for kind in kinds if (number := getattr(outcome, kind))]
    summary = f"Imported the roster: {', '.join(done) or 'nothing has changed'}."
    if outcome.signed_on:
        summary += f" Single sign-on has let {count(outcome.signed_on, 'student')} in."
    if outcome.was_first:
        summary += " The join code is locked now."
    return summary
