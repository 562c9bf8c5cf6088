from django.contrib import admin
from django.forms import ModelForm
from django.http import HttpRequest

from challenges import access
from challenges.admin.instructed import ChallengeFilter, InstructedAdmin, changes
from challenges.authoring.editing import FIXED_BY_REVEAL, edit_team
from challenges.models import Team


@admin.register(Team)
class TeamAdmin(InstructedAdmin[Team]):
    challenge_path = "challenge"
    list_display = ["name", "challenge", "is_baseline", "extended_until"]
    list_filter = [("challenge", ChallengeFilter), "is_baseline"]
    search_fields = ["name"]

    def has_change_permission(self, request: HttpRequest, obj: Team | None = None) -> bool:
        return access.may_create(request.user)

    def get_fields(self, request: HttpRequest, obj: Team | None = None) -> tuple[str, ...]:
        return "challenge", "name", "hint" if obj and obj.is_baseline else "extended_until"

    def get_readonly_fields(self, request: HttpRequest, obj: Team | None = None) -> list[str]:
        return ["challenge", *(FIXED_BY_REVEAL if obj and obj.challenge.is_revealed else ())]

    def save_model(
        self, request: HttpRequest, obj: Team, form: ModelForm[Team], change: bool
    ) -> None:
        edit_team(obj, changes(form))
