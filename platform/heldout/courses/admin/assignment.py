from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from challenges.access import may_create
from challenges.admin.rendering import form_page, sent
from challenges.exporting.streams import as_zip, attachment
from challenges.refusals import Conflict, Invalid, NotAllowed
from grader.wording import count, listing
from heldout.courses import access
from heldout.courses.admin.assignment_forms import AssignmentForm, HandoutForm, NewAssignmentForm
from heldout.courses.admin.led import LedAdmin, confirm_deletion, refusals_on, url_of
from heldout.courses.admin.part_forms import form_for
from heldout.courses.authoring import editing
from heldout.courses.authoring.bundling import exported_files
from heldout.courses.authoring.creating import create_assignment
from heldout.courses.authoring.parts import add_part as add_to
from heldout.courses.authoring.readiness import readiness_of, warnings_of
from heldout.courses.marking.lines import parts_of, possible
from heldout.courses.models import Assignment, Course, Part


def add(request: HttpRequest) -> HttpResponse:
    if not may_create(request.user):
        raise NotAllowed("Only instructors can create assignments.")
    if not access.led_courses(request.user).exists():
        messages.info(request, "An assignment belongs to a course, so make that first.")
        return redirect("admin:courses_course_add")
    asked = {name: request.GET.get(name) for name in ("course", "original")}
    initial = asked | {"start": "copy" if asked["original"] else "lab"}
    form = NewAssignmentForm(request.user, **sent(request), initial=initial)
    if form.is_valid():
        chosen = form.cleaned_data
        with refusals_on(form):
            made = create_assignment(
                form.bundle(),
                chosen["course"],
                request.user.pk,
                title=chosen["title"],
                due_at=chosen["due_at"],
            )
            state = "is published" if made.assignment.published else "is a draft for now"
            messages.success(request, f"“{made.assignment}” has been made, and {state}.")
            for note in made.notes:
                messages.warning(request, note)
            return redirect(url_of(made.assignment))
    return form_page(request, "courses/new_assignment", "New assignment", form)


def change(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    form = AssignmentForm(assignment, **sent(request))
    if form.is_valid():
        with refusals_on(form):
            meant = form.cleaned_data["lower_marks"]
            editing.edit_assignment(assignment, *form.changes(), may_lower_marks=meant)
            messages.success(request, "The settings have been saved.")
            return redirect(url_of(assignment))
    parts = parts_of(assignment)
    rows = [(part, readiness_of(part), list(warnings_of(part))) for part in parts]
    context = {
        "course": assignment.course,
        "assignment": assignment,
        "rows": rows,
        "is_waiting": any(state.waiting for _, state, _ in rows),
        "possible": possible(parts),
        "kinds": Part.Kind.choices,
    }
    return form_page(request, "courses/assignment", str(assignment), form, **context)


def add_part(request: HttpRequest, assignment: Assignment, kind: str) -> HttpResponse:
    if kind not in Part.Kind.values:
        raise Http404
    form = form_for(Part(assignment=assignment, kind=kind), request.user, **sent(request))
    if form.is_valid():
        with refusals_on(form):
            part = add_to(assignment, kind, form.values(), **form.supplies())
            messages.success(request, f"“{part}” has been added.")
            return redirect(url_of(assignment if part.is_marked_by_hand else part))
    title = f"New part: {Part.Kind(kind).label.lower()}"
    context = {"course": assignment.course, "assignment": assignment}
    return form_page(request, "courses/form", title, form, **context)


@require_POST
def handouts(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    try:
        if "remove" in request.POST:
            editing.remove_handout(assignment, request.POST["remove"])
            messages.success(request, "The handout has been removed.")
        else:
            messages.success(request, _add_handout(assignment, HandoutForm(**sent(request))))
    except (Invalid, Conflict) as refusal:
        messages.error(request, str(refusal))
    return redirect(url_of(assignment))


def _add_handout(assignment: Assignment, form: HandoutForm) -> str:
    if not form.is_valid():
        raise Invalid(f"No handout was added. {' '.join(map(str, form.errors['file']))}")
    file = form.cleaned_data["file"]
    readers = listing(map(str, editing.set_handout(assignment, file.name, file)))
    again = f" What reads it is checked and graded again: {readers}." if readers else ""
    return f"“{file.name}” has been saved.{again}"


def export(request: HttpRequest, assignment: Assignment) -> StreamingHttpResponse:
    return attachment(as_zip(exported_files(assignment).items()), f"{assignment.slug}.zip")


def delete(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    assert assignment.course is not None
    if request.method == "POST":
        editing.delete_assignment(assignment)
        messages.success(request, f"“{assignment}” has been deleted.")
        return redirect(url_of(assignment.course))
    parts = assignment.parts.all()
    context = {"course": assignment.course, "assignment": assignment}
    return confirm_deletion(request, assignment, parts, count(parts.count(), "part"), **context)


@admin.register(Assignment)
class AssignmentAdmin(LedAdmin[Assignment]):
    general_views = {"add/": add}
    row_views = {
        "change/": change,
        "parts/add/<slug:kind>/": add_part,
        "handouts/": handouts,
        "export/": export,
        "delete/": delete,
    }

    def course_of(self, row: Assignment) -> Course | None:
        return row.course
