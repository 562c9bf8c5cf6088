from django.core.exceptions import ValidationError
from django.db import models

from challenges.models.challenge import TABLE_NAMES, Challenge


def validate_name(name: str) -> None:
    if name.casefold() in TABLE_NAMES:
        raise ValidationError(f"“{name}” is one of the challenge's own files. Rename yours.")
    if name.startswith(".") or not name.isprintable() or set(name) & set("/\\"):
        raise ValidationError(f"“{name}” has a slash or starts with a dot. Rename the file.")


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
