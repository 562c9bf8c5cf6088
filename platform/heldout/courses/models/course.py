from django.conf import settings
from django.db import models

from challenges.models import Cohort
from challenges.models.cohort import new_token


class Course(models.Model):
    cohort = models.OneToOneField(Cohort, models.CASCADE)
    created_at = models.DateTimeField("created", auto_now_add=True)
    roster_imported_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.cohort.name

    def get_absolute_url(self) -> str:
        return self.cohort.get_absolute_url()


class Enrolment(models.Model):
    """A student's line in the gradebook. One from a roster has no account until it is claimed."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="enrolments")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=200)
    # What the university's systems know them by.
    student_id = models.CharField("student ID", max_length=100, blank=True)
    login = models.CharField(max_length=150, blank=True)
    email = models.CharField(max_length=254, blank=True)
    canvas_id = models.CharField(max_length=40, blank=True)
    section = models.CharField(max_length=200, blank=True)
    # Otherwise they came with the join code, and nobody has vouched for what they typed.
    from_roster = models.BooleanField(default=False)
    # For the personal link that claims it.
    key = models.CharField(max_length=32, unique=True, default=new_token)
    # Out of the course and its gradebook. Their work stays, so this can be undone.
    dropped = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="enrolled_once")]

    def __str__(self) -> str:
        return self.name
