"""A form for each kind of part, with only the fields of that kind."""

from collections.abc import Iterator
from copy import copy
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.boundfield import BoundField

from challenges import access, files
from challenges.admin.instructed import changes
from challenges.models import Challenge, Score
from grader import exercises
from grader.exercises.outline import SOURCE_LIMIT
from grader.outcomes import InputError
from heldout.courses.authoring.manifest import MOST_STEPS
from heldout.courses.authoring.parts import standing_exercise
from heldout.courses.marking.rubric import baselines_of
from heldout.courses.models import Part, Step

_SPARE_ROWS = 2


class PartForm(forms.ModelForm[Part]):
    """As it stands, for the parts that are marked by hand."""

    class Meta:
        model = Part
        fields = ["title", "slug", "points", "bonus", "text"]

    def __init__(self, part: Part, viewer: access.Viewer, **sent: Any) -> None:
        # A form writes into its instance, even what it then refuses.
        super().__init__(**sent, instance=copy(part))
        self.part, self.viewer = part, viewer
        self.adapt()
        for name in self._own_fields():
            self.fields[name].show_hidden_initial = bool(part.pk)
        if part.pk and part.marks.exists():
            self.fields["keep_marks"] = forms.BooleanField(
                label="Keep marks that stand above the points",
                required=False,
                help_text="Marks given by hand do not shrink with the part's points.",
            )

    def adapt(self) -> None:
        """To the part as it is now."""

    def values(self) -> dict[str, Any]:
        """All of a new part's, and otherwise those that were changed."""
        values = changes(self) if self.part.pk else self.cleaned_data
        return {name: values[name] for name in self._own_fields() if name in values}

    def supplies(self) -> dict[str, Any]:
        """The further arguments for `add_part` or `edit_part`."""
        return {}

    def _own_fields(self) -> list[str]:
        return [name for name in self._meta.fields or () if name in self.fields]


class ExerciseForm(PartForm):
    source = forms.FileField(
        label="Python file",
        widget=forms.FileInput({"accept": ".py"}),
        help_text="The reference solution and its cases. It is checked on saving, and students "
        "get a skeleton of it.",
    )
    field_order = ["title", "slug", "source"]

    class Meta(PartForm.Meta):
        fields = ["title", "slug", "points", "bonus", "attempts", "time_limit", "text"]
        help_texts = {"text": "In Markdown. It stands above the file's own instructions."}

    def adapt(self) -> None:
        if not self.part.pk:
            return
        source = self.fields["source"]
        source.required, source.label = False, "Replace the file"
        source.help_text = (
            "Once the new one has passed its check, everyone's attempts are graded again with it. "
            "Overrides stay."
        )
        if self.part.handins.exists():
            self.fields["regrade"] = forms.BooleanField(
                label="Grade everyone again under this time limit",
                required=False,
                help_text="Otherwise a new time limit holds only for new attempts.",
            )
            names = list(self.fields)
            self.order_fields([*names[: names.index("time_limit") + 1], "regrade"])

    def clean_source(self) -> bytes | None:
        if not (file := self.cleaned_data["source"]):
            return None
        source: bytes = file.read(SOURCE_LIMIT + 1)
        try:
            exercises.files_named(source)
        except InputError as error:
            raise ValidationError(str(error)) from error
        return source

    def supplies(self) -> dict[str, Any]:
        source = self.cleaned_data["source"]
        # Without hand-ins there is nothing to ask, and the reference must meet the limit too.
        again = self.cleaned_data.get("regrade", "time_limit" in self.changed_data)
        if source is None and again and (exercise := standing_exercise(self.part)):
            source = files.read(exercise.source.name)
        return {"source": source}


class ChoosingForm(PartForm):
    """For a challenge part that has no challenge yet."""

    original = forms.ModelChoiceField(
        Challenge.objects.none(),
        label="Challenge",
        help_text="The part gets a copy of its own, with new hidden rows where those can be had. "
        "You then choose what its baselines are worth.",
    )
    field_order = ["title", "slug", "original"]

    class Meta(PartForm.Meta):
        fields = ["title", "slug", "bonus", "text"]

    def adapt(self) -> None:
        readable = access.readable_challenges(self.viewer)
        offered = [each.pk for each in readable if access.may_copy(self.viewer, each)]
        field: Any = self.fields["original"]
        field.queryset = Challenge.objects.filter(pk__in=offered).select_related("cohort")
        field.label_from_instance = lambda each: f"{each} ({each.cohort or each.slug})"

    def supplies(self) -> dict[str, Any]:
        return {"original": self.cleaned_data["original"], "owner_id": self.viewer.pk}


class StepsForm(PartForm):
    """Points for any of the baselines, and rows for fixed scores."""

    class Meta(PartForm.Meta):
        fields = ["on_a_line", "eased", "title", "slug", "bonus", "text"]

    def adapt(self) -> None:
        assert self.part.challenge is not None
        self._steps = list(self.part.steps.all())
        self._baselines = {
            f"baseline-{score.submission.team_id}": (name, score)
            for name, score in baselines_of(self.part.challenge).items()
            if score.public is not None
        }
        worth = {step.baseline: step.points for step in self._steps}
        for key, (name, _) in self._baselines.items():
            self.fields[key] = _points_field(f"Points for {name}", worth.get(name))
        fixed = [step for step in self._steps if step.score is not None]
        self._rows = range(min(MOST_STEPS, len(fixed) + _SPARE_ROWS))
        for row in self._rows:
            step = fixed[row] if row < len(fixed) else Step()
            self.fields[f"score-{row}"] = forms.FloatField(
                required=False, initial=step.score, widget=_number(f"Fixed score {row + 1}")
            )
            self.fields[f"points-{row}"] = _points_field(
                f"Points for fixed score {row + 1}", step.points
            )

    @property
    def FIELDSETS(self) -> list[tuple[None, dict[str, Any]]]:
        """The steps have a table of their own."""
        return [(None, {"fields": [name for name in self.fields if "-" not in name]})]

    def baseline_rows(self) -> Iterator[tuple[str, Score, BoundField]]:
        return ((name, score, self[key]) for key, (name, score) in self._baselines.items())

    def fixed_rows(self) -> Iterator[tuple[BoundField, BoundField]]:
        return ((self[f"score-{row}"], self[f"points-{row}"]) for row in self._rows)

    def clean(self) -> None:
        super().clean()
        for row in self._rows:
            pair = (f"score-{row}", f"points-{row}")
            empty = [name for name in pair if self.cleaned_data.get(name, 0) is None]
            if len(empty) == 1:
                self.add_error(empty[0], "A fixed step needs both a score and points.")

    def supplies(self) -> dict[str, Any]:
        given = self.cleaned_data
        steps = [
            *(Step(baseline=name, points=given[key]) for key, (name, _) in self._baselines.items()),
            *(Step(score=given[f"score-{n}"], points=given[f"points-{n}"]) for n in self._rows),
        ]
        steps = [step for step in steps if step.points is not None]
        is_same = steps and _as_set(steps) == _as_set(self._steps)
        return {} if is_same else {"steps": steps}


def form_for(part: Part, viewer: access.Viewer, **sent: Any) -> PartForm:
    if part.kind == Part.Kind.CHALLENGE:
        return (StepsForm if part.challenge else ChoosingForm)(part, viewer, **sent)
    return (ExerciseForm if part.kind == Part.Kind.EXERCISE else PartForm)(part, viewer, **sent)


def _points_field(label: str, initial: object) -> forms.DecimalField:
    return forms.DecimalField(
        required=False,
        initial=initial,
        min_value=0,
        max_digits=6,
        decimal_places=2,
        widget=_number(label),
    )


def _number(label: str) -> forms.NumberInput:
    return forms.NumberInput({"aria-label": label})


def _as_set(steps: list[Step]) -> set[tuple[object, ...]]:
    return {(step.baseline, step.score, step.points) for step in steps}
