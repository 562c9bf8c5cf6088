"""A worker's part in a build: it shows progress, and records a refusal."""

from functools import partial

from django.db import transaction

from challenges import files
from challenges.authoring.building import carry_out, drop_spent_upload
from challenges.models import Build, Job
from challenges.refusals import Refusal
from challenges.work.jobs import LeaseLost, finish, renew
from grader.outcomes import InputError, MetricFault


def run_build(job: Job) -> None:
    build = Build.objects.filter(pk=job.subject_id).first()
    if build is None:  # deleted while it waited
        finish(job)
        return

    @transaction.atomic
    def tell(step: str) -> None:
        Build.objects.filter(pk=build.pk).update(status=Build.Status.RUNNING, message=step)
        if not renew(job):
            raise LeaseLost

    upload = files.read(build.upload.name) if build.upload else b""
    try:
        carry_out(build, upload, tell, last_step=partial(finish, job))
    except (InputError, MetricFault, Refusal) as refusal:
        _stop(job, Build.Status.REJECTED, str(refusal))


def fail_build(job: Job) -> None:
    _stop(job, Build.Status.FAILED, "The site failed at this. The worker's log says why.")


@transaction.atomic
def _stop(job: Job, status: Build.Status, message: str) -> None:
    for build in Build.objects.select_for_update().filter(pk=job.subject_id):
        build.status, build.message = status, message
        drop_spent_upload(build)
        build.save()
    finish(job)
