from typing import Any

from django.contrib import admin
from django.db import transaction
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from challenges import access
from challenges.admin.disqualifying import disqualifying_actions
from challenges.admin.forms.people import EntrantForm
from challenges.admin.instructed import ChallengeFilter, InstructedAdmin, changes
from challenges.admin.rendering import form_page, sent
from challenges.authoring.editing import edit_team, locked_fields
from challenges.models import Challenge, Team
from challenges.teams.forming import enter


@admin.register(Team)
class TeamAdmin(InstructedAdmin[Team]):
    challenge_path = "challenge"
    list_display = ["name", "challenge", "standing", "extended_until", "extra_attempts"]
    list_filter = [("challenge", ChallengeFilter), "is_baseline", "disqualified"]
    search_fields = ["name"]
    actions = disqualifying_actions(edit_team)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return access.may_teach(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Team | None = None) -> bool:
        return access.may_teach(request.user)

    def get_fields(self, request: HttpRequest, obj: Team | None = None) -> tuple[str, ...]:
        own = ["hint"] if obj and obj.is_baseline else ["extended_until", "extra_attempts"]
        return "challenge", "name", *own, "disqualified"

    def get_readonly_fields(self, request: HttpRequest, obj: Team | None = None) -> list[str]:
        return ["challenge", *(locked_fields(obj.challenge) if obj else ())]

    def save_model(
        self, request: HttpRequest, obj: Team, form: ModelForm[Team], change: bool
    ) -> None:
        edit_team(obj, changes(form), str(request.user))

    @admin.display(description="Takes part as", ordering="disqualified")
    def standing(self, team: Team) -> str:
        return (
            "Disqualified" if team.disqualified else "Baseline" if team.is_baseline else "Entrant"
        )

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        form = EntrantForm(access.instructed_challenge_ids(request.user), **sent(request))
        if not form.is_valid():
            return form_page(request, "form", "Add a team", form)
        with transaction.atomic():
            challenge = Challenge.lock(form.cleaned_data["challenge"].pk)
            team = enter(form.cleaned_data["user"], challenge)
        return redirect("admin:challenges_team_change", team.pk)
