from django.conf import settings
from django.db import models


class Cohort(models.Model):
    """The people of one workshop or course. Its challenges are theirs alone."""

    name = models.CharField(max_length=120)

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    class Role(models.TextChoices):
        STUDENT = "student"
        INSTRUCTOR = "instructor"

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20, choices=Role, default=Role.STUDENT)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "user"], name="one_role_each")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.cohort}"
