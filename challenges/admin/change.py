from django.contrib import admin

from challenges.admin.instructed import ChallengeFilter, InstructedAdmin
from challenges.models import Change


@admin.register(Change)
class ChangeAdmin(InstructedAdmin[Change]):
    challenge_path = "challenge"
    list_display = ["at", "challenge", "by", "text"]
    list_display_links = None
    list_filter = [("challenge", ChallengeFilter)]
    search_fields = ["by", "text"]
    actions = None
