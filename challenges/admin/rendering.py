"""Pages of our own in admin's frame."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from challenges import access
from challenges.models import Build, Challenge


def page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    """Another app names its template with its folder."""
    template = template if "/" in template else f"challenges/{template}"
    context |= admin.site.each_context(request) | {"title": title}
    return TemplateResponse(request, f"admin/{template}.html", context)


def form_page(
    request: HttpRequest, template: str, title: str, form: forms.BaseForm, **context: Any
) -> HttpResponse:
    """Laid out by the form's FIELDSETS, if it has any."""
    fieldsets = getattr(form, "FIELDSETS", [(None, {"fields": list(form.fields)})])
    return page(request, template, title, adminform=AdminForm(form, fieldsets, {}), **context)  # type: ignore[arg-type]


def sent(request: HttpRequest) -> dict[str, Any]:
    """A form's data and files. Without them it stays unbound, until something is posted."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


def url_of(challenge: Challenge, name: str = "change") -> str:
    return reverse(f"admin:challenges_challenge_{name}", args=[challenge.pk])


def tabs(challenge: Challenge, viewer: access.Viewer) -> Iterator[tuple[str, str]]:
    def rows(model: str, path: str) -> str:
        query = {f"{path}__id__exact": challenge.pk}
        return reverse(f"admin:challenges_{model}_changelist", query=query)

    yield "Settings", url_of(challenge)
    for table in challenge.builds.filter(kind=Build.Kind.TABLE).only("pk", "challenge"):
        yield "Preview", table.get_absolute_url()
    yield "Scoring", url_of(challenge, "scoring")
    yield "Files", url_of(challenge, "extra_files")
    yield "Teams", rows("team", "challenge")
    yield "Submissions", rows("submission", "team__challenge")
    yield "Flags", url_of(challenge, "flags")
    yield "Export", url_of(challenge, "export")
    if access.may_manage(viewer, challenge):
        yield "Assistants", url_of(challenge, "assistants")
    yield "Log", rows("change", "challenge")


def done(
    request: HttpRequest, message: str, challenge: Challenge, to: str = "change"
) -> HttpResponse:
    messages.success(request, message)
    return redirect(url_of(challenge, to))
