"""Training and validation scores against the number of rows that a model was fitted on."""

import numpy as np

from grader.metrics.metric import Array
from grader.plots.canvas import Canvas
from grader.plots.columns import Column

# A fit on too few rows can be off by any amount, which would flatten all that matters.
_WILD = 10
_MARGIN = 0.08


def draw_learning_curve(
    metric: str, rows: Array, training: Array, validation: Array, spread: Array, dark: bool
) -> bytes:
    """`rows` rise, so the last point is the cross-validation itself."""
    canvas = Canvas(dark)
    axes = canvas.axes
    reach = _WILD * max(abs(training[-1]), abs(validation[-1]), spread[-1]) or 1
    tame = abs(validation) <= reach
    # An error or a share cannot be negative, however wide its spread.
    floor = 0 if validation.min() >= 0 else None
    band = np.clip([validation - spread, validation + spread], floor, None)[:, tame]
    training, validation = (np.clip(each, -2 * reach, 2 * reach) for each in (training, validation))

    axes.fill_between(rows[tame], band[0], band[1], color=canvas.theme.colours[0], alpha=0.18, lw=0)
    held_out, seen = canvas.curve(rows, validation, 0), canvas.curve(rows, training, 1)
    held_out.set(marker="o", markersize=8)
    seen.set(marker="^", markersize=9)
    canvas.label_axes(Column("rows fitted on", rows), Column(metric, validation))

    shown = np.concatenate([training[abs(training) <= reach], band.ravel()])
    margin = _MARGIN * (np.ptp(shown) or reach / _WILD)
    axes.set(xlim=(0, rows[-1] * 1.04), ylim=(shown.min() - margin, shown.max() + margin))
    canvas.legend([(seen, "training"), (held_out, "validation")], above=True)
    return canvas.png()
