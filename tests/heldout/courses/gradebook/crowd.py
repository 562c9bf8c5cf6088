"""A class of any size with made-up work, for counting queries and for the benchmark."""

from datetime import timedelta
from random import Random

from django.db import transaction
from django.utils import timezone

from challenges import files
from challenges.models import Member, Membership, Score, Submission, Team
from challenges.teams.naming import named
from challenges.work.scoring import as_score
from grader.outcomes import Scored
from heldout.accounts.models import User
from heldout.courses.models import Enrolment, Extension, Handin, Mark, RegradeRequest
from heldout.courses.scheduling import reschedule
from tests.courses import HALF

ATTEMPTS, TEAM_SUBMISSIONS = 3, 5


@transaction.atomic
def crowd(course, size):
    """Adds that many students, in teams of two, with work on every part of every assignment."""
    first = User.objects.count()
    numbers = range(first, first + size)
    users = User.objects.bulk_create(User(username=f"student{n}") for n in numbers)
    Membership.objects.bulk_create(Membership(cohort=course.cohort, user=user) for user in users)
    students = Enrolment.objects.bulk_create(
        Enrolment(
            course=course,
            user=user,
            name=f"Student {n:04}",
            student_id=f"s{n:06}",
            section=f"Section {'AB'[n % 2]}",
            from_roster=n % 50 != 0,
        )
        for n, user in zip(numbers, users, strict=True)
    )
    random = Random(0)
    for assignment in course.assignments.all():
        for part in assignment.parts.all():
            _WORK[part.kind](part, students, random)
            Mark.objects.bulk_create(
                Mark(part=part, enrolment=each, is_override=True, points=1, comment="Was ill.")
                for each in students[3 + part.pk % 4 :: 40]
            )
        RegradeRequest.objects.create(part=part, enrolment=students[0], text="Please look again.")
        later = assignment.due_at + timedelta(days=2)
        Extension.objects.bulk_create(
            Extension(assignment=assignment, enrolment=each, due_at=later)
            for each in students[1::25]
        )
    reschedule(course)


def _sent(students, content, **fields):
    with files.storing("handins") as store:
        upload = store(content)
    then = timezone.now() - timedelta(hours=1)
    return Submission.objects.bulk_create(
        Submission(user_id=each.user_id, received_at=then, upload=upload, **fields)
        for each in students
    )


def _attempts(part, students, random):
    cases = [*part.exercise.visible_cases, *part.exercise.hidden_cases]
    for _ in range(ATTEMPTS):
        handins = []
        for sent in _sent(students, HALF, filename="mine.py", kind="exercise", status="scored"):
            failed = [name for name in cases if random.random() < 0.4]
            result = {"failed_cases": failed, "share": 1 - len(failed) / len(cases)}
            handins.append(_handin(part, sent, exercise=part.exercise, **result))
        Handin.objects.bulk_create(handins)


def _entries(part, students, random):
    challenge, revision = part.challenge, part.challenge.revision
    teams = Team.objects.bulk_create(
        Team(challenge=challenge, **named(each.name)) for each in students[::2]
    )
    Member.objects.bulk_create(
        Member(team=teams[place // 2], user_id=each.user_id, challenge=challenge)
        for place, each in enumerate(students)
    )

    def scores():
        return dict.fromkeys(revision.metric_names, random.uniform(0.3, 0.85))

    then = timezone.now() - timedelta(hours=1)
    submissions = Submission.objects.bulk_create(
        Submission(team=team, received_at=then, filename="mine.csv", status="scored")
        for team in teams * TEAM_SUBMISSIONS
    )
    Score.objects.bulk_create(
        as_score(revision, each, Scored(scores(), scores())) for each in submissions
    )


def _answers(part, students, random):
    text = b"The deepest tree *overfits*: it is right on every training row, and not on new ones."
    sent = _sent(students, text, filename="answer.md", kind="answer", status="received")
    _marks(part, students, Handin.objects.bulk_create(_handin(part, e) for e in sent), random)


def _checkoffs(part, students, random):
    _marks(part, students, [None] * len(students), random)


def _marks(part, students, handins, random):
    """One in ten is left to mark."""
    given = ((part.points, ""), (part.points / 2, "Half of it is right."), (0, "Not shown."))
    Mark.objects.bulk_create(
        Mark(part=part, enrolment=student, handin=handin, points=points, comment=comment)
        for place, (student, handin) in enumerate(zip(students, handins, strict=True))
        for points, comment in random.choices(given, (6, 3, 1))
        if place % 10 != 2
    )


def _handin(part, submission, **fields):
    return Handin(submission=submission, part=part, user_id=submission.user_id, **fields)


_WORK = {"exercise": _attempts, "challenge": _entries, "written": _answers, "checkoff": _checkoffs}
