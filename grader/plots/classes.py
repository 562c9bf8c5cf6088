"""What a classification's predictions look like."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, to_rgba
from matplotlib.lines import Line2D
from scipy.spatial import KDTree
from sklearn.metrics import auc, roc_curve

from grader.feedback.confusion import Confusion
from grader.feedback.evidence import Evidence
from grader.metrics.metric import Array
from grader.plots.canvas import FONT_POINTS, Canvas, shorten
from grader.plots.columns import MOST_CATEGORIES, Column, Scale
from grader.plots.scene import Scene
from grader.tasks.classes import spelling

# With more classes, the cells are too small for their counts.
_MOST_WRITTEN = 12
_NAMED_TICKS = 10
_GRID = (400, 240)
# Of the picture's width. Further from every test row, nobody knows what the model would say.
_REACH = 0.06
# More would hide the regions.
_MARKS_ON_REGIONS = 600
_CURVE_POINTS = 1_000


def draw_confusion(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    confusion, axes = evidence.confusion, canvas.axes
    assert confusion is not None
    size, counts = len(confusion.classes), confusion.counts
    written = size <= _MOST_WRITTEN
    # By row, or a rare class's cells would all be blank.
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    if size > MOST_CATEGORIES:  # mistakes are then spread thin
        shares = np.sqrt(shares)
    accent = canvas.theme.colours[0]
    ramp = [to_rgba(accent, 0.04), to_rgba(accent, 0.5 if written else 1)]
    edges = np.arange(size + 1) - 0.5
    shades = LinearSegmentedColormap.from_list("shares", ramp)
    axes.pcolormesh(edges, edges, shares, cmap=shades, vmin=0, vmax=1)
    axes.grid(visible=False)
    target = shorten(str(scene.target_cells.name), 16)
    canvas.name_axes(f"predicted {target}", f"true {target}")
    places = list(range(0, size, 1 if written else -(-size // _NAMED_TICKS)))
    names = [confusion.classes[place] for place in places]
    points = FONT_POINTS if size <= 5 else 12 if size <= 7 or not written else 10
    canvas.name_places(axes.xaxis, places, names, points)
    canvas.name_places(axes.yaxis, places, names, points)
    axes.invert_yaxis()
    if written:
        _write_numbers(canvas, confusion, points)


def _write_numbers(canvas: Canvas, confusion: Confusion, points: float) -> None:
    size, axes = len(confusion.classes), canvas.axes
    # Of two classes, the margins need less room than a cell.
    margin = min(1, size / 5)
    beside, above = size - 0.5 + 0.6 * margin, -0.5 - margin / 2
    canvas.name_places(axes.xaxis, range(size), confusion.classes, points, {beside: "recall"})
    canvas.name_places(axes.yaxis, range(size), confusion.classes, points, {above: "precision"})
    axes.set(xlim=(-0.5, size - 0.5 + 1.2 * margin), ylim=(size - 0.5, -0.5 - margin))
    longest = len(f"{confusion.counts.max():,}")
    fitting = min(points, 480 / (size + 1) / longest)
    for (true, said), count in np.ndenumerate(confusion.counts):
        is_hit = true == said < confusion.named
        if count or size <= MOST_CATEGORIES:
            canvas.write(said, true, f"{count:,}", fitting, bold=is_hit)
    for place, shares in enumerate(zip(confusion.precision, confusion.recall, strict=True)):
        precision, recall = ("–" if share is None else f"{share:.0%}" for share in shares)
        canvas.write(place, above, precision, points)
        canvas.write(beside, place, recall, points)


def draw_predicted_classes(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    predicted = _as_column("predicted", evidence.labels[scene.test_rows], evidence)
    x, y, *_ = *map(scene.in_test, scene.telling_the_class), predicted
    canvas.dots(x, y, predicted)


def draw_regions(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    if len(scene.telling_the_class) < 2:
        draw_predicted_classes(canvas, scene, evidence)
        return
    x, y = scene.telling_the_class
    code_of = {spelling(name): code for code, name in enumerate(evidence.classes.names)}
    codes = np.array([code_of.get(spelling(cell), len(code_of)) for cell in scene.target_cells])
    true = _as_column(str(scene.target_cells.name), codes, evidence)
    known = scene.in_training(x), scene.in_training(y), true
    across, up, true = (column.thinned(_MARKS_ON_REGIONS) for column in known)
    canvas.dots(across, up, true, among=len(codes))

    axes = canvas.axes
    low, high = np.array([axes.get_xlim(), axes.get_ylim()]).T
    asked = np.column_stack([scene.in_test(x).positions, scene.in_test(y).positions])
    whole = ~np.isnan(asked).any(axis=1)
    said = _as_column("", evidence.labels[scene.test_rows[whole]], evidence).positions
    grid = np.stack(np.meshgrid(*(np.linspace(0, 1, steps) for steps in _GRID)), axis=-1)
    # Equal points would make the tree one leaf.
    spots, first = np.unique((asked[whole] - low) / (high - low), axis=0, return_index=True)
    reach = max(_REACH, 1 / np.sqrt(len(spots) + 1))
    # Where nothing is within reach, the answer is the place after the last.
    nearest = KDTree(spots).query(grid, distance_upper_bound=reach)[1]
    axes.imshow(
        np.append(said[first], np.nan)[nearest],
        cmap=ListedColormap(canvas.theme.colours),
        vmin=-0.5,
        vmax=len(canvas.theme.colours) - 0.5,
        alpha=0.3,
        extent=(low[0], high[0], low[1], high[1]),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )
    axes.grid(visible=False)


def draw_roc(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    assert evidence.truth is not None
    scored, classes = ~np.isnan(evidence.truth), evidence.classes
    truth, scores = evidence.truth[scored], evidence.predictions[scored]
    if scores.ndim == 1:
        by_class = {classes.positive or 0: scores}
    else:
        commonest = np.argsort(-classes.sizes, kind="stable")[: MOST_CATEGORIES - 1]
        by_class = {code: scores[:, code] for code in np.sort(commonest)}
    keys: list[tuple[Line2D, str]] = []
    for code, own in by_class.items():
        if 0 < (truth == code).sum() < len(truth):
            wrongly, rightly, _ = roc_curve(truth == code, own)
            shown = np.linspace(0, len(wrongly) - 1, _CURVE_POINTS).round().astype(int)
            line = canvas.curve(wrongly[shown], rightly[shown], len(keys))
            keys.append((line, f"{shorten(classes.names[code], 12)}: {auc(wrongly, rightly):.2f}"))
    if not keys:
        canvas.say("An ROC curve needs test rows of two classes.")
        return
    canvas.guide((0, 0), 1)
    canvas.name_axes("false positive rate", "true positive rate (recall)")
    canvas.legend(keys, "class: area")
    if 2 < len(keys) < len(classes.names):
        canvas.note(f"The {len(keys)} commonest of {len(classes.names):,} classes")


def _as_column(name: str, codes: Array, evidence: Evidence) -> Column:
    """A class has the same colour in every plot, whatever is predicted."""
    names, places = evidence.classes.lumped(MOST_CATEGORIES)
    if len(evidence.classes.names) <= MOST_CATEGORIES:
        names = names[:-1]
    positions = places.take(codes, mode="clip").astype(float)
    return Column(name, np.where(positions < len(names), positions, np.nan), Scale.CATEGORY, names)
