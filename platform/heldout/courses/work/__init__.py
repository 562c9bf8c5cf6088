"""A worker's jobs for exercises."""

from challenges.models import Job
from challenges.tasks import Handler
from heldout.courses.work import grading, preparing, regrading

HANDLERS: dict[str, Handler] = {
    Job.Kind.EXERCISE: Handler(grading.grade_handin, grading.fail_handin),
    Job.Kind.PREPARE: Handler(preparing.prepare, preparing.fail),
    Job.Kind.REGRADE: Handler(regrading.regrade_next, regrading.skip_next),
}
