"""Making a challenge's flags, and naming the submissions in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.urls import reverse
from pydantic import TypeAdapter

from challenges import files
from challenges.models import Challenge, Job, Standing, Submission
from challenges.standings import Entry, counted_scores
from challenges.work.loaded import Sources, dataset_of, solution_of
from challenges.work.reports import Reporter, Status, predictions_of
from grader.integrity.findings import File, Findings, Sign
from grader.integrity.inspecting import adds_little, inspect
from grader.pipelines.reading import readable_source
from grader.tasks import TASKS


@dataclass(frozen=True)
class Cited:
    url: str
    id: int
    team_id: int
    team: str
    kind: str
    received_at: datetime


@dataclass(frozen=True)
class ShownFlag:
    sign: Sign
    title: str
    seen: str
    innocent: str
    submissions: list[Cited]


@dataclass(frozen=True)
class ShownGroup:
    reason: str
    submissions: list[Cited]


@dataclass(frozen=True)
class Inspection:
    status: Status
    flags: list[ShownFlag]
    explained: list[ShownGroup]
    files: int | None = None
    rows: int | None = None
    teams_left_out: int | None = None


def _make(challenge: Challenge, entries: list[Entry]) -> Findings:
    sources, metric = Sources.of(challenge, challenge.revision), challenge.revision.metric.name
    on_boards = Standing.objects.filter(board__challenge=challenge)
    standing = set(on_boards.values_list("submission", flat=True))
    counted = [
        File(
            entry.submission_id,
            entry.team_id,
            entry.public[metric] or 0,
            entry.private.get(metric),
            stands=entry.submission_id in standing,
            baseline=entry.is_baseline,
        )
        for entry in entries
    ]
    sent = Submission.objects.filter(team__challenge=challenge, kind=Submission.Kind.PIPELINE)
    pipelines = {pk: names for pk, *names in sent.values_list("pk", "upload", "filename")}
    starter = challenge.starter or TASKS[challenge.revision.task].starter

    def is_plain(submission: int) -> bool:
        if submission not in pipelines:
            return False
        stored, filename = pipelines[submission]
        source = readable_source(files.read(stored), filename)
        return source is not None and adds_little(source, starter)

    load = predictions_of(challenge)
    return inspect(solution_of(sources), counted, load, partial(dataset_of, sources), is_plain)


INSPECTOR = Reporter(Job.Kind.INSPECT, TypeAdapter(Findings), _make)


def inspection(challenge: Challenge) -> Inspection:
    """For its instructors. While a new one is made, the last stands in, less what has gone."""
    status, findings = INSPECTOR.ask(challenge)
    if findings is None:
        return Inspection(status, [], [])
    columns = ("pk", "team", "team__name", "kind", "received_at")
    counted = counted_scores(challenge).values("submission")
    rows = Submission.objects.filter(team__challenge=challenge, pk__in=counted)
    known = {row[0]: row for row in rows.values_list(*columns)}

    def cite(submissions: Sequence[int]) -> list[Cited]:
        if not known.keys() >= set(submissions):
            return []
        page = "admin:challenges_submission_change"
        return [Cited(reverse(page, args=[pk]), *known[pk]) for pk in submissions]

    return Inspection(
        status,
        [
            ShownFlag(flag.sign, flag.title, flag.seen, flag.innocent, shown)
            for flag in findings.flags
            if (shown := cite(flag.submissions))
        ],
        [
            ShownGroup(group.reason, shown)
            for group in findings.explained
            if (shown := cite(group.submissions))
        ],
        findings.files,
        findings.rows,
        findings.teams_left_out,
    )
