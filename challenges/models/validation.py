from django.db import models
from pydantic import TypeAdapter

from challenges.models.revision import Revision
from challenges.models.submission import Submission
from grader.pipelines.validation.progress import Progress

_PROGRESS = TypeAdapter(Progress)


class Validation(models.Model):
    """A pipeline's fits on folds of the training rows, under one revision."""

    submission = models.ForeignKey(
        Submission, models.CASCADE, related_name="validations", db_index=False
    )
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    progress_json = models.JSONField(default=dict)
    # The site's fault, so it can be asked for again.
    failed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "revision"], name="validated_once")
        ]

    def __str__(self) -> str:
        return f"Validation of submission {self.submission_id}"

    @property
    def progress(self) -> Progress:
        return _PROGRESS.validate_python(self.progress_json)

    @progress.setter
    def progress(self, progress: Progress) -> None:
        self.progress_json = _PROGRESS.dump_python(progress, mode="json")
