"""The forms that start an assignment, and that change its settings."""

from copy import copy
from datetime import datetime
from hashlib import sha256
from typing import Any

from django import forms

from challenges.access import Viewer
from challenges.admin.forms.uploads import within_limit
from challenges.admin.instructed import changes
from challenges.models.attachment import validate_file_name
from challenges.models.challenge import validate_year
from grader import bundles
from heldout.courses import access
from heldout.courses.authoring import bundle
from heldout.courses.authoring.bundling import bundle_to_copy
from heldout.courses.authoring.courses import sections_of
from heldout.courses.authoring.lab import lab_bundle
from heldout.courses.models import Assignment, Course


class MomentField(forms.DateTimeField):
    """With the browser's own picker, which knows no seconds."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    default_validators = [validate_year]

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, datetime):
            value = value.replace(second=0, microsecond=0)
        return super().prepare_value(value)


class NewAssignmentForm(forms.Form):
    field_order = ["course", "start", "original", "zip", "title", "due_at"]

    course = forms.ModelChoiceField(Course.objects.none(), empty_label=None)
    start = forms.ChoiceField(
        label="Start from",
        choices={
            "lab": "The built-in lab “Evaluating models”, ready to assign",
            "blank": "A blank assignment",
            "copy": "A copy of one of yours",
            "zip": "An exported zip",
        },
        initial="lab",
        widget=forms.RadioSelect,
    )
    due_at = MomentField(
        label="Due",
        required=False,
        help_text="With a due date and parts, it is published at once. Otherwise it is a draft.",
    )
    title = forms.CharField(
        max_length=120, required=False, help_text="Empty: the one that it comes with."
    )
    original = forms.ModelChoiceField(Assignment.objects.none(), label="Copy of", required=False)
    zip = forms.FileField(required=False)

    def __init__(self, viewer: Viewer, **options: Any) -> None:
        super().__init__(**options)
        courses = access.led_courses(viewer)
        own = Assignment.objects.filter(course__in=courses).select_related("course__cohort")
        own = own.filter(pk__in=[each.pk for each in own if access.may_copy(viewer, each)])
        fields: Any = self.fields
        fields["course"].queryset, fields["original"].queryset = courses, own.reverse()
        fields["original"].label_from_instance = lambda each: f"{each} ({each.course})"

    def clean(self) -> None:
        start = self.cleaned_data.get("start", "")
        needed = {"blank": "title", "copy": "original", "zip": "zip"}.get(start)
        if needed and needed not in self.errors and not self.cleaned_data[needed]:
            self.add_error(needed, "That start needs this.")

    def bundle(self) -> bundle.Bundle:
        chosen = self.cleaned_data
        match chosen["start"]:
            case "lab":
                return lab_bundle()
            case "copy":
                return bundle_to_copy(chosen["original"])
            case "zip":
                return bundle.from_files(bundles.unpack_file(chosen["zip"], chosen["zip"].size))
        return bundle.blank(chosen["title"])


class AssignmentForm(forms.ModelForm[Assignment]):
    lower_marks = forms.BooleanField(
        required=False, help_text="Save even if work that has been sent then earns less."
    )

    class Meta:
        model = Assignment
        fields = [
            *("title", "slug", "description", "published", "opens_at", "due_at"),
            *("grace_minutes", "daily_penalty", "cutoff_at", "team_size"),
        ]
        field_classes = dict.fromkeys(("opens_at", "due_at", "cutoff_at"), MomentField)
        labels = {"opens_at": "Opens", "due_at": "Due"}

    def __init__(self, assignment: Assignment, **sent: Any) -> None:
        # A form writes into its instance, even what it then refuses.
        super().__init__(**sent, instance=copy(assignment))
        assert assignment.course is not None
        dates = dict(assignment.section_dates.values_list("section", "due_at"))
        # Named for the section, since a new roster may add others while the form lies open.
        self._sections = {
            f"section-{sha256(section.encode()).hexdigest()[:12]}": section
            for section in sorted({*sections_of(assignment.course), *dates})
        }
        for name, section in self._sections.items():
            self.fields[name] = MomentField(
                label=section, required=False, initial=dates.get(section)
            )
        for field in self.fields.values():
            field.show_hidden_initial = True
        self.FIELDSETS: list[tuple[str | None, dict[str, Any]]] = [
            ("When", {"fields": ["published", "opens_at", "due_at"]}),
            (
                "Late work",
                {"fields": ["grace_minutes", "daily_penalty", "cutoff_at", "lower_marks"]},
            ),
            ("Its page, and teams", {"fields": ["title", "slug", "description", "team_size"]}),
        ]
        if self._sections:
            about = {"description": "Empty: the due date above.", "fields": list(self._sections)}
            self.FIELDSETS.insert(1, ("Sections' due dates", about))

    def changes(self) -> tuple[dict[str, Any], dict[str, datetime | None]]:
        """Of its own fields, and of its sections' dates."""
        changed = changes(self)
        changed.pop("lower_marks", None)
        dates = {self._sections[n]: changed.pop(n) for n in self._sections if n in changed}
        return changed, dates


class HandoutForm(forms.Form):
    file = forms.FileField(validators=[within_limit, lambda file: validate_file_name(file.name)])
