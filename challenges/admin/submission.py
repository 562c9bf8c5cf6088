from django.contrib import admin
from django.db.models import F, Prefetch, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from challenges import access
from challenges.admin.disqualifying import disqualifying_actions
from challenges.admin.instructed import ChallengeFilter, InstructedAdmin, changes
from challenges.authoring.editing import edit_submission
from challenges.models import Challenge, Run, Score, Submission


@admin.register(Submission)
class SubmissionAdmin(InstructedAdmin[Submission]):
    """With exact scores, private ones included. All that can change is whether one counts."""

    challenge_path = "team__challenge"
    list_display = ["id", "challenge", "team", "received_at", "verdict", "public", "private"]
    list_display_links = ["id", "challenge"]
    list_filter = [
        ("team__challenge", ChallengeFilter),
        *["kind", "status", "late", "picked", "disqualified"],
    ]
    list_select_related = ["team__challenge"]
    search_fields = ["team__name"]
    readonly_fields = [
        *["challenge", "team", "user", "received_at", "file", "status", "message", "fault"],
        *["late", "picked", "public", "private", "notes", "printed"],
    ]
    fields = [*readonly_fields, "disqualified"]
    actions = disqualifying_actions(edit_submission)

    def has_change_permission(self, request: HttpRequest, obj: Submission | None = None) -> bool:
        return access.may_teach(request.user)

    def save_model(
        self, request: HttpRequest, obj: Submission, form: ModelForm[Submission], change: bool
    ) -> None:
        edit_submission(obj, changes(form), str(request.user))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        current = Score.objects.filter(revision=F("submission__team__challenge__revision"))
        return super().get_queryset(request).prefetch_related(Prefetch("scores", current))

    @admin.display(ordering="team__challenge")
    def challenge(self, submission: Submission) -> Challenge:
        return submission.sender.challenge

    @admin.display(description="Status", ordering="status")
    def verdict(self, submission: Submission) -> str:
        marks = [mark for mark in ("late", "disqualified") if getattr(submission, mark)]
        return ", ".join([submission.get_status_display(), *marks])

    @admin.display(description="Public score")
    def public(self, submission: Submission) -> float | None:
        return next((score.public for score in submission.scores.all()), None)

    @admin.display(description="Private score")
    def private(self, submission: Submission) -> float | str | None:
        return next((s.private_fault or s.private for s in submission.scores.all()), None)

    @admin.display
    def notes(self, submission: Submission) -> str:
        notes = [(note,) for score in submission.scores.all() for note in score.notes]
        return format_html_join("", "<p>{}</p>", notes)

    @admin.display(description="A pipeline's output")
    def printed(self, submission: Submission) -> str:
        texts = Run.objects.filter(submission=submission).values_list("output", "traceback")
        return format_html_join("", "<pre>{}{}</pre>", texts)

    @admin.display
    def file(self, submission: Submission) -> str:
        url = reverse("submission_file", args=[submission.pk])
        return format_html('<a href="{}">{}</a>', url, submission.filename)
