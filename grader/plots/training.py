"""What each task shows of its training rows."""

import numpy as np

from grader.plots.canvas import Canvas
from grader.plots.columns import Column, Scale, most_telling, read_categories, read_column
from grader.plots.sample import Sample


def draw_classes(canvas: Canvas, sample: Sample) -> None:
    classes = read_categories(sample.cells[sample.target])
    features = sample.features() or [sample.row_numbers()]
    x, y, *_ = *sorted(most_telling(features, classes)[:2], key=features.index), classes
    canvas.dots(x, y, classes)


def draw_relation(canvas: Canvas, sample: Sample) -> None:
    target = read_column(sample.cells[sample.target])
    features = most_telling(sample.features(), target) or [sample.row_numbers()]
    canvas.dots(features[0], target)


def draw_history(canvas: Canvas, sample: Sample) -> None:
    times = (
        column
        for column in sample.features()
        if column.scale is Scale.DATE and (np.diff(column.positions) >= 0).all()
    )
    canvas.line(next(times, sample.row_numbers()), read_column(sample.cells[sample.target]))


def draw_cloud(canvas: Canvas, sample: Sample) -> None:
    features = sorted(sample.features(), key=lambda column: column.is_discrete)
    numbers = [column for column in features if column.scale is Scale.NUMBER]
    if len(numbers) > 2:
        features = _principal_components(numbers)
    x, y, *_ = *features, sample.row_numbers(), sample.row_numbers()
    canvas.dots(x, y)


def _principal_components(columns: list[Column]) -> list[Column]:
    """The two directions in which the scaled rows spread most. A gap counts as the mean."""
    values = np.column_stack([column.positions for column in columns])
    scaled = np.nan_to_num((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    directions = np.linalg.svd(scaled, full_matrices=False).Vh[:2]
    return [
        Column(f"principal component {number}", scaled @ direction)
        for number, direction in enumerate(directions, start=1)
    ]
