"""What becomes of a custom metric's errors.

A rejection or a failure uses no attempt, so either could be asked for again and again. Both are
therefore decided on the stand-in alone. Whatever happens on real rows ends as a scored submission.
"""

from dataclasses import replace

from grader.custom.running import run_metric
from grader.custom.sheet import Sheet
from grader.custom.sheets import Sheets
from grader.metrics.metric import Array, Kind
from grader.outcomes import InputError, MetricFault

_STAND_IN = "on all test rows, with a solution made up from the published data"


def screen(sheets: Sheets, predictions: Array) -> None:
    """Raises InputError with the metric's own objection, or MetricFault."""
    if objection := _objection_to_the_file(sheets, predictions):
        raise InputError(objection)


def score_public(sheets: Sheets, predictions: Array) -> tuple[float | None, str, str]:
    """The score, and else a note for the submitter and a fault for the instructor."""
    result = run_metric(sheets.metric.source, sheets.public, predictions)
    if not result.fault:
        return result.value, "", ""
    reason = result.objection or "The instructor can see why."
    note = f"{sheets.metric.title} gave no score on the public rows, so this is not ranked."
    return None, f"{note} {reason}", _failed("on the public rows", result.fault)


def score_private(sheets: Sheets, predictions: Array) -> tuple[float | None, str]:
    """The score, and else a fault for the instructor."""
    assert sheets.private is not None
    result = run_metric(sheets.metric.source, sheets.private, predictions)
    return result.value, result.fault and _failed("on the private rows", result.fault)


def try_on_sample(sheets: Sheets, sample: Array) -> None:
    """Raises InputError, for the instructor, unless the sample gets both its scores."""
    try:
        for part, sheet in (("public", sheets.public), ("private", sheets.private)):
            if sheet:
                _require_score(sheets.metric.source, sheet, sample, part)
        objection = _objection_to_the_file(sheets, sample)
    except MetricFault as fault:
        raise InputError(str(fault)) from fault
    if objection:
        raise InputError(_failed(f"for the sample submission {_STAND_IN}", objection))


def _require_score(source: str, sheet: Sheet, sample: Array, part: str) -> None:
    result = run_metric(source, sheet, sample)
    where = f"on the {part} rows of the sample submission"
    if result.fault:
        raise InputError(_failed(where, result.fault))
    if result.value is None:
        raise InputError(
            f"The custom metric returned NaN or infinity {where}. Return a finite number, also "
            "for predictions that are all the same."
        )


def _objection_to_the_file(sheets: Sheets, predictions: Array) -> str:
    source = sheets.metric.source
    result = run_metric(source, sheets.stand_in, predictions)
    if not result.fault:
        return ""
    # An error may be due to the made-up values, such as one about a prediction that is far off.
    if not result.stopped:
        agreeing = _agreeing(sheets.stand_in, predictions)
        if not run_metric(source, agreeing, predictions).fault:
            return ""
    if not result.objection:
        raise MetricFault(_failed(_STAND_IN, result.fault))
    return result.objection


def _agreeing(stand_in: Sheet, predictions: Array) -> Sheet:
    """A solution by which these predictions are right."""
    if stand_in.kind is not Kind.PROBABILITY:
        return replace(stand_in, truth=predictions)
    if stand_in.positive is None:
        return replace(stand_in, truth=predictions.argmax(axis=1))
    return replace(stand_in, truth=((predictions > 0.5) == stand_in.positive).astype(int))


def _failed(where: str, fault: str) -> str:
    return f"The custom metric failed {where}.\n{fault}"
