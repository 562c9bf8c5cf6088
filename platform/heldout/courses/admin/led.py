"""What the pages of courses share: only their instructors reach them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path, reverse

from challenges.access import may_create
from challenges.admin.rendering import page
from challenges.models import Submission
from challenges.refusals import Conflict, Invalid
from grader.outcomes import InputError
from grader.wording import count
from heldout.courses import access
from heldout.courses.models import Course, Handin, Mark, Part

View = Callable[..., HttpResponseBase]


class LedAdmin[M: Model](admin.ModelAdmin[M]):
    """Has the views that it lists, and none of Django's own."""

    general_views: Mapping[str, View] = {}
    """By route."""
    row_views: Mapping[str, View] = {}
    """These get the row, if the viewer leads its course."""

    def course_of(self, row: M) -> Course | None:
        raise NotImplementedError

    def has_module_permission(self, request: HttpRequest) -> bool:
        return "" in self.general_views and may_create(request.user)

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"add": may_create(request.user), "view": may_create(request.user)}

    def get_urls(self) -> list[URLPattern]:
        def route(address: str, view: View, name: str) -> URLPattern:
            name = f"courses_{self.opts.model_name}_{name}"
            return path(address, self.admin_site.admin_view(view), name=name)

        return [
            *(route(at, view, view.__name__) for at, view in self.general_views.items()),
            *(
                route(f"<int:pk>/{at}", self._with_row(view), view.__name__)
                for at, view in self.row_views.items()
            ),
        ]

    def _with_row(self, view: View) -> View:
        def found(request: HttpRequest, pk: int, **arguments: str) -> HttpResponseBase:
            row = self.model._default_manager.filter(pk=pk).first()
            if row is None or not access.may_lead(request.user, self.course_of(row)):
                raise Http404
            return view(request, row, **arguments)

        return found


def url_of(row: Model, name: str = "change") -> str:
    return reverse(f"admin:courses_{row._meta.model_name}_{name}", args=[row.pk])


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """So that what was typed comes back, with the reason."""
    try:
        yield
    except (Invalid, Conflict, InputError) as refusal:
        form.add_error(None, str(refusal))


def confirm_deletion(
    request: HttpRequest, row: Model, parts: QuerySet[Part], *more: str, **context: Any
) -> HttpResponse:
    handins = Handin.objects.filter(part__in=parts).exclude(submission__kind=Submission.Kind.CHECK)
    entries = Submission.objects.filter(team__challenge__part__in=parts, team__is_baseline=False)
    losses = [
        *more,
        count(handins.count(), "hand-in"),
        f"{count(Mark.objects.filter(part__in=parts).count(), 'mark')} given by hand",
    ]
    if challenges := parts.exclude(challenge=None).count():
        sent = count(entries.exclude(kind=Submission.Kind.CHECK).count(), "submission")
        losses.append(f"{count(challenges, 'challenge')}, with {sent}")
    title = f"Delete “{row}”?"
    return page(request, "courses/delete", title, losses=losses, back=url_of(row), **context)
