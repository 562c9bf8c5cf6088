"""Forms that bring files in, and the one that names a challenge."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from challenges.admin.forms.choices import TASK_CHOICES
from challenges.authoring.ordering import Upload
from challenges.models import Challenge
from challenges.models.attachment import validate_name
from grader import bundles
from grader.metrics import METRICS
from grader.tables.table import TABLE_LIMIT
from grader.wording import megabytes

_PARTS = ("train", "test", "solution")


def within_limit(file: UploadedFile[bytes]) -> None:
    if (file.size or 0) > TABLE_LIMIT:
        raise ValidationError(f"This file is larger than the limit of {megabytes(TABLE_LIMIT)}.")


class TableForm(forms.Form):
    table = forms.FileField(
        validators=[within_limit],
        help_text="One row for each case, with the target among its columns. CSV, Excel or "
        f"Parquet, also packed, of up to {megabytes(TABLE_LIMIT)}.",
    )


class NameForm(forms.ModelForm[Challenge]):
    class Meta:
        model = Challenge
        fields = ["title", "slug"]


class ImportForm(NameForm):
    FIELDSETS = [
        ("Either one zip", {"fields": ["zip"]}),
        ("Or three files", {"fields": _PARTS}),
        ("Optional", {"fields": ["title", "slug", "task", "metric"]}),
    ]

    zip = forms.FileField(
        required=False,
        help_text="An export from Heldout, or a Kaggle competition's files with its solution.",
    )
    train = forms.FileField(
        label="Training file",
        required=False,
        validators=[within_limit],
        help_text="Students get this: the features and the target.",
    )
    test = forms.FileField(
        label="Test file",
        required=False,
        validators=[within_limit],
        help_text="An id column and the features, without the target.",
    )
    solution = forms.FileField(
        required=False,
        validators=[within_limit],
        help_text="This stays hidden: the test file's ids, the target, and Usage (Public, Private "
        "or Ignored). Without Usage, every row is public.",
    )
    task = forms.ChoiceField(
        choices=[("", "As the files suggest"), *TASK_CHOICES],
        required=False,
        help_text="What kind of prediction students make.",
    )
    metric = forms.ChoiceField(
        label="Rank by",
        choices=[("", "As the files suggest"), *((m.name, m.title) for m in METRICS.values())],
        required=False,
        help_text="For a metric of your own, choose one that takes the same kind of prediction, "
        "and then open Scoring.",
    )

    def __init__(self, **sent: Any) -> None:
        super().__init__(**sent)
        self.fields["title"].required = self.fields["slug"].required = False

    def clean(self) -> None:
        super().clean()
        given = {name for name in ("zip", *_PARTS) if name in self.files}
        if given not in ({"zip"}, set(_PARTS)):
            raise ValidationError("Choose either one zip, or all three files.")

    def archive(self) -> tuple[str, Upload]:
        chosen = self.cleaned_data
        if chosen["zip"]:
            return chosen["zip"].name, chosen["zip"]
        # The reader goes by a table's content, and not by its name.
        tables = {f"{name}.csv": chosen[name].read() for name in _PARTS}
        return chosen["title"] or "challenge", bundles.pack(tables, compress=False)


class AttachForm(forms.Form):
    file = forms.FileField(
        label="Add a file",
        validators=[within_limit, lambda file: validate_name(file.name)],
        help_text="Students can download it. It replaces a file of the same name.",
    )
