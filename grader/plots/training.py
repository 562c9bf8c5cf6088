"""What each task shows of its training rows."""

from grader.plots.canvas import Canvas
from grader.plots.columns import clock, most_telling, read_categories, read_column, widest_view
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
    times = clock(sample.features()) or sample.row_numbers()
    canvas.line(times, read_column(sample.cells[sample.target]))


def draw_cloud(canvas: Canvas, sample: Sample) -> None:
    canvas.dots(*widest_view(sample.features(), sample.row_numbers()))
