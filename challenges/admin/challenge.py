from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path

from challenges import access
from challenges.admin import challenge_pages, new_challenge
from challenges.admin.instructed import InstructedAdmin, changes
from challenges.admin.rendering import done
from challenges.authoring.editing import edit_challenge, locked_fields
from challenges.models import Challenge, Submission


@admin.register(Challenge)
class ChallengeAdmin(InstructedAdmin[Challenge]):
    challenge_path = "pk"
    list_display = ["title", "slug", "state", "ranked_by", "closes_at", "daily_limit"]
    list_select_related = ["revision"]
    search_fields = ["title", "slug"]
    actions = None
    change_form_template = "admin/challenges/settings.html"
    fieldsets = [
        (None, {"fields": ["title", "slug", "summary", "description"]}),
        (
            "When",
            {"fields": ["published", "opens_at", "frozen_at", "closes_at", "reveal_at_close"]},
        ),
        ("Rules", {"fields": ["daily_limit", "cooldown", "final_picks", "accepts", "time_limit"]}),
        ("Teams", {"fields": ["team_size", "board_shows"]}),
        ("The editor", {"classes": ["collapse"], "fields": ["starter"]}),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return access.may_create(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Challenge | None = None) -> bool:
        return access.may_teach(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Challenge | None = None) -> bool:
        """An assignment's challenge goes with its part."""
        return obj is not None and not obj.series and access.may_manage(request.user, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: Challenge | None = None) -> list[str]:
        return locked_fields(obj) if obj else []

    def save_model(
        self, request: HttpRequest, obj: Challenge, form: ModelForm[Challenge], change: bool
    ) -> None:
        edit_challenge(obj, changes(form), by=str(request.user))

    def delete_model(self, request: HttpRequest, obj: Challenge) -> None:
        Challenge.lock(obj.pk).delete()

    def response_change(self, request: HttpRequest, obj: Challenge) -> HttpResponse:
        if "_publish" in request.POST:
            return challenge_pages.publish(request, obj)
        return done(request, "The settings have been saved.", obj)

    def get_deleted_objects(
        self, objs: Sequence[Challenge] | QuerySet[Challenge], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Counts in place of a list of every row, which may not be deleted one by one."""
        submissions = Submission.objects.filter(team__challenge__in=objs, team__is_baseline=False)
        return [str(obj) for obj in objs], {"submissions": submissions.count()}, set(), []

    @admin.display
    def ranked_by(self, challenge: Challenge) -> str:
        return challenge.revision.metric.title

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        return new_challenge.from_table(request)

    def get_urls(self) -> list[URLPattern]:
        protected = self.admin_site.admin_view
        own = [
            path(
                "import/", protected(new_challenge.from_files), name="challenges_challenge_import"
            ),
            *(
                path(
                    f"<int:pk>/{route}",
                    protected(self._with_challenge(view)),
                    name=f"challenges_challenge_{view.__name__}",
                )
                for route, view in challenge_pages.ROUTES.items()
            ),
        ]
        return own + super().get_urls()

    def _with_challenge(self, view: Callable[..., HttpResponseBase]) -> Callable[..., Any]:
        def found(request: HttpRequest, pk: int, **arguments: str) -> HttpResponseBase:
            challenge = self.get_object(request, str(pk))
            if challenge is None:
                raise Http404
            return view(request, challenge, **arguments)

        return found
