"""What a clustering looks like."""

from string import ascii_uppercase

import numpy as np
from sklearn import config_context
from sklearn.metrics import silhouette_samples

from grader.feedback.evidence import Evidence
from grader.metrics.metric import Array
from grader.plots.canvas import FONT_POINTS, Canvas
from grader.plots.columns import Column, Scale, widest_view
from grader.plots.scene import Scene

_LETTERS = ascii_uppercase[:20]
_DISTANCE_MEGABYTES = 32
# Of all rows, for each cluster's letter beside the silhouettes.
_GAP = 0.02


def draw_clusters(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    x, y = map(scene.in_test, widest_view(scene.features, scene.row_numbers))
    ranks = _by_size(evidence.predictions)[scene.test_rows]
    rng = np.random.default_rng(0)
    across, up = x.spread(rng), y.spread(rng)
    placed = ~np.isnan(across + up)
    rest = ranks >= len(_LETTERS)
    canvas.marks(across[rest], up[rest], -1, len(ranks))
    for rank, letter in enumerate(_LETTERS):
        if (rows := placed & (ranks == rank)).any():
            canvas.marks(across[rows], up[rows], _look(canvas, rank), len(ranks), shape=rank)
            centre = x.positions[rows].mean(), y.positions[rows].mean()
            canvas.badge(*centre, letter, _look(canvas, rank))
    canvas.label_axes(x, y)
    _note_the_rest(canvas, evidence, "are grey")


def draw_silhouettes(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    columns = [scene.in_test(f) for f in scene.features if f.scale is Scale.NUMBER]
    columns = [column for column in columns if len(column.levels)]
    ranks = _by_size(evidence.predictions)[scene.test_rows]
    if not columns:
        canvas.say("Silhouettes need a column of numbers.")
        return
    if not 1 < len(np.unique(ranks)) < len(ranks):
        canvas.say("Silhouettes need two or more clusters,\nand fewer clusters than rows.")
        return
    with config_context(working_memory=_DISTANCE_MEGABYTES):
        widths = silhouette_samples(np.column_stack([*map(_centred, columns)]), ranks)

    lettered = ranks < len(_LETTERS)
    top, places = 0.0, {}
    for rank in np.unique(ranks[lettered]):
        own = np.sort(widths[ranks == rank])[::-1]
        rows, colour = top + np.arange(len(own) + 1), canvas.theme.colours[_look(canvas, rank)]
        canvas.axes.stairs(own, rows, orientation="horizontal", fill=True, color=colour)
        places[top + len(own) / 2] = _LETTERS[rank]
        top += len(own) + _GAP * lettered.sum()
    canvas.axes.axvline(widths.mean(), **canvas.dashes)
    canvas.axes.set_xlim(min(widths.min(), 0) - 0.05, 1)
    canvas.axes.invert_yaxis()
    canvas.axes.grid(visible=False, axis="y")
    canvas.name_axes(f"silhouette (mean {widths.mean():.2f})", "cluster")
    points = FONT_POINTS if len(places) <= 8 else 9
    canvas.name_places(canvas.axes.yaxis, list(places), list(places.values()), points)
    _note_the_rest(canvas, evidence, "are left out")


def _by_size(clusters: Array) -> Array:
    """Each row's cluster, counted from the largest."""
    return np.asarray(np.argsort(np.argsort(-np.bincount(clusters), kind="stable"))[clusters])


def _look(canvas: Canvas, rank: int) -> int:
    """Grey is kept for the rest. Shapes come round later than colours, so that pairs differ."""
    return rank % (len(canvas.theme.colours) - 1)


def _centred(column: Column) -> Array:
    """A gap counts as the mean."""
    return np.nan_to_num(column.positions - np.nanmean(column.positions))


def _note_the_rest(canvas: Canvas, evidence: Evidence, fate: str) -> None:
    if (clusters := int(evidence.predictions.max()) + 1) > len(_LETTERS):
        canvas.note(f"Of {clusters:,} clusters, all but the {len(_LETTERS)} largest {fate}")
