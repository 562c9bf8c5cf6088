"""From a pipeline's file to its Run."""

import time
from dataclasses import replace

from grader.grading import grade
from grader.metrics.metric import Array
from grader.outcomes import MetricFault, Rejected
from grader.pipelines.dataset import Dataset
from grader.pipelines.replies import LONGEST_OUTPUT, Fault, read_notes, read_predictions, safe_text
from grader.pipelines.run import Run, Stage, Verdict
from grader.pipelines.trial import score_trial
from grader.sandbox import Job, Limits, Sandbox, Stop, Stopped
from grader.tables.writer import write_csv
from grader.wording import megabytes

_STEPS = "grader.pipelines.job.steps"
PRELOAD = (_STEPS, "grader.pipelines.job.warmup")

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
            f"{_STEPS}:fit", pickled_learner=dataset.pickled_learner, file=file, filename=filename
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
    reply = job.call(f"{_STEPS}:predict", pickled_test=dataset.pickled_test)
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
    verdict, message = _explain(fault.reason, limits)
    return replace(run, verdict=verdict, message=message)


def _explain(reason: Stop, limits: Limits) -> tuple[Verdict, str]:
    match reason:
        case Stop.TIME:
            return Verdict.OUT_OF_TIME, (
                f"The run passed the time limit of {limits.seconds:g} s. Try a smaller search, "
                "fewer folds or a simpler model."
            )
        case Stop.MEMORY:
            return Verdict.OUT_OF_MEMORY, (
                f"The run passed the memory limit of {_size(limits.memory)}. Look for a step that "
                "makes very many columns, such as a high degree or one-hot encoded names."
            )
        case Stop.OUTPUT:
            return Verdict.TOO_MUCH_OUTPUT, (
                f"The run printed more than the limit of {_size(limits.output)}. Print less, and "
                "turn verbose off."
            )
        case Stop.DISK:
            return Verdict.TOO_MUCH_OUTPUT, (
                f"The run wrote more than the limit of {_size(limits.disk)} to files. A model "
                "needs to save nothing."
            )
        case Stop.CRASH:
            return Verdict.ERROR, (
                "The run ended abruptly, without a Python error. Look for a call that ends the "
                "process, or a library that crashes."
            )


def _size(size: int) -> str:
    return megabytes(size) if size >= 1_000_000 else f"{size / 1000:g} kB"
