"""Where the join code and a personal link lead."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from challenges import access
from challenges.models import Team
from challenges.refusals import NotFound
from heldout.accounts import throttle
from heldout.courses.models import Course
from heldout.courses.people import admitting
from heldout.courses.people.pages.forms import JoinForm

_shown_and_sent = require_http_methods(["GET", "HEAD", "POST"])


@never_cache
@_shown_and_sent
def join(request: HttpRequest, token: str) -> HttpResponse:
    course = Course.objects.filter(cohort__join_token=token).select_related("cohort").first()
    if course is None:
        raise NotFound("No course has that link. Ask your instructor for the join code.")
    if not request.user.is_authenticated:
        return _sign_in_first(request, course)
    user = request.user
    if not access.role(user, course.cohort_id):
        admitting.check_may_study(user, course)
        form = JoinForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "courses/people/join.html", {"course": course, "form": form})
        throttle.limit(request, "join")
        admitting.join_with_code(user, course, **form.cleaned_data)
    invite = request.GET.get("invite", "")
    if Team.objects.filter(challenge__cohort=course.cohort_id, invite=invite).exists():
        return redirect("invitation", invite)
    return redirect(course)


@never_cache
@_shown_and_sent
def claim(request: HttpRequest, key: str) -> HttpResponse:
    """Opening it changes nothing, since mail scanners open links too."""
    row = admitting.linked_row(key)
    if not request.user.is_authenticated:
        return _sign_in_first(request, row.course)
    user = request.user
    if row.user_id == user.pk and not row.dropped:
        return redirect(row.course)
    if request.method != "POST":
        admitting.check_claim(user, row)
        return render(request, "courses/people/claim.html", {"course": row.course, "row": row})
    throttle.limit(request, "join")
    admitting.claim(user, key)
    messages.success(request, f"You are in this course as “{row}”.")
    return redirect(row.course)


def _sign_in_first(request: HttpRequest, course: Course) -> HttpResponse:
    context = {"course": course, "next": request.get_full_path()}
    return render(request, "courses/people/sign_in.html", context)
