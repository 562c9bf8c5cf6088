"""Running a submitted pipeline in the sandbox, and recording the result."""

from django.conf import settings

from challenges import files
from challenges.models import Challenge, Job, Run, Submission
from challenges.outages import release_connection
from challenges.work.jobs import enqueue_run, finishing
from challenges.work.loaded import Sources, dataset_of
from challenges.work.scoring import fail_submission, record, start
from grader import exercises, pipelines
from grader.outcomes import MetricFault, Rejected
from grader.pipelines import Stage, Verdict
from grader.sandbox import Limits, Sandbox

sandbox = Sandbox((*pipelines.PRELOAD, *exercises.PRELOAD), hidden=[settings.DATA_FOLDER.path])


def limits_of(challenge: Challenge) -> Limits:
    return Limits(seconds=challenge.time_limit, memory=settings.PIPELINE_MEMORY)


def run_file(challenge: Challenge, file: bytes, filename: str, *, check: bool) -> pipelines.Run:
    on_test_rows = Stage.HIDDEN_TEST if challenge.hides_test_rows else Stage.TEST
    dataset = dataset_of(Sources.of(challenge, challenge.revision))
    stage = Stage.CHECK if check else on_test_rows
    release_connection()  # more pipelines may run than the pool has, and leases need one
    return pipelines.run_pipeline(
        sandbox, dataset, file, filename, limits_of(challenge), stage=stage
    )


def run_submission(job: Job) -> None:
    submission = start(job)
    as_run = submission.sender.challenge
    file, check = files.read(submission.upload.name), submission.kind == Submission.Kind.CHECK
    try:
        run = run_file(as_run, file, submission.filename, check=check)
    except MetricFault as fault:
        fail_submission(job, str(fault))
        return
    with files.storing("predictions") as store:
        predictions = store(run.predictions) if run.predictions else ""
        with finishing(job) as challenge:
            if challenge.revision_id == as_run.revision_id:
                challenge.revision = as_run.revision
                _record_run(challenge, submission, run, predictions)
            else:  # the rules changed meanwhile
                enqueue_run(challenge, submission)


def _record_run(
    challenge: Challenge, submission: Submission, run: pipelines.Run, predictions: str
) -> None:
    Run.objects.create(
        submission=submission,
        verdict=run.verdict,
        traceback=run.traceback,
        output=run.output,
        seconds=run.seconds,
        training_metrics=run.training and dict(run.training),
        notes=list(run.notes),
    )
    this = Submission.objects.filter(pk=submission.pk)
    if run.verdict is Verdict.OK and run.outcome is None:
        this.update(status=Submission.Status.CHECKED)
    else:
        this.update(predictions=predictions, forfeited=run.verdict is Verdict.HIDDEN_FAULT)
        record(challenge, submission, run.outcome or Rejected(run.message))
