"""What an instructor sees first: their challenges, the queue, and what needs attention."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, F, Min, Q
from django.urls import reverse
from django.utils import timezone

from challenges import access
from challenges.admin.rendering import url_of
from challenges.models import (
    Board,
    Build,
    Challenge,
    Job,
    SandboxReport,
    Score,
    Standing,
    Submission,
)
from challenges.models.challenge import State
from grader.wording import count

RECENT = timedelta(days=7)
STUCK = timedelta(minutes=10)


@dataclass(frozen=True)
class Concern:
    text: str
    url: str = ""


@dataclass(frozen=True)
class Line:
    """One queue. It is the whole site's, since all challenges share its workers."""

    name: str
    jobs: int
    due_since: datetime | None


def front_page(viewer: access.Viewer) -> dict[str, Any]:
    ids = access.instructed_challenge_ids(viewer)
    challenges = list(Challenge.objects.filter(pk__in=ids).select_related("revision"))
    ranked = Standing.objects.filter(board__kind=Board.Kind.LIVE, ranked=True)
    teams = dict(ranked.values_list("board__challenge").annotate(Count("id")))
    sent = Submission.objects.filter(team__challenge__in=ids, team__is_baseline=False)
    lately = sent.filter(received_at__gt=timezone.now() - timedelta(days=1))
    today = dict(lately.values_list("team__challenge").annotate(Count("id")))
    running = sorted(
        (c for c in challenges if c.published and not c.is_revealed),
        key=lambda challenge: (-today.get(challenge.pk, 0), -challenge.pk),
    )
    lines = _lines()
    return {
        "running": [(c, teams.get(c.pk, 0), today.get(c.pk, 0)) for c in running],
        "lines": lines,
        "concerns": [
            *_of_the_site(lines),
            *_of_scoring(challenges),
            *_of_builds(viewer),
            *_of_challenges(challenges),
        ],
    }


def _lines() -> list[Line]:
    due = Min("available_at", filter=Q(available_at__lte=timezone.now()))
    rows = Job.objects.values_list("queue").annotate(Count("id"), due=due)
    found = {queue: (jobs, since) for queue, jobs, since in rows}
    return [Line(queue.label, *found.get(queue, (0, None))) for queue in Job.Queue]


def _of_the_site(lines: list[Line]) -> Iterator[Concern]:
    if problem := SandboxReport.latest().problem:
        yield Concern(f"Pipelines are off. {problem}")
    for line in lines:
        if line.due_since and line.due_since < timezone.now() - STUCK:
            yield Concern(f"A job in the queue “{line.name}” has waited for over ten minutes.")


def _of_scoring(challenges: list[Challenge]) -> Iterator[Concern]:
    by_id = {challenge.pk: challenge for challenge in challenges}
    listing = reverse("admin:challenges_submission_changelist") + "?team__challenge__id__exact="
    failed = Submission.objects.filter(
        status=Submission.Status.FAILED, received_at__gt=timezone.now() - RECENT
    )
    for pk, number in failed.values_list("team__challenge").annotate(Count("id")):
        if pk in by_id:
            text = f"The site could not score {count(number, 'submission')} to “{by_id[pk]}”."
            yield Concern(text, f"{listing}{pk}&status__exact=failed")
    faulty = Score.objects.exclude(private_fault="").filter(
        revision=F("revision__challenge__revision"), submission__disqualified=False
    )
    for pk, number in faulty.values_list("revision__challenge").annotate(Count("id")):
        if pk in by_id:
            text = f"“{by_id[pk]}” has a fault in the scores of {count(number, 'submission')}."
            yield Concern(text, f"{listing}{pk}")
    outdated = Challenge.objects.filter(pk__in=by_id, revisions__pk__gt=F("revision")).distinct()
    for challenge in outdated.exclude(jobs__kind=Job.Kind.RESCORE):
        text = f"Rescoring “{challenge}” failed, so it keeps its old scores."
        yield Concern(text, url_of(challenge, "scoring"))


def _of_builds(viewer: access.Viewer) -> Iterator[Concern]:
    recent = access.visible_builds(viewer).filter(started_at__gt=timezone.now() - RECENT)
    for build in recent.filter(Q(challenge=None) | Q(status=Build.Status.FAILED)):
        if build.is_waiting:
            state = "is being read"
        else:
            state = "needs a target" if build.status == Build.Status.DONE else "did not work out"
        yield Concern(f"The upload “{build}” {state}.", build.get_absolute_url())


def _of_challenges(challenges: list[Challenge]) -> Iterator[Concern]:
    for challenge in challenges:
        if challenge.state == State.DRAFT and not challenge.was_published:
            yield Concern(f"“{challenge}” is still a draft.", url_of(challenge))
        elif challenge.state == State.REVEALING:
            text = f"Students still wait for the end of the reveal of “{challenge}”."
            yield Concern(text, reverse("controls", args=[challenge.slug]))
        elif challenge.state == State.CLOSED and not challenge.reveal_at_close:
            text = f"“{challenge}” has closed, and its private board is not revealed yet."
            yield Concern(text, url_of(challenge, "reveal"))
