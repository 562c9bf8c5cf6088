"""What an instructor decides about a table."""

from dataclasses import replace
from typing import Any

from django import forms

from grader.design.choices import Choices
from grader.design.preview import ColumnSummary, ColumnVerdict, Outline, Preview
from grader.metrics import METRICS
from grader.structure import SplitKind
from grader.tasks import TASKS

TASK_CHOICES = [(task.name, task.title) for task in TASKS.values()]
_SPLITS = {
    SplitKind.STRATIFIED: "At random, stratified by the target",
    SplitKind.GROUP: "By group: each stays in one part",
    SplitKind.TIME: "By time: the latest rows are hidden",
}
_SHARES = ("public_share", "private_share")
# A change to the first leaves these to be proposed again.
_FOLLOW = {
    "task": ("metric", "positive_class", "split", "split_column"),
    "split": ("split_column",),
}


def _names(outline: Outline) -> list[tuple[str, str]]:
    return [(column.name, column.name) for column in outline.columns]


class TargetForm(forms.Form):
    target = forms.ChoiceField(error_messages={"required": "Choose the column to predict."})
    task = forms.ChoiceField(
        choices=[("", "Whatever suits the column"), *TASK_CHOICES],
        required=False,
        help_text="You can change this in the preview.",
    )

    def __init__(self, outline: Outline, refused: Choices | None, **sent: Any) -> None:
        super().__init__(**sent, initial=vars(refused) if refused else None)
        self.fields["target"].choices = _names(outline)  # type: ignore[attr-defined]

    def choices(self) -> Choices:
        return Choices(self.cleaned_data["target"], task=self.cleaned_data["task"] or None)


class ChoicesForm(forms.Form):
    """Shows what was settled. Only what is changed counts as the instructor's own choice."""

    target = forms.ChoiceField(help_text="The column that students predict.")
    task = forms.ChoiceField(choices=TASK_CHOICES, help_text="What kind of prediction that is.")
    metric = forms.ChoiceField(label="Rank by", help_text="Others of its kind stand beside it.")
    positive_class = forms.CharField(
        required=False, help_text="Of two classes, the one that precision, recall and F1 are about."
    )
    split = forms.ChoiceField(choices=_SPLITS, help_text="How rows are dealt into the three parts.")
    split_column = forms.ChoiceField(
        label="By the column", required=False, help_text="For a split by group or by time."
    )
    public_share = forms.IntegerField(
        label="Public rows, %", min_value=1, max_value=90, help_text="For the running board."
    )
    private_share = forms.IntegerField(
        label="Private rows, %", min_value=1, max_value=90, help_text="For the final board."
    )
    columns = forms.MultipleChoiceField(required=False)

    def __init__(self, preview: Preview, **sent: Any) -> None:
        settled = vars(preview.settled)
        shares = {name: max(1, round(100 * settled[name])) for name in _SHARES}
        published = [column.name for column in preview.columns if column.published]
        # A text field has no room for a line break, and classes are matched without them.
        positive = " ".join((settled["positive_class"] or "").split())
        shown = {"columns": published, "positive_class": positive}
        super().__init__(**sent, initial=settled | shares | shown)
        self._preview = preview
        kinds = TASKS[settled["task"]].kinds
        names = _names(preview.outline)
        for field, choices in {
            "target": names,
            "columns": names,
            "split_column": [("", "—"), *names],
            "metric": [(m.name, m.title) for m in METRICS.values() if m.takes in kinds],
        }.items():
            self.fields[field].choices = choices  # type: ignore[attr-defined]

    def column_rows(self) -> list[tuple[ColumnSummary, ColumnVerdict | None]]:
        verdicts = {verdict.name: verdict for verdict in self._preview.columns}
        return [(column, verdicts.get(column.name)) for column in self._preview.outline.columns]

    def choices(self, before: Choices | None) -> Choices:
        changed: dict[str, Any] = {
            name: self.cleaned_data[name] or None for name in self.changed_data
        }
        changed |= {name: changed[name] / 100 for name in _SHARES if name in changed}
        if before is None or "target" in changed:
            # What was left out on purpose stays out, whatever the target.
            target = self.cleaned_data["target"]
            dropped = tuple(name for name in (before.drop if before else ()) if name != target)
            before = Choices(target, drop=dropped)
        if "columns" in changed:
            changed |= self._keep_and_drop(before, set(changed.pop("columns") or ()))
        if "split" in changed:
            changed["split"] = SplitKind(changed["split"])
        reopened: dict[str, Any] = {
            name: None for cause in changed for name in _FOLLOW.get(cause, ())
        }
        return replace(before, **(reopened | changed))

    def _keep_and_drop(self, before: Choices, ticked: set[str]) -> dict[str, tuple[str, ...]]:
        was = set(self.initial["columns"])
        target = {self.cleaned_data["target"]}
        keep = (set(before.keep) | (ticked - was)) & ticked
        drop = (set(before.drop) | (was - ticked)) - ticked
        return {"keep": tuple(sorted(keep - target)), "drop": tuple(sorted(drop - target))}
