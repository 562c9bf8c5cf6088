"""What instructors take away. Scores are exact, and private ones are included."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from django.db.models import F, Prefetch, QuerySet
from django.http import StreamingHttpResponse

from challenges import files
from challenges.authoring.bundling import bundle_of
from challenges.exporting.streams import as_csv, as_zip, attachment, safe_name
from challenges.models import Board, Challenge, Score, Standing, Submission
from challenges.refusals import Conflict, NotFound
from grader import bundles
from grader.outcomes import InputError


@dataclass(frozen=True)
class Export:
    title: str
    write: Callable[[Challenge], Iterable[bytes]]


def download(challenge: Challenge, name: str) -> StreamingHttpResponse:
    if name not in EXPORTS:
        raise NotFound(f"There is no export “{name}”. The exports are {', '.join(EXPORTS)}.")
    return attachment(EXPORTS[name].write(challenge), f"{challenge.slug}-{name}")


def _board(kind: Board.Kind, challenge: Challenge) -> Iterator[bytes]:
    def rows() -> Iterator[Sequence[object]]:
        standings = Standing.objects.filter(board__challenge=challenge, board__kind=kind)
        standings = standings.select_related("team").prefetch_related("team__members__user")
        # The revision comes with the standings, since a rescoring may switch both at any moment.
        standings = standings.annotate(names=F("board__challenge__revision__metric_names"))
        found = list(standings.order_by(*Standing.ORDER))
        names = found[0].names if found else challenge.revision.metric_names
        yield [
            "rank",
            "team",
            "members",
            "baseline",
            *names,
            "entries",
            "submission",
            "received_at",
        ]
        rank = 0
        for standing in found:
            rank += standing.ranked
            yield [
                rank if standing.ranked else None,
                standing.team.name,
                " ".join(str(member.user) for member in standing.team.members.all()),
                not standing.ranked,
                *map(standing.metrics.get, names),
                standing.entries,
                standing.submission_id,
                standing.received_at,
            ]

    return as_csv(rows())


def _submissions(challenge: Challenge) -> Iterator[bytes]:
    names = challenge.revision.metric_names
    plain = ["user", "received_at", "filename", "kind", "status", "late", "picked", "message"]

    def rows() -> Iterator[Sequence[object]]:
        scored = [f"{part}_{name}" for part in ("public", "private") for name in names]
        yield ["id", "team", *plain, "disqualified", *scored]
        current = Prefetch("scores", Score.objects.filter(revision_id=challenge.revision_id))
        for submission in _sent(challenge).prefetch_related(current).iterator(1_000):
            score = next(iter(submission.scores.all()), Score())
            yield [
                submission.pk,
                submission.sender.name,
                *(getattr(submission, name) for name in plain),
                submission.disqualified or submission.sender.disqualified,
                *map(score.public_metrics.get, names),
                *map(score.private_metrics.get, names),
            ]

    return as_csv(rows())


def _submitted_files(challenge: Challenge) -> Iterator[bytes]:
    return as_zip(
        (
            f"{each.team_id}-{safe_name(each.sender.name)}/{each.pk}-{safe_name(each.filename)}",
            files.read(each.upload.name),
        )
        for each in _sent(challenge).iterator(1_000)
    )


def _bundle(challenge: Challenge) -> Iterator[bytes]:
    try:
        return as_zip(bundles.to_files(bundle_of(challenge)).items())
    except InputError as error:
        raise Conflict(str(error)) from error


def _sent(challenge: Challenge) -> QuerySet[Submission]:
    sent = Submission.objects.filter(team__challenge=challenge, team__is_baseline=False)
    return sent.exclude(kind=Submission.Kind.CHECK).select_related("team", "user").order_by("id")


EXPORTS = {
    "public-board.csv": Export("Public board", partial(_board, Board.Kind.LIVE)),
    "private-board.csv": Export("Private board", partial(_board, Board.Kind.PRIVATE)),
    "submissions.csv": Export("Every submission's scores", _submissions),
    "submissions.zip": Export("Every submitted file", _submitted_files),
    "challenge.zip": Export("The challenge, with its solution", _bundle),
}
