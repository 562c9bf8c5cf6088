from django.contrib import admin

from challenges.admin.instructed import ChallengeFilter, InstructedAdmin
from challenges.models import Change


@admin.register(Change)
class ChangeAdmin(InstructedAdmin[Change]):
    challenge_path = "challenge"
    list_display = ["at", "challenge", "by", "what"]
    list_display_links = ["at"]
    list_filter = [("challenge", ChallengeFilter)]
    search_fields = ["by", "text"]
    actions = None

    @admin.display
    def what(self, change: Change) -> str:
        """A metric's source follows on further lines."""
        return change.text.partition("\n")[0]
