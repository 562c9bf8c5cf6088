"""Working out each score's draws, once."""

import logging
import time
from collections.abc import Sequence
from functools import lru_cache

from django.db import transaction
from django.utils.crypto import salted_hmac

from challenges import files
from challenges.models import Challenge, Draws, Resampling, Score
from challenges.standings import touch_boards
from challenges.work.jobs import locked
from challenges.work.loaded import Sources, solution_of
from grader.matching.submission import read_predictions
from grader.metrics.metric import Array
from grader.outcomes import InputError, significant
from grader.statistics.bootstrap import resample
from grader.statistics.intervals import Intervals
from grader.statistics.ties import Drawn

logger = logging.getLogger(__name__)

# Of reading files, which also bounds the predictions that are in memory at once.
TURN_SECONDS = 0.5
TURN_SCORES = 200


def resampling_of(challenge: Challenge) -> Resampling:
    revision = challenge.revision
    if known := Resampling.objects.filter(revision=revision).first():
        return known
    seed = int.from_bytes(
        salted_hmac("resampling", str(revision.pk), algorithm="sha256").digest()[:7]
    )
    fields: dict[str, object] = {"seed": seed}
    for part, intervals in _parts(Sources.of(challenge, revision), seed).items():
        fields[f"{part}_obstacle"] = intervals.obstacle
        fields[f"{part}_blocks"] = intervals.bootstrap.blocks
    with transaction.atomic():
        touch_boards(locked(challenge.pk))  # which now say why they have no intervals
        return Resampling.objects.get_or_create(revision=revision, defaults=fields)[0]


def draw_some(challenge: Challenge, resampling: Resampling) -> bool:
    """For the newest scores that have no draws. True if that was all of them."""
    undrawn = Score.objects.filter(revision=challenge.revision, resampled=False)
    waiting = list(undrawn.select_related("submission").order_by("-pk")[:TURN_SCORES])
    if not waiting:
        return True
    sources = Sources.of(challenge, challenge.revision)
    parts = _parts(sources, resampling.seed)
    parts = {part: intervals for part, intervals in parts.items() if not intervals.obstacle}
    turn, end = [], time.monotonic() + TURN_SECONDS
    for score in waiting:
        turn.append((Draws(score=score), _predictions(sources, score) if parts else None))
        if time.monotonic() > end:
            break
    for part, intervals in parts.items():
        try:
            _fill(part, intervals, turn)
        except Exception:
            if part == "public":
                raise
            # A student who was left waiting would learn something about the private rows.
            logger.exception("The private rows of %s could not be resampled", challenge.slug)
    _store(challenge, [draws for draws, _ in turn])
    return len(turn) == len(waiting) < TURN_SCORES


@lru_cache(maxsize=4)
def _parts(sources: Sources, seed: int) -> dict[str, Intervals]:
    solution = solution_of(sources)
    parts = {"public": solution.public, "private": solution.private}
    return {name: Intervals(resample(solution, part, seed)) for name, part in parts.items() if part}


def _predictions(sources: Sources, score: Score) -> Array | None:
    if score.public is None and score.private is None:
        return None
    published = solution_of(sources).published
    try:
        return read_predictions(files.read(score.submission.predictions.name), published)[0]
    except (FileNotFoundError, InputError) as error:
        logger.warning("%s gets no interval: %s", score.submission, error)
        return None


def _fill(part: str, intervals: Intervals, turn: Sequence[tuple[Draws, Array | None]]) -> None:
    scored = [
        (draws, score, predictions)
        for draws, predictions in turn
        if predictions is not None and (score := getattr(draws.score, part)) is not None
    ]
    drawn = intervals.bootstrap.scores_of_each(predictions for *_, predictions in scored)
    for (draws, score, _), values in zip(scored, drawn, strict=True):
        setattr(draws, f"{part}_interval", list(map(significant, intervals.around(score, values))))
        setattr(draws, part, Drawn.of(score, values).packed)


@transaction.atomic
def _store(challenge: Challenge, turn: list[Draws]) -> None:
    locked(challenge.pk)
    # Some may have been deleted meanwhile, or drawn by a worker that took this job over.
    undrawn = Score.objects.filter(pk__in=[draws.pk for draws in turn], resampled=False)
    ids = set(undrawn.values_list("pk", flat=True))
    Draws.objects.bulk_create(draws for draws in turn if draws.pk in ids)
    undrawn.update(resampled=True)
