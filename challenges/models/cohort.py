import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse

# No 0, 1, I, L or O, which are misread from the back row, and no vowels to spell words with.
CODE_LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"
CODE_LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def new_token() -> str:
    return secrets.token_urlsafe(12)


class Cohort(models.Model):
    """The people of one workshop or course. Only they can enter its challenges."""

    class Kind(models.TextChoices):
        """Each is also the name of its page's address."""

        WORKSHOP = "workshop"
        COURSE = "course"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WORKSHOP)
    name = models.CharField(max_length=120)
    slug = models.SlugField(unique=True)
    join_code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code)
    # For links and QR codes. It is too long to guess, so nobody's guessing can lock it.
    join_token = models.CharField(max_length=32, unique=True, default=new_token)
    locked = models.BooleanField(default=False)
    members_only = models.BooleanField(default=True)
    # Its people are not real, and every page of it says so.
    simulated = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(self.kind, args=[self.slug])

    def join_path(self, **query: str) -> str:
        return reverse(f"join_{self.kind}", args=[self.join_token], query=query)


class Membership(models.Model):
    class Role(models.TextChoices):
        STUDENT = "student"
        ASSISTANT = "assistant"  # marks a course's work, and runs none of its challenges
        INSTRUCTOR = "instructor"

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20, choices=Role, default=Role.STUDENT)
    nickname = models.CharField(max_length=150, blank=True)
    nickname_key = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cohort", "user"], name="one_role_each"),
            models.UniqueConstraint(
                fields=["cohort", "nickname_key"],
                condition=~models.Q(nickname_key=""),
                name="no_look_alike_nicknames",
            ),
        ]

    def __str__(self) -> str:
        return self.nickname or str(self.user)
