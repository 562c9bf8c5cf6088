"""The plots that a task can offer of a submission, and when each may be drawn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from grader.feedback.confusion import FEWEST_PUBLIC_ROWS, classes_before_reveal
from grader.feedback.evidence import Evidence
from grader.late_imports import LATE_IMPORT
from grader.metrics.metric import Kind

if TYPE_CHECKING:
    from grader.plots.scene import Scene


@dataclass(frozen=True)
class Setting:
    """What decides on a challenge's plots. All of it is published."""

    takes: Kind
    features: int
    public_rows: int
    revealed: bool


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    alt: str
    caption: str
    drawing: str
    """A module and its function in this package. Only named, since it imports matplotlib."""
    suits: Callable[[Setting], bool] = lambda setting: True
    """Of several plots with one name, the first that suits is offered."""
    obstacle: Callable[[Setting], str] = lambda setting: ""
    """Why it cannot be drawn, if so."""

    def render(self, scene: Scene, evidence: Evidence, dark: bool) -> bytes:
        """A transparent PNG of 1400 by 800 pixels."""
        module, function = self.drawing.split(":")
        with LATE_IMPORT:
            from grader.plots.canvas import Canvas

            draw = getattr(import_module(f"grader.plots.{module}"), function)

        canvas = Canvas(dark)
        draw(canvas, scene, evidence)
        return canvas.png()


def offered(plots: Iterable[Plot], setting: Setting) -> list[Plot]:
    chosen: dict[str, Plot] = {}
    for plot in plots:
        if plot.suits(setting):
            chosen.setdefault(plot.name, plot)
    return list(chosen.values())


def _until_reveal(setting: Setting) -> str:
    return "" if setting.revealed else "This needs the true values, so it comes with the reveal."


def _few_public_rows(setting: Setting) -> str:
    if classes_before_reveal(setting.public_rows):
        return ""
    return (
        f"With fewer than {FEWEST_PUBLIC_ROWS} public rows this would give their classes away, "
        "so it comes with the reveal."
    )


def _no_probabilities(setting: Setting) -> str:
    if setting.takes is Kind.PROBABILITY:
        return _until_reveal(setting)
    return "This needs probabilities, and this challenge takes class labels."


_MATRIX_ALT = "A grid of true against predicted classes, with each class's precision and recall"
_MATRIX_CAPTION = (
    "The {} rows, counted by their true class and by your prediction: those on the diagonal are "
    "right. Recall is the share of a class that you found, and precision is how often you were "
    "right when you predicted it."
)
CONFUSION = "confusion"

CLASSIFICATION_PLOTS = (
    Plot(
        CONFUSION,
        "Confusion matrix",
        _MATRIX_ALT,
        _MATRIX_CAPTION.format("public and private"),
        "classes:draw_confusion",
        suits=lambda setting: setting.revealed,
    ),
    Plot(
        CONFUSION,
        "Confusion matrix",
        _MATRIX_ALT,
        _MATRIX_CAPTION.format("public"),
        "classes:draw_confusion",
        obstacle=_few_public_rows,
    ),
    Plot(
        "predictions",
        "Your predictions over the plane",
        "The plane shaded by predicted class, under the training rows",
        "The shading is the class that you predict for the nearest test row, and the marks are "
        "training rows in their true class. Tiny islands around single marks are a sign of "
        "overfitting.",
        "classes:draw_regions",
        suits=lambda setting: setting.features == 2,
    ),
    Plot(
        "predictions",
        "Your predictions",
        "Test rows coloured by predicted class",
        "Each mark is a test row, coloured by the class that you predict, over the columns that "
        "tell most about the class. Compare it with the plot of the training rows on the overview.",
        "classes:draw_predicted_classes",
    ),
    Plot(
        "roc",
        "ROC curve",
        "The share of positive rows found, against the share of negative rows taken for positive",
        "Each point on a curve is one threshold for your probabilities, on the public and private "
        "rows. The nearer it bends to the top left, the better; guessing gives the dashed line.",
        "classes:draw_roc",
        obstacle=_no_probabilities,
    ),
)

REGRESSION_PLOTS = (
    Plot(
        "predictions",
        "Your fitted curve",
        "A line through the predictions, over the training rows",
        "The line joins your predictions for the test rows, and the marks are training rows. A "
        "good line follows their trend without chasing single ones.",
        "numbers:draw_curve",
        suits=lambda setting: setting.features == 1,
    ),
    Plot(
        "predictions",
        "Your predictions",
        "The predictions and the training rows, against one column",
        "Your predictions for the test rows lie over the training rows, against the column that "
        "tells most about the target. They should follow the same shape, in a narrower band.",
        "numbers:draw_predicted_numbers",
    ),
    Plot(
        "residuals",
        "Residuals",
        "Each test row's error against its prediction",
        "Each dot is a test row's true value minus your prediction. An even band around zero is "
        "good, and a bend or a slope is a pattern that your model missed.",
        "numbers:draw_residuals",
        obstacle=_until_reveal,
    ),
    Plot(
        "predicted-against-true",
        "Predicted against true",
        "Each test row's prediction against its true value",
        "Each dot is a test row, and a perfect prediction lies on the dashed line. Above it you "
        "predicted too much, and below it too little.",
        "numbers:draw_against_truth",
        obstacle=_until_reveal,
    ),
)

FORECASTING_PLOTS = (
    Plot(
        "forecast",
        "Your forecast and the truth",
        "The end of the history, then the forecast beside the true values",
        "Your forecast carries on from the end of the training rows, beside what really happened. "
        "See whether it drifts further off the further it looks ahead.",
        "numbers:draw_forecast",
        suits=lambda setting: setting.revealed,
    ),
    Plot(
        "forecast",
        "Your forecast",
        "The end of the history, then the forecast",
        "Your forecast carries on from the end of the training rows, and should keep their level, "
        "trend and rhythm. The truth joins it at the reveal.",
        "numbers:draw_forecast",
    ),
)

CLUSTERING_PLOTS = (
    Plot(
        "clusters",
        "Your clusters",
        "Test rows coloured by cluster, with a letter at each centre",
        "Each mark is a test row, coloured by your cluster. A letter stands at each cluster's "
        "centre, with A for the largest. Look for patches that are cut in two or lumped together.",
        "clusters:draw_clusters",
    ),
    Plot(
        "silhouette",
        "Silhouette plot",
        "Each test row's silhouette, sorted within its cluster",
        "Each thin bar is a test row: near 1 it sits well inside its cluster, and below 0 it is "
        "closer to another. The dashed line is the mean. Distances are in the columns' own units, "
        "so a column of large numbers can make good clusters look bad here.",
        "clusters:draw_silhouettes",
    ),
)
