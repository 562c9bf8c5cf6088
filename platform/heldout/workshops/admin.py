from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from challenges import access
from challenges.admin.instructed import InstructedAdmin
from challenges.admin.rendering import form_page, sent
from challenges.models import Challenge, Submission
from heldout.workshops.models import Workshop
from heldout.workshops.organising import ROOM_RULES, create_workshop, delete_workshop

MOST_CHALLENGES = 12


class WorkshopForm(forms.Form):
    name = forms.CharField(max_length=120, help_text="As the projector shows it.")
    challenges = forms.ModelMultipleChoiceField(
        Challenge.objects.none(),
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
        help_text="The workshop gets copies, with their own boards and hidden rows.",
    )
    minutes = forms.IntegerField(
        initial=45,
        required=False,
        min_value=1,
        max_value=10_000,
        help_text="From when you press Start. Empty: no countdown.",
    )
    team_size = forms.IntegerField(
        initial=3, min_value=1, max_value=100, help_text="With 1, everyone works alone."
    )

    def __init__(self, viewer: access.Viewer, **sent: Any) -> None:
        super().__init__(**sent)
        offered = [c.pk for c in access.readable_challenges(viewer) if access.may_copy(viewer, c)]
        choices = Challenge.objects.filter(pk__in=offered, cohort=None)
        self.fields["challenges"].queryset = choices  # type: ignore[attr-defined]

    def clean_challenges(self) -> list[Challenge]:
        if len(chosen := list(self.cleaned_data["challenges"])) > MOST_CHALLENGES:
            raise forms.ValidationError(f"Choose at most {MOST_CHALLENGES}.")
        return chosen


@admin.register(Workshop)
class WorkshopAdmin(InstructedAdmin[Workshop]):
    challenge_path = "cohort__challenge"
    list_display = ["__str__", "cohort__join_code", "created_at"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Workshop]:
        return led_workshops(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return access.may_create(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Workshop | None = None) -> bool:
        return obj is not None

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        user = access.creator(request.user)
        form = WorkshopForm(user, **sent(request))
        if not form.is_valid():
            return form_page(request, "form", "New workshop", form)
        chosen = form.cleaned_data
        rules = ROOM_RULES | {"team_size": chosen["team_size"]}
        made = create_workshop(
            user.pk, chosen["name"], chosen["challenges"], chosen["minutes"], rules
        )
        return redirect("workshop_controls", made.cohort.slug)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if workshop := self.get_object(request, object_id):
            return redirect("workshop_controls", workshop.cohort.slug)
        raise Http404

    def get_deleted_objects(
        self, objs: Sequence[Workshop] | QuerySet[Workshop], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        challenges = Challenge.objects.filter(cohort__workshop__in=objs)
        submissions = Submission.objects.filter(
            team__challenge__in=challenges, team__is_baseline=False
        )
        counts = {"challenges": challenges.count(), "submissions": submissions.count()}
        return [f"{obj}, with its guests" for obj in objs], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Workshop) -> None:
        delete_workshop(obj)


def led_workshops(viewer: access.Viewer) -> QuerySet[Workshop]:
    workshops = Workshop.objects.select_related("cohort")
    return workshops.filter(
        pk__in=[w.pk for w in workshops if access.may_lead(viewer, w.cohort_id)]
    )
