"""What an instructor sees first: their challenges, the queue, and what needs attention."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Q
from django.urls import reverse
from django.utils import timezone

from challenges import access
from challenges.admin.rendering import url_of
from challenges.admin.status import Line, lines
from challenges.models import (
    Board,
    Build,
    Challenge,
    Job,
    Score,
    Standing,
    Submission,
    Worker,
)
from challenges.models.challenge import State
from grader.wording import count

RECENT = timedelta(days=7)
STUCK = timedelta(minutes=10)


@dataclass(frozen=True)
class Concern:
    text: str
    url: str = ""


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
    queues = lines()
    return {
        "running": [(c, teams.get(c.pk, 0), today.get(c.pk, 0)) for c in running],
        "lines": queues,
        "concerns": [
            *_of_the_site(queues),
            *_of_scoring(challenges),
            *_of_builds(viewer),
            *_of_challenges(challenges),
        ],
    }


def _of_the_site(queues: list[Line]) -> Iterator[Concern]:
    status = reverse("admin:status")
    if not Worker.live().exists():
        yield Concern("No worker is running, so nothing is being scored.", status)
    if problem := Worker.for_pipelines().problem:
        yield Concern(f"Pipelines are off. {problem}", status)
    for line in queues:
        if line.waiting and line.oldest and line.oldest < timezone.now() - STUCK:
            yield Concern(f"A job in the queue “{line.name}” is over ten minutes old.", status)


def _of_scoring(challenges: list[Challenge]) -> Iterator[Concern]:
    by_id = {challenge.pk: challenge for challenge in challenges}
    listing = reverse("admin:challenges_submission_changelist") + "?team__challenge__id__exact="
    failed = Submission.objects.filter(
        status=Submission.Status.FAILED, received_at__gt=timezone.now() - RECENT
    )
    for pk, number in failed.values_list("team__challenge").annotate(Count("id")):
        if pk in by_id:
            text = f"The site could not score {count(number, 'submission')} to “{by_id[pk]}”."
            yield Concern(text, reverse("admin:status"))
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
        if build.order.series and not build.challenge_id:
            continue  # its assignment tells of it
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
