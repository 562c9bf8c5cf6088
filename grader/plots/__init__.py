"""The plot of a challenge's training rows, for each task."""

from dataclasses import dataclass

from grader.late_imports import LATE_IMPORT


@dataclass(frozen=True)
class TrainingPlot:
    caption: str
    drawing: str
    """The name of a function in `training`, which takes a second to import."""

    def render(self, train: bytes, id_column: str, target: str, dark: bool) -> bytes:
        """A transparent PNG of 1400 by 800 pixels, from a UTF-8 CSV file."""
        with LATE_IMPORT:
            from grader.plots import training
            from grader.plots.canvas import Canvas
            from grader.plots.sample import read_sample

        canvas = Canvas(dark)
        getattr(training, self.drawing)(canvas, read_sample(train, id_column, target))
        return canvas.png()


CLASSIFICATION_PLOT = TrainingPlot(
    "Each mark is a training row, coloured by its class: where the colours mix, these columns "
    "alone cannot tell the classes apart.",
    "draw_classes",
)
REGRESSION_PLOT = TrainingPlot(
    "Each dot is a training row, with the target plotted against a column closely tied to it: "
    "the narrower the band, the more that column tells you.",
    "draw_relation",
)
FORECASTING_PLOT = TrainingPlot(
    "The line follows the target through the training rows, and your forecast carries on from "
    "its right end: look for a trend and for shapes that repeat.",
    "draw_history",
)
CLUSTERING_PLOT = TrainingPlot(
    "Each dot is a training row, and none has a label: look for dense patches with thinner "
    "ground between them.",
    "draw_cloud",
)
