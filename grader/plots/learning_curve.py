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
    axes, (accent, second, *_) = canvas.axes, canvas.theme.colours
    reach = _WILD * max(abs(training[-1]), abs(validation[-1]), spread[-1]) or 1
    band = np.clip([validation - spread, validation + spread], -2 * reach, 2 * reach)
    training, validation = (np.clip(each, -2 * reach, 2 * reach) for each in (training, validation))

    canvas.line(Column("Rows fitted on", rows), Column(metric, validation))
    held_out = axes.lines[0]
    held_out.set(linewidth=2.5, marker="o", markersize=8)
    axes.fill_between(rows, band[0], band[1], color=accent, alpha=0.18, linewidth=0)
    [seen] = axes.plot(rows, training, "^--", color=second, linewidth=2.5, markersize=9)

    tame = abs(validation) <= reach
    shown = np.concatenate([training[abs(training) <= reach], band[:, tame].ravel()])
    margin = _MARGIN * (np.ptp(shown) or reach / _WILD)
    axes.set(xlim=(0, rows[-1] * 1.04), ylim=(shown.min() - margin, shown.max() + margin))
    canvas.figure.legend(
        [seen, held_out],
        ["Training", "Validation"],
        loc="outside upper center",
        ncols=2,
        frameon=False,
        labelcolor=canvas.theme.text,
        fontsize=axes.xaxis.label.get_fontsize(),
    )
    return canvas.png()
