"""One turn of a validation, after which it joins the back of the line."""

import time
from collections.abc import Callable
from functools import lru_cache

from challenges import files
from challenges.models import Job, Validation
from challenges.outages import release_connection
from challenges.work.jobs import LeaseLost, enqueue_validation, finishing, is_held
from challenges.work.loaded import Sources, dataset_of
from challenges.work.pipelines import limits_of, sandbox
from grader.pipelines.validation.folds import Folding, fold_up
from grader.pipelines.validation.progress import advance

TURN_SECONDS = 2.0
_LOOK_SECONDS = 0.5


def validate(job: Job) -> None:
    this = Validation.objects.filter(pk=job.subject_id)
    validation = this.select_related("submission__team__challenge", "revision").first()
    if (
        not validation
        or validation.revision_id != validation.submission.sender.challenge.revision_id
    ):
        with finishing(job):  # its submission has gone, or the rules have changed
            this.delete()
        return
    submission = validation.submission
    sources = Sources.of(submission.sender.challenge, validation.revision)
    release_connection()  # more pipelines may run than the pool has, and leases need one
    validation.progress = advance(
        validation.progress,
        sandbox,
        dataset_of(sources),
        _folding_of(sources),
        files.read(submission.upload.name),
        submission.filename,
        limits_of(submission.sender.challenge),
        TURN_SECONDS,
        _giving_way(job),
    )
    with finishing(job) as challenge:
        this.update(progress_json=validation.progress_json)
        if not validation.progress.is_over:
            enqueue_validation(challenge, validation.pk, job.owner_id)


def give_up(job: Job) -> None:
    with finishing(job):
        Validation.objects.filter(pk=job.subject_id).update(failed=True)


@lru_cache(maxsize=16)
def _folding_of(sources: Sources) -> Folding:
    return fold_up(dataset_of(sources))


def _giving_way(job: Job) -> Callable[[], None]:
    """Breaks a fit off once its owner's new submission has taken the job's place."""
    looked = time.monotonic()

    def look() -> None:
        nonlocal looked
        if time.monotonic() >= looked + _LOOK_SECONDS:
            held, looked = is_held(job), time.monotonic()
            release_connection()
            if not held:
                raise LeaseLost

    return look
