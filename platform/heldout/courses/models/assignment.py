from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from challenges.models.attachment import validate_file_name
from challenges.models.challenge import validate_year
from heldout.courses.models.course import Course, Enrolment


class Assignment(models.Model):
    # Without one, it is practice: open to any account, with no dates and no grades.
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="assignments")
    slug = models.SlugField(
        unique=True,
        help_text="Its address: /a/SLUG/.",
        error_messages={
            "unique": "An assignment with this slug already exists. Choose another slug."
        },
    )
    title = models.CharField(max_length=120)
    description = models.TextField(
        blank=True, max_length=100_000, help_text="In Markdown, with formulas between $ signs."
    )
    published = models.BooleanField(
        default=False, help_text="Until then, only the course's staff see it."
    )
    opens_at = models.DateTimeField(
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="Students see nothing of it before. Empty: at once.",
    )
    due_at = models.DateTimeField(null=True, blank=True, validators=[validate_year])
    grace_minutes = models.PositiveIntegerField(
        default=15,
        validators=[MaxValueValidator(14 * 24 * 60)],
        help_text="Work that is no later than this counts as on time.",
    )
    daily_penalty = models.PositiveSmallIntegerField(
        "penalty per day",
        default=0,
        validators=[MaxValueValidator(100)],
        help_text="In percent of the points earned, for each day begun since the due date.",
    )
    cutoff_at = models.DateTimeField(
        "cut-off",
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="Later work earns nothing. It moves with a section's or a student's own due "
        "date. Empty: the end of the grace period.",
    )
    team_size = models.PositiveSmallIntegerField(
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="For its challenges, where a team's mark goes to each member.",
    )
    released_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(published=False)
                | models.Q(course=None)
                | models.Q(due_at__isnull=False),
                name="published_with_a_due_date",
                violation_error_message="Set a due date before you publish it.",
            ),
            models.CheckConstraint(
                condition=models.Q(opens_at__lte=models.F("due_at")),
                name="opens_before_it_is_due",
                violation_error_message="It cannot be due before it opens.",
            ),
            models.CheckConstraint(
                condition=models.Q(due_at__lte=models.F("cutoff_at")),
                name="due_before_its_cutoff",
                violation_error_message="The cut-off cannot come before the due date.",
            ),
            models.CheckConstraint(
                condition=models.Q(published=False)
                | models.Q(daily_penalty=0)
                | models.Q(cutoff_at__isnull=False),
                name="penalty_with_a_cutoff",
                violation_error_message="With a penalty per day, set a cut-off for late work.",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.slug])

    @property
    def is_practice(self) -> bool:
        return self.course_id is None

    @property
    def is_launched(self) -> bool:
        return self.published and (self.opens_at is None or self.opens_at <= timezone.now())

    @property
    def is_released(self) -> bool:
        return self.released_at is not None


class SectionDate(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="section_dates")
    section = models.CharField(max_length=200)
    due_at = models.DateTimeField(validators=[validate_year])

    class Meta:
        verbose_name = "section's due date"
        verbose_name_plural = "sections' due dates"
        constraints = [
            models.UniqueConstraint(fields=["assignment", "section"], name="one_date_a_section")
        ]

    def __str__(self) -> str:
        return self.section


class Extension(models.Model):
    """More time or more attempts for one student."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="extensions")
    due_at = models.DateTimeField("new due date", null=True, blank=True, validators=[validate_year])
    extra_attempts = models.PositiveSmallIntegerField(
        default=0, validators=[MaxValueValidator(1_000)], help_text="For each exercise."
    )
    reason = models.CharField(max_length=300, blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "enrolment"], name="one_extension_each")
        ]

    def __str__(self) -> str:
        return f"Extension for {self.enrolment}"


class Handout(models.Model):
    """A file for students to download, which an exercise can also read."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="handouts")
    name = models.CharField(max_length=200, validators=[validate_file_name])
    file = models.FileField(editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["assignment", "name"], name="one_handout_a_name")
        ]

    def __str__(self) -> str:
        return self.name
