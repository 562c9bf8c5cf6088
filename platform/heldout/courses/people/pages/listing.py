"""The people page: the students, the ways in, and the staff."""

from collections import Counter
from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header, urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from challenges.address import is_local_only, site_address
from challenges.exporting.streams import as_csv
from challenges.refusals import Conflict, Invalid, NotFound
from heldout.courses import access, names
from heldout.courses.models import Course, Enrolment
from heldout.courses.people import seating, staff, students
from heldout.courses.people.identifying import DETAILS, suggestions
from heldout.courses.people.pages.forms import StaffForm, number

PAGE_STUDENTS = 50

_VIEWS: dict[str, tuple[str, Callable[[Enrolment], bool]]] = {
    "": ("Enrolled", lambda each: not each.dropped),
    "waiting": ("No account yet", lambda each: not each.dropped and not each.user_id),
    "code": ("By join code", lambda each: not each.dropped and not each.from_roster),
    "dropped": ("Dropped", lambda each: each.dropped),
}


def find_led(request: HttpRequest, slug: str) -> Course:
    return access.check_leads(request.user, access.find_course(request.user, slug))


def personal_link(site: str, row: Enrolment) -> str:
    return site + reverse("claim_enrolment", args=[row.key])


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def people(request: HttpRequest, course: str) -> HttpResponse:
    found = find_led(request, course)
    if request.method == "POST":
        try:
            messages.success(request, _change(request, found))
        except (Conflict, Invalid, NotFound) as refusal:
            messages.error(request, str(refusal))
        return redirect(request.get_full_path() if access.may_lead(request.user, found) else "home")
    everyone = _by_name(found)
    show = request.GET.get("show", "") if request.GET.get("show") in _VIEWS else ""
    search = request.GET.get("q", "")[:200]
    listed = [each for each in filter(_VIEWS[show][1], everyone) if _finds(search, each)]
    page = Paginator(listed, PAGE_STUDENTS).get_page(request.GET.get("page"))
    suggested = suggestions(everyone)
    context = {
        "course": found,
        "is_empty": not everyone,
        "views": [(key, title, sum(map(fits, everyone))) for key, (title, fits) in _VIEWS.items()],
        "show": show,
        "search": search,
        "page": page,
        "page_query": urlencode({"show": show, "q": search}),
        "rows": [(each, suggested.get(each)) for each in page],
        "contested": {row for row, claims in Counter(suggested.values()).items() if claims > 1},
        "site": site_address(request),
        "local_only": is_local_only(request),
        "staff": seating.staff_of(found).select_related("user").order_by("-role", "pk"),
        "staff_form": StaffForm(),
    }
    return render(request, "courses/people/people.html", context)


@never_cache
@require_safe
def links(request: HttpRequest, course: str) -> StreamingHttpResponse:
    found, site = find_led(request, course), site_address(request)
    rows = [
        (
            each.name,
            each.email,
            each.login,
            each.student_id,
            each.section,
            personal_link(site, each),
        )
        for each in _by_name(found)
        if not each.user_id and not each.dropped
    ]
    return StreamingHttpResponse(
        as_csv([("Name", "Email", "Login", "Student ID", "Section", "Link"), *rows]),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{course}-links.csv")},
    )


def _change(request: HttpRequest, course: Course) -> str:
    sent = request.POST
    if sent.get("locked") in ("yes", "no"):
        with seating.changing(course) as challenges:
            seating.lock_code(course, challenges, locked=sent["locked"] == "yes")
        return f"The join code is {'locked' if sent['locked'] == 'yes' else 'open'}."
    if "dismiss" in sent:
        staff.dismiss(course, number(sent["dismiss"]))
        return "They are no longer on this course's staff."
    if "match" in sent:
        students.match(course, number(sent["match"]), number(sent.get("row", "")))
        return "The two are one student now."
    if not (form := StaffForm(sent)).is_valid():
        raise Invalid("To add someone to the staff, give their username and a role.")
    user = staff.appoint(course, **form.cleaned_data)
    return f"“{user}” is an {form.cleaned_data['role']} of this course."


def _by_name(course: Course) -> list[Enrolment]:
    return names.by_name(course.enrolments.select_related("user"))


def _finds(search: str, student: Enrolment) -> bool:
    details = (getattr(student, name) for name in DETAILS)
    return names.finds(search, *details, str(student.user or ""))
