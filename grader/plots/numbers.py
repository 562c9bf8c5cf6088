"""What the predictions of a regression or a forecast look like."""

import numpy as np

from grader.feedback.evidence import Evidence
from grader.metrics.metric import Array
from grader.plots.canvas import Canvas
from grader.plots.columns import Column, Scale, clock
from grader.plots.scene import Scene

_PREDICTED, _TRUE, _KNOWN = 0, 1, -1
# Of the training values' span. Further out, a few wild predictions would flatten the rest.
_HEADROOM = 0.5
_FEW_ROWS = 300


def draw_curve(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    feature = scene.telling_the_number
    if feature.scale is Scale.CATEGORY:
        draw_predicted_numbers(canvas, scene, evidence)
        return
    x, predicted = scene.in_test(feature).positions, _predicted(scene, evidence)
    known = canvas.cloud(scene.in_training(feature), scene.target, _TRUE)
    in_order = np.argsort(x)
    line = canvas.curve(x[in_order], predicted.positions[in_order], _PREDICTED)
    if len(scene.target.positions) < _FEW_ROWS:  # a line through them would hide them
        line.set_zorder(0.9)
    canvas.label_axes(feature, scene.target)
    canvas.legend([(known, "training rows"), (line, "your predictions")], above=True)
    _frame(canvas, scene.target.positions, predicted.positions)


def draw_predicted_numbers(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    feature, predicted = scene.telling_the_number, _predicted(scene, evidence)
    known = canvas.cloud(scene.in_training(feature), scene.target, _TRUE)
    # Many more predictions than training rows would bury those.
    most = max(len(scene.target.positions), _FEW_ROWS)
    across, predicted = scene.in_test(feature).thinned(most), predicted.thinned(most)
    said = canvas.cloud(across, predicted, _PREDICTED)
    canvas.label_axes(feature, scene.target)
    canvas.legend([(known, "training rows"), (said, "your predictions")], above=True)
    _frame(canvas, scene.target.positions, predicted.positions)


def draw_residuals(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    predicted, true = _predicted(scene, evidence), _true(scene, evidence)
    residuals = Column("true minus predicted", true.positions - predicted.positions)
    canvas.dots(predicted, residuals)
    canvas.axes.axhline(0, **canvas.dashes)


def draw_against_truth(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    true = _true(scene, evidence)
    canvas.dots(true, _predicted(scene, evidence))
    # From end to end of the true values, which shows how much of their range is predicted.
    ends = [*true.levels[:1], *true.levels[-1:]]
    canvas.axes.plot(ends, ends, **canvas.dashes)


def draw_forecast(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    times = clock(scene.features) or scene.row_numbers
    past, future = scene.in_training(times).positions, scene.in_test(times).positions
    predicted = _predicted(scene, evidence).positions
    values = scene.target.positions
    keys = [(canvas.curve(past, values, _KNOWN, width=1.2), "history")]
    if evidence.truth is not None:
        true = _true(scene, evidence).positions
        keys.append((canvas.curve(future, true, _TRUE, width=2), "truth"))
        values = np.concatenate([values, true])
    keys.append((canvas.curve(future, predicted, _PREDICTED, width=1.3), "your forecast"))
    canvas.label_axes(times, scene.target)
    canvas.legend(keys, above=True)
    _frame(canvas, values, predicted)


def _predicted(scene: Scene, evidence: Evidence) -> Column:
    return Column.of_numbers(
        f"predicted {scene.target.name}", evidence.predictions[scene.test_rows]
    )


def _true(scene: Scene, evidence: Evidence) -> Column:
    assert evidence.truth is not None
    return Column.of_numbers(f"true {scene.target.name}", evidence.truth[scene.test_rows])


def _frame(canvas: Canvas, known: Array, predicted: Array) -> None:
    """Keeps the known values readable, and at least half of the predictions in the picture."""
    known, predicted = known[~np.isnan(known)], predicted[~np.isnan(predicted)]
    if not (len(known) and len(predicted)):
        return
    kept = np.concatenate([known, np.quantile(predicted, [0.25, 0.75])])
    room = _HEADROOM * np.ptp(kept)
    inside = (kept.min() - room <= predicted) & (predicted <= kept.max() + room)
    if room and not inside.all():
        kept = np.concatenate([kept, predicted[inside]])
        canvas.axes.set_ylim(kept.min() - room / 10, kept.max() + room / 10)
        canvas.note(f"{np.ceil(100 * (~inside).mean()):.0f}% of the predictions lie far outside")
