"""An upload on its way to being a challenge: progress, the choice of a target, and the preview."""

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRefresh

from challenges import access
from challenges.admin.challenge_pages import publish
from challenges.admin.forms.choices import ChoicesForm, TargetForm
from challenges.admin.forms.uploads import NameForm
from challenges.admin.instructed import InstructedAdmin
from challenges.admin.rendering import done, page, sent, url_of
from challenges.authoring.editing import edit_challenge
from challenges.authoring.ordering import choose_again
from challenges.authoring.revising import latest_revision
from challenges.models import Build, Challenge
from grader.design.preview import Preview
from grader.metrics import METRICS


@admin.register(Build)
class BuildAdmin(InstructedAdmin[Build]):
    challenge_path = "challenge"
    list_display = ["name", "kind", "started_at", "status", "challenge"]
    list_select_related = ["challenge"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Build]:
        return access.visible_builds(request.user)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False  # the front page lists those that need anything

    def has_delete_permission(self, request: HttpRequest, obj: Build | None = None) -> bool:
        return obj is not None and not (obj.kind == Build.Kind.TABLE and obj.challenge_id)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        build = self.get_object(request, object_id)
        if build is None:
            raise Http404
        if build.is_waiting:
            return page(request, "waiting", build.name, build=build, challenge=build.challenge)
        if "HX-Request" in request.headers:
            return HttpResponseClientRefresh()
        if preview := build.report.preview:
            return _preview(request, build, preview)
        if build.report.outline:
            return _choose_target(request, build)
        if build.status == Build.Status.DONE:
            return _move_on(request, build)
        if build.challenge:  # the scoring form comes back as it was typed
            return redirect(f"{url_of(build.challenge, 'scoring')}?refused")
        return page(request, "stopped", build.name, build=build)


def _choose_target(request: HttpRequest, build: Build) -> HttpResponse:
    outline = build.report.outline
    assert outline is not None
    form = TargetForm(outline, build.order.choices, **sent(request))
    if form.is_valid():
        choose_again(build, form.choices())
        return redirect(build)
    title = "What should students predict?"
    return page(request, "target", title, build=build, outline=outline, form=form)


def _preview(request: HttpRequest, build: Build, preview: Preview) -> HttpResponse:
    challenge = build.challenge
    assert challenge is not None
    form = ChoicesForm(preview, **sent(request))
    names = NameForm(**sent(request), instance=Challenge.objects.get(pk=challenge.pk))
    own_rules = latest_revision(challenge).rules != build.report.proposed_rules
    own_scoring = own_rules or challenge.has_corrected_solution
    unconfirmed = own_scoring and form.has_changed() and "discard" not in request.POST
    if form.is_bound and unconfirmed:
        messages.error(
            request, "This would undo your changes under Scoring. Tick the box to agree."
        )
    elif form.is_valid() and names.is_valid():
        with transaction.atomic():
            challenge = edit_challenge(challenge, names.cleaned_data, str(request.user))
            if form.has_changed():
                choose_again(build, form.choices(build.report.asked))
        if "publish" not in request.POST:
            return redirect(build)
        if form.has_changed():
            messages.warning(request, "Not published yet: first see what your changes did.")
            return redirect(build)
        return publish(request, challenge)
    context = {
        "build": build,
        "challenge": challenge,
        "preview": preview,
        "form": form,
        "names": names,
        "own_scoring": own_scoring,
        "columns": form.column_rows(),
        "metric": METRICS[preview.settled.metric or ""],
        "tallest": max(bar.rows for bar in preview.distribution),
    }
    return page(request, "preview", "Preview", **context)


def _move_on(request: HttpRequest, build: Build) -> HttpResponse:
    assert build.challenge is not None
    for note in build.report.notes:
        messages.warning(request, note)
    if build.kind == Build.Kind.REVISE:
        message = "The new scoring works. Check that the description and the hints still hold."
        return done(request, message, build.challenge, "scoring")
    return done(request, f"“{build.challenge}” has been created.", build.challenge)
