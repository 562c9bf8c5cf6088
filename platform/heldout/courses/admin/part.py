from contextlib import suppress
from typing import Any

from django.contrib import admin, messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from challenges import files
from challenges.admin.rendering import form_page, page, sent
from challenges.models import Build
from heldout.courses.admin.led import LedAdmin, confirm_deletion, refusals_on, url_of
from heldout.courses.admin.part_forms import form_for
from heldout.courses.authoring import parts
from heldout.courses.authoring.readiness import readiness_of, warnings_of
from heldout.courses.marking.rubric import NoRubric, rubric_of
from heldout.courses.models import Course, Part


def change(request: HttpRequest, part: Part) -> HttpResponse:
    state = readiness_of(part)
    context = _trail(part) | {"state": state}
    if state.waiting and request.method != "POST":
        return page(request, "courses/waiting", str(part), **context)
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    form = form_for(part, request.user, **sent(request))
    if form.is_valid():
        with refusals_on(form):
            keep_marks = form.cleaned_data.get("keep_marks", False)
            parts.edit_part(part, form.values(), keep_marks=keep_marks, **form.supplies())
            messages.success(request, "The part has been saved.")
            return redirect(url_of(part))
    latest = parts.latest_exercise(part)
    context |= {
        "warnings": list(warnings_of(part)),
        "refused": latest if latest != part.exercise else None,
        "may_retry": bool(part.build and parts.may_retry(part.build))
        or bool(latest and latest.status == Build.Status.FAILED),
    }
    with suppress(NoRubric):
        context["rubric"] = rubric_of(part, private=False)
    return form_page(request, "courses/part", str(part), form, **context)


def source(request: HttpRequest, part: Part, exercise_id: int) -> FileResponse:
    for exercise in part.exercises.filter(pk=exercise_id):
        return files.download(exercise.source, f"{part.slug}.py")
    raise Http404


@require_POST
def retry(request: HttpRequest, part: Part) -> HttpResponse:
    parts.try_again(part)
    return redirect(url_of(part))


@require_POST
def move(request: HttpRequest, part: Part) -> HttpResponse:
    parts.move_part(part, {"up": -1, "down": 1}.get(request.POST.get("way", ""), 0))
    return redirect(f"{url_of(part.assignment)}#part-{part.pk}")


def delete(request: HttpRequest, part: Part) -> HttpResponse:
    if request.method == "POST":
        parts.delete_part(part)
        messages.success(request, f"“{part}” has been deleted.")
        return redirect(url_of(part.assignment))
    return confirm_deletion(request, part, Part.objects.filter(pk=part.pk), **_trail(part))


def _trail(part: Part) -> dict[str, Any]:
    return {"course": part.assignment.course, "assignment": part.assignment, "part": part}


@admin.register(Part)
class PartAdmin(LedAdmin[Part]):
    row_views = {
        "change/": change,
        "source/<int:exercise_id>/": source,
        "retry/": retry,
        "move/": move,
        "delete/": delete,
    }

    def course_of(self, row: Part) -> Course | None:
        return row.assignment.course
