from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst

from challenges import access
from challenges.models import Challenge


class InstructedAdmin[M: Model](admin.ModelAdmin[M]):
    """Shows an instructor the rows of their own challenges, and no others."""

    challenge_path: str
    view_on_site = False
    # The challenge's log takes the place of Django's own history.
    change_form_template = "admin/challenges/change_form.html"
    change_list_template = "admin/challenges/change_list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        own = access.instructed_challenge_ids(request.user)
        return super().get_queryset(request).filter(**{f"{self.challenge_path}__in": own})

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Narrowed to one challenge, a list is one of that challenge's tabs."""
        chosen = request.GET.get(f"{self.challenge_path}__id__exact", "")
        own = [pk for pk in access.instructed_challenge_ids(request.user) if str(pk) == chosen]
        context = {
            "challenge": Challenge.objects.filter(pk__in=own).first(),
            "title": capfirst(self.opts.verbose_name_plural),
        }
        return super().changelist_view(request, context)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # A field then counts as changed if it differs from what the form showed, so a form
        # that lay open cannot put back a deadline that has been moved since.
        return super().formfield_for_dbfield(db_field, request, show_hidden_initial=True, **kwargs)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return access.may_teach(request.user)

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return access.may_teach(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False


class ChallengeFilter(admin.RelatedFieldListFilter):
    """Django's own would list other instructors' challenges too."""

    def field_choices(
        self, field: Any, request: HttpRequest, model_admin: Any
    ) -> list[tuple[str, Any]]:
        own = Challenge.objects.filter(pk__in=access.instructed_challenge_ids(request.user))
        return [(str(pk), title) for pk, title in own.values_list("pk", "title")]

    def has_output(self) -> bool:
        return True


def changes(form: ModelForm[Any]) -> dict[str, Any]:
    """Saving the whole row instead could undo what a worker wrote meanwhile."""
    return {name: form.cleaned_data[name] for name in form.changed_data}
