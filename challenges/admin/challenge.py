from collections.abc import Sequence
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from challenges import access, files
from challenges.admin.forms import METRIC_FIELDSETS, NewChallengeForm, RulesForm
from challenges.admin.instructed import InstructedAdmin, changes
from challenges.authoring.creating import change_rules, create_challenge
from challenges.authoring.editing import FIXED_BY_REVEAL, close, edit_challenge
from challenges.authoring.reveal import reveal, running_extensions
from challenges.models import Challenge, Job, Submission
from grader.outcomes import InputError


@admin.register(Challenge)
class ChallengeAdmin(InstructedAdmin[Challenge]):
    challenge_path = "pk"
    list_display = ["title", "slug", "state", "ranked_by", "closes_at", "daily_limit"]
    list_select_related = ["revision"]
    search_fields = ["title", "slug"]
    actions = None
    fieldsets = [
        (None, {"fields": ["title", "slug", "summary", "description"]}),
        ("Scoring", {"fields": ["scoring", "solution"]}),
        ("Rules", {"fields": ["state", *NewChallengeForm.SETTINGS, "final_picks"]}),
        ("The editor", {"classes": ["collapse"], "fields": ["starter"]}),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return access.may_create(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Challenge | None = None) -> bool:
        return access.may_create(request.user)

    has_delete_permission = has_change_permission

    def get_readonly_fields(self, request: HttpRequest, obj: Challenge | None = None) -> list[str]:
        fixed = FIXED_BY_REVEAL if obj and obj.is_revealed else ()
        return ["state", "scoring", "solution", *fixed]

    def save_model(
        self, request: HttpRequest, obj: Challenge, form: ModelForm[Challenge], change: bool
    ) -> None:
        edit_challenge(obj, changes(form))

    def get_deleted_objects(
        self, objs: Sequence[Challenge] | QuerySet[Challenge], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Counts in place of a list of every row, which may not be deleted one by one."""
        submissions = Submission.objects.filter(team__challenge__in=objs, team__is_baseline=False)
        return [str(obj) for obj in objs], {"submissions": submissions.count()}, set(), []

    @admin.display
    def state(self, challenge: Challenge) -> str:
        if not challenge.is_launched:
            return "Not open yet" if challenge.published else "Not published"
        if challenge.is_revealed:
            return "Revealed"
        return "Closed" if challenge.is_closed else "Open"

    @admin.display
    def ranked_by(self, challenge: Challenge) -> str:
        return challenge.revision.metric.title

    @admin.display(description="Metrics")
    def scoring(self, challenge: Challenge) -> str:
        first, *beside = (metric.title for metric in challenge.revision.metrics)
        text = f"Ranked by {first}" + (f", with {', '.join(beside)} beside it." if beside else ".")
        if challenge.jobs.filter(kind=Job.Kind.RESCORE).exists():
            text += " Your change takes effect once every submission has been scored again."
        elif challenge.revisions.filter(pk__gt=challenge.revision_id).exists():
            text += " Your last change could not be applied. The site's log says why."
        return format_html('{} <a href="{}">Change</a>', text, _url("scoring", challenge))

    @admin.display
    def solution(self, challenge: Challenge) -> str:
        return format_html(
            '{} public and {} private rows. <a href="{}">Download</a>',
            f"{challenge.revision.public_rows:,}",
            f"{challenge.revision.private_rows:,}",
            _url("solution", challenge),
        )

    def get_urls(self) -> list[URLPattern]:
        views = {
            "scoring": self.scoring_view,
            "solution": self.solution_view,
            "close": self.close_view,
            "reveal": self.reveal_view,
        }
        protected = self.admin_site.admin_view
        return [
            path(f"<int:pk>/{name}/", protected(view), name=f"challenges_challenge_{name}")
            for name, view in views.items()
        ] + super().get_urls()

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Django's own would hold the database's write lock while the files are read."""
        form = NewChallengeForm(request.POST or None, request.FILES or None)
        if form.is_valid():
            try:
                challenge, notes = create_challenge(
                    form.blueprint(), owner_id=request.user.pk, **form.settings()
                )
            except InputError as error:
                form.add_error(None, str(error))
            else:
                self.log_addition(request, challenge, "Created.")
                for note in notes:
                    messages.warning(request, note)
                return _done(request, challenge, f"“{challenge}” has been created.")
        slug_from_title = {"slug": ["title"]}
        return self._form_page(request, "Add challenge", form, form.FIELDSETS, slug_from_title)

    def scoring_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        challenge = self._find(request, pk)
        rules = challenge.revision.rules
        form = RulesForm(request.POST or None, initial=RulesForm.initial_for(rules))
        if form.is_valid():
            try:
                change_rules(challenge, form.rules(rules.task))
            except InputError as error:
                form.add_error(None, str(error))
            else:
                self.log_change(request, challenge, "Changed the scoring.")
                messages.warning(request, "Check that the description and the hints still hold.")
                return _done(request, challenge, "Every submission is being scored again.")
        return self._form_page(request, f"Scoring of “{challenge}”", form, METRIC_FIELDSETS, {})

    def solution_view(self, request: HttpRequest, pk: int) -> FileResponse:
        challenge = self._find(request, pk)
        return files.download(challenge.revision.solution, f"{challenge.slug}-solution.csv")

    def close_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        challenge = self._find(request, pk)
        if request.method != "POST":
            return self._page(request, "close", f"Close “{challenge}” now?", challenge=challenge)
        close(challenge)
        self.log_change(request, challenge, "Closed.")
        return _done(request, challenge, "Closed. Later uploads are scored for practice only.")

    def reveal_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        challenge = self._find(request, pk)
        extended = list(running_extensions(challenge))
        # An extension that was granted after this page was shown must be shown too.
        shown = set(request.POST.getlist("extended"))
        if request.method == "POST" and all(str(team.pk) in shown for team in extended):
            reveal(challenge, cut_extensions=bool(extended))
            self.log_change(request, challenge, "Revealed.")
            return _done(request, challenge, "The private board is now shown to everyone.")
        title = f"Reveal the private board of “{challenge}”?"
        return self._page(request, "reveal", title, challenge=challenge, extended=extended)

    def _find(self, request: HttpRequest, pk: int) -> Challenge:
        challenge = self.get_object(request, str(pk))
        if challenge is None:
            raise Http404
        return challenge

    def _form_page(
        self, request: HttpRequest, title: str, form: Any, fieldsets: Any, prepopulated: Any
    ) -> HttpResponse:
        adminform = AdminForm(form, fieldsets, prepopulated)
        media = self.media + form.media
        return self._page(request, "form", title, adminform=adminform, media=media)

    def _page(self, request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"title": title, "opts": self.opts}
        return TemplateResponse(request, f"admin/challenges/challenge/{name}.html", context)


def _url(action: str, challenge: Challenge) -> str:
    return reverse(f"admin:challenges_challenge_{action}", args=[challenge.pk])


def _done(request: HttpRequest, challenge: Challenge, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(_url("change", challenge))
