"""What the tests do within a running site's own Django."""

import json
import sys
import threading

from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.utils import timezone

from challenges.authoring import attachments
from challenges.models import Challenge, Job, Standing, Submission, Worker
from challenges.quota import attempts
from challenges.standings import update_standings
from grader.rules import Rules
from heldout.accounts.models import User
from heldout.accounts.tokens import issue_token
from tests.toy import change_rules, make_toy


def answer():
    """A line of JSON for each call, so that one process serves all tests."""
    for line in sys.stdin:
        function, *arguments = json.loads(line)
        print(json.dumps(globals()[function](*arguments)), flush=True)
        connection.close()


def prepare(slug, students, daily_limit):
    """A toy challenge. The instructor's token comes first."""
    owner = User.objects.create_user(f"{slug}-instructor", is_staff=True)
    make_toy(slug, baseline=False, owner=owner, daily_limit=daily_limit, time_limit=600)
    users = [User.objects.create_user(f"{slug}-{number}") for number in range(students)]
    return [issue_token(user, "tests") for user in [owner, *users]]


def rescore(slug, metric):
    change_rules(Challenge.objects.get(slug=slug), Rules("classification", (metric, "accuracy")))


def attach(slug, name, size):
    attachments.attach(Challenge.objects.get(slug=slug), name, ContentFile(bytes(size)), "tests")


def stall_with_lock(slug):
    """A thread that takes the challenge's lock, and then never moves again."""
    locked = threading.Event()

    @transaction.atomic
    def stall():
        Challenge.lock(Challenge.objects.get(slug=slug).pk)
        locked.set()
        threading.Event().wait()

    threading.Thread(target=stall, daemon=True).start()
    locked.wait()


def tries(submission_id):
    return Job.objects.get(kind=Job.Kind.RUN, subject_id=submission_id).tries


def workers():
    return Worker.objects.count()


@transaction.atomic
def audit(slug):
    challenge = Challenge.lock(Challenge.objects.get(slug=slug).pk)
    stored = _standings(challenge)
    update_standings(challenge)
    submissions = Submission.objects.filter(team__challenge=challenge)
    days = submissions.datetimes("received_at", "day", tzinfo=timezone.get_default_timezone())
    left = [attempts(challenge, team, day) for team in challenge.teams.all() for day in days]
    return {
        "jobs": challenge.jobs.count(),
        "submissions": {
            each.pk: {
                "filename": each.filename,
                "status": each.status,
                "accuracies": [
                    score.public_metrics["accuracy"]
                    for score in each.scores.filter(revision=challenge.revision)
                ],
            }
            for each in submissions
        },
        "attempts_used": sum(each.limit - each.left for each in left),
        "stored": stored,
        "rebuilt": _standings(challenge),
    }


def _standings(challenge):
    standings = Standing.objects.filter(board__challenge=challenge).order_by("board", "team")
    return list(standings.values_list("board", "team", "submission", "loss", "entries", "metrics"))
