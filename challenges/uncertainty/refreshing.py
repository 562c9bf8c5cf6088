"""The job that brings a challenge's intervals and ties up to date, in short turns."""

from django.db.models import Exists, F, OuterRef

from challenges.models import Board, Draws, Estimate, Job, Resampling, Standing, Submission
from challenges.uncertainty.drawing import draw_some, resampling_of
from challenges.uncertainty.scheduling import enqueue_resampling, gives_way
from challenges.work.jobs import finishing
from grader.statistics.ties import Drawn, chances_of_luck

# For each board. A new score waits while they are written.
TURN_ESTIMATES = 200


def refresh(job: Job) -> None:
    challenge = job.challenge
    assert challenge is not None
    if gives_way(job, challenge):
        return
    resampling = resampling_of(challenge)
    # Their versions first: whatever happens from now on leaves them behind, for the next sweep.
    boards = list(challenge.boards.all())
    is_done = draw_some(challenge, resampling)
    turn = {board: _missing_estimates(board, resampling) for board in boards}
    is_done &= all(len(estimates) < TURN_ESTIMATES for estimates in turn.values())
    with finishing(job) as current:
        if current.revision_id != resampling.pk:
            return
        # After the reveal, the projector keeps the private rows under the public board's version.
        all_move = current.is_revealed and any(turn.values())
        for board, estimates in turn.items():
            _store(estimates)
            # Otherwise each moves only with its own rows, so a frozen one tells of no other.
            _advance(board, int(all_move or bool(estimates)), is_done)
        if not is_done:
            enqueue_resampling(challenge.pk, job.created_at)


def give_up(job: Job) -> None:
    """Until the boards change again."""
    with finishing(job) as challenge:
        challenge.boards.update(resampled=F("version"))


def _missing_estimates(board: Board, resampling: Resampling) -> list[Estimate]:
    """From the top down, for standings that are new, or were compared with another leader."""
    if getattr(resampling, f"{board.part}_obstacle"):
        return []
    standings = board.standings.order_by(*Standing.ORDER).values_list("submission", flat=True)
    leader = standings.filter(ranked=True).first() or 0
    own = {"submission": OuterRef("submission"), "revision": resampling.pk}
    known = Estimate.objects.filter(board=board, leader=leader, **own)
    ids = list(standings.filter(~Exists(known))[:TURN_ESTIMATES])
    if not ids:
        return []
    found = Draws.objects.filter(
        score__revision=resampling.pk, score__submission__in=[leader, *ids]
    )
    part = board.part
    rows = list(found.values_list("score__submission", f"score__{part}", part, f"{part}_interval"))
    intervals = {pk: interval or (None, None) for pk, *_, interval in rows}
    if leader and leader not in intervals:
        return []
    drawn = {pk: Drawn(score, bytes(packed)) for pk, score, packed, _ in rows if packed}
    chances = {}
    if leader in drawn:
        metric, blocks = board.challenge.revision.metric, getattr(resampling, f"{part}_blocks")
        of_each = chances_of_luck(metric, blocks, drawn[leader], list(drawn.values()))
        chances = dict(zip(drawn, of_each, strict=True))
    return [
        Estimate(
            board=board,
            submission_id=pk,
            revision_id=resampling.pk,
            low=intervals[pk][0],
            high=intervals[pk][1],
            leader=leader,
            chance_of_luck=chances.get(pk),
        )
        for pk in ids
        if pk in intervals
    ]


def _store(estimates: list[Estimate]) -> None:
    still_there = Submission.objects.filter(pk__in=[each.submission_id for each in estimates])
    ids = set(still_there.values_list("pk", flat=True))
    Estimate.objects.bulk_create(
        [estimate for estimate in estimates if estimate.submission_id in ids],
        update_conflicts=True,
        unique_fields=["submission", "board"],
        update_fields=["revision", "low", "high", "leader", "chance_of_luck"],
    )


def _advance(board: Board, step: int, is_done: bool) -> None:
    # A turn's own step is no change that waits, or a long job would look like a rush.
    resampled = board.version + step if is_done else F("resampled") + step
    Board.objects.filter(pk=board.pk).update(version=F("version") + step, resampled=resampled)
