"""From a pipeline's file to its Run."""

import time
from dataclasses import replace

from grader.grading import grade
from grader.metrics.metric import Array
from grader.outcomes import MetricFault, Rejected
from grader.pipelines.dataset import Dataset
from grader.pipelines.replies import read_predictions
from grader.pipelines.run import Run, Stage, Verdict
from grader.pipelines.trial import score_trial
from grader.sandbox import Job, Limits, Sandbox, Stop, Stopped
from grader.tables.writer import write_csv
from grader.usercode.replies import LONGEST_OUTPUT, Fault, read_notes, safe_text
from grader.usercode.stops import explain_stop

STEPS = "grader.pipelines.job.steps"
PRELOAD = (STEPS, "grader.pipelines.job.warmup")

_STOPS = {
    Stop.TIME: (Verdict.OUT_OF_TIME, "Try a smaller search, fewer folds or a simpler model."),
    Stop.MEMORY: (
        Verdict.OUT_OF_MEMORY,
        "Look for a step that makes very many columns, such as a high degree or one-hot encoded "
        "names.",
    ),
    Stop.OUTPUT: (Verdict.TOO_MUCH_OUTPUT, "Print less, and turn verbose off."),
    Stop.DISK: (Verdict.TOO_MUCH_OUTPUT, "A model needs to save nothing."),
    Stop.CRASH: (Verdict.ERROR, ""),
}
_HIDDEN_FAULT = Run(
    Verdict.HIDDEN_FAULT,
    "The model was fitted, but gave no usable predictions for the test rows. Those rows are "
    "hidden, so the reason is too. Make sure that it copes with gaps and with categories it has "
    "not seen, and that it stays well within the limits.",
)


def run_pipeline(
    sandbox: Sandbox, dataset: Dataset, file: bytes, filename: str, limits: Limits, *, stage: Stage
) -> Run:
    """Raises SandboxError, which is the site's fault. All that the file causes is in the Run."""
    with sandbox.job(limits) as job:
        fitted = _fit(job, dataset, file, filename, limits)
        if fitted.verdict is not Verdict.OK or stage is Stage.CHECK:
            return fitted
        try:
            return _test(job, dataset, fitted)
        except MetricFault:
            # A pipeline could provoke one by what it sees, and so learn of the rows for free.
            if stage is Stage.HIDDEN_TEST:
                return _HIDDEN_FAULT
            raise
        except (Fault, Stopped) as fault:
            if stage is Stage.HIDDEN_TEST:
                return _HIDDEN_FAULT
            failed = _failed(fitted, fault, job, limits)
            return replace(failed, message=f"On the test rows: {failed.message}")


def _fit(job: Job, dataset: Dataset, file: bytes, filename: str, limits: Limits) -> Run:
    run = Run(Verdict.OK)
    started = time.perf_counter()
    try:
        reply = job.call(
            f"{STEPS}:fit", pickled_learner=dataset.pickled_learner, file=file, filename=filename
        )
        seconds = time.perf_counter() - started
        run = replace(run, notes=read_notes(reply))
        trial = read_predictions(reply, dataset.learner, 1, len(dataset.trial_truth.values))
    except (Fault, Stopped) as fault:
        return _failed(run, fault, job, limits)
    training, warnings = score_trial(dataset, trial)
    notes = run.notes + warnings
    return replace(run, output=_output(job), seconds=seconds, training=training, notes=notes)


def _test(job: Job, dataset: Dataset, fitted: Run) -> Run:
    rows = len(dataset.solution.published.ids)
    reply = job.call(f"{STEPS}:predict", pickled_test=dataset.pickled_test)
    predictions = _as_file(dataset, read_predictions(reply, dataset.learner, rows, rows))
    outcome = grade(dataset.solution, predictions)
    if isinstance(outcome, Rejected):
        raise Fault(f"The model's predictions cannot be scored. {outcome.message}")
    return replace(fitted, predictions=predictions, outcome=outcome)


def _as_file(dataset: Dataset, predictions: Array) -> bytes:
    return write_csv([dataset.solution.published.ids.column, *dataset.learner.write(predictions)])


def _output(job: Job) -> str:
    return safe_text(job.output, LONGEST_OUTPUT)


def _failed(run: Run, fault: Fault | Stopped, job: Job, limits: Limits) -> Run:
    run = replace(run, output=_output(job))
    if isinstance(fault, Fault):
        return replace(run, verdict=Verdict.ERROR, message=fault.message, traceback=fault.traceback)
    verdict, advice = _STOPS[fault.reason]
    message = f"{explain_stop(fault.reason, limits)} {advice}".strip()
    return replace(run, verdict=verdict, message=message)
