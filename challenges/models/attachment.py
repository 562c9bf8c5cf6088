from django.core.exceptions import ValidationError
from django.db import models

from challenges.models.challenge import TABLE_NAMES, Challenge
from grader.bundles.names import check_names, is_clutter
from grader.outcomes import InputError


def validate_name(name: str) -> None:
    if name.casefold() in TABLE_NAMES:
        raise ValidationError(f"“{name}” is one of the challenge's own files. Rename yours.")
    validate_file_name(name)


def validate_file_name(name: str) -> None:
    """An export must be able to hold it."""
    if "/" in name or is_clutter(name):
        raise ValidationError(f"“{name}” has a slash, or is a system's hidden file. Rename it.")
    try:
        check_names([name])
    except InputError as error:
        raise ValidationError(str(error)) from error


class Attachment(models.Model):
    """A further file for students to download, or a picture for the description."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=200, validators=[validate_name])
    file = models.FileField(editable=False)

    class Meta:
        ordering = ["name"]
        verbose_name = "extra file"
        constraints = [
            models.UniqueConstraint(fields=["challenge", "name"], name="one_file_a_name")
        ]

    def __str__(self) -> str:
        return self.name
