"""What a clustering looks like."""

from string import ascii_uppercase

import numpy as np
from sklearn import config_context
from sklearn.metrics import silhouette_samples

from grader.feedback.evidence import Evidence
from grader.metrics.metric import Array
from grader.plots.canvas import FONT_POINTS, Canvas
from grader.plots.columns import Column, Scale
from grader.plots.scene import Scene

_LETTERS = ascii_uppercase[:20]
_FEW = 10
_DISTANCE_MEGABYTES = 32
# Of all rows, for each cluster's letter beside the silhouettes.
_GAP = 0.02


def draw_clusters(canvas: Canvas, scene: Scene, evidence: Evidence) -> None:
    x, y = map(scene.in_test, scene.widest_view)
    ranks = _by_size(evidence.predictions)[scene.test_rows]
    rng = np.random.default_rng(0)
    across, up = x.spread(rng), y.spread(rng)
    rest = ranks >= len(_LETTERS)
    canvas.marks(across[rest], up[rest], -1, len(ranks))
    centres = _centres(scene, ranks)
    for rank, look in _looks(canvas, centres).items():
        canvas.marks(across[ranks == rank], up[ranks == rank], look, len(ranks), shape=rank)
        canvas.badge(*centres[rank], _LETTERS[rank], look, 12 if len(centres) <= _FEW else 7)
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

    lettered, looks = ranks < len(_LETTERS), _looks(canvas, _centres(scene, ranks))
    top, places = 0.0, {}
    for rank in np.unique(ranks[lettered]):
        own = np.sort(widths[ranks == rank])[::-1]
        rows, colour = top + np.arange(len(own) + 1), canvas.theme.colours[looks.get(rank, -1)]
        canvas.axes.stairs(own, rows, orientation="horizontal", fill=True, color=colour)
        places[top + len(own) / 2] = _LETTERS[rank]
        top += len(own) + _GAP * lettered.sum()
    canvas.axes.axvline(widths.mean(), **canvas.dashes)
    canvas.axes.set_xlim(min(widths.min(), 0) - 0.05, 1)
    canvas.axes.locator_params(axis="x", nbins=6)
    canvas.axes.invert_yaxis()
    canvas.axes.grid(visible=False, axis="y")
    canvas.name_axes(f"silhouette (mean {widths.mean():.2f})", "cluster")
    points = FONT_POINTS if len(places) <= _FEW else 9
    canvas.name_places(canvas.axes.yaxis, list(places), list(places.values()), points)
    _note_the_rest(canvas, evidence, "are left out")


def _by_size(clusters: Array) -> Array:
    """Each row's cluster, counted from the largest."""
    return np.asarray(np.argsort(np.argsort(-np.bincount(clusters), kind="stable"))[clusters])


def _centres(scene: Scene, ranks: Array) -> dict[int, tuple[float, float]]:
    x, y = (scene.in_test(column).positions for column in scene.widest_view)
    members = {rank: (ranks == rank) & ~np.isnan(x + y) for rank in range(len(_LETTERS))}
    return {
        rank: (float(x[own].mean()), float(y[own].mean()))
        for rank, own in members.items()
        if own.any()
    }


def _looks(canvas: Canvas, centres: dict[int, tuple[float, float]]) -> dict[int, int]:
    """Once the colours are used up, a cluster takes the one that is furthest from it."""
    spots = np.array(list(centres.values())).reshape(-1, 2)
    spots /= np.maximum(
        spots.max(axis=0, initial=-np.inf) - spots.min(axis=0, initial=np.inf), 1e-9
    )
    looks: list[int] = []
    for spot in spots:
        nearest = np.full(len(canvas.theme.colours) - 1, np.inf)  # grey is for the rest
        np.minimum.at(nearest, np.array(looks, int), np.hypot(*(spots[: len(looks)] - spot).T))
        looks.append(int(nearest.argmax()))
    return dict(zip(centres, looks, strict=True))


def _centred(column: Column) -> Array:
    """A gap counts as the mean."""
    return np.nan_to_num(column.positions - np.nanmean(column.positions))


def _note_the_rest(canvas: Canvas, evidence: Evidence, fate: str) -> None:
    if (clusters := int(evidence.predictions.max()) + 1) > len(_LETTERS):
        canvas.note(f"Of {clusters:,} clusters, all but the {len(_LETTERS)} largest {fate}")
