"""The look that all plots share. It is set on each figure, since threads share rcParams."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from grader.plots.columns import Column, Scale

_INCHES = (7, 4)
_DOTS_PER_INCH = 200
# A phone shows the picture at a quarter of its size, where this comes to about 10 pixels.
_FONT_POINTS = 15
# Shapes repeat what the colours say, for readers who cannot tell those apart.
_MARKERS = "o^sDvP"
# For ticks that are years, months, days, hours, minutes and seconds apart.
_DATE_FORMATS = {
    "formats": ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%M:%S"],
    "offset_formats": ["", "%Y", "%Y", "%d %b %Y", "%d %b %Y", "%d %b %Y %H:%M"],
}


@dataclass(frozen=True)
class Theme:
    text: str
    grid: str
    colours: tuple[str, ...]
    """The site's accent first, and grey last for what is lumped together."""


LIGHT = Theme(
    "#374151", "#e5e7eb", ("#0f766e", "#e69f00", "#56b4e9", "#882255", "#332288", "#a8adb5")
)
DARK = Theme(
    "#cbd2dc", "#2a313d", ("#2dd4bf", "#e8710a", "#6b7cff", "#f0e442", "#f5f5f5", "#666e7a")
)


class Canvas:
    def __init__(self, dark: bool) -> None:
        self.theme = DARK if dark else LIGHT
        self.figure = Figure(figsize=_INCHES, dpi=_DOTS_PER_INCH, layout="constrained")
        self.axes = self.figure.subplots()
        self.axes.spines[:].set_visible(False)
        self.axes.set_axisbelow(True)
        self.axes.grid(color=self.theme.grid)
        self.axes.tick_params(colors=self.theme.text, labelsize=_FONT_POINTS, length=0, pad=6)

    def line(self, x: Column, y: Column) -> None:
        self.axes.plot(x.positions, y.positions, color=self.theme.colours[0], linewidth=1)
        self._label_axes(x, y)

    def dots(self, x: Column, y: Column, classes: Column | None = None) -> None:
        rng = np.random.default_rng(0)
        across, up = x.spread(rng), y.spread(rng)
        places = classes.positions if classes else np.zeros(len(across))
        size = float(np.clip(25_000 / max(len(places), 1), 14, 50))
        # The commonest class goes underneath, where it cannot bury the rare ones.
        found, counts = np.unique(places[~np.isnan(places)].astype(int), return_counts=True)
        for place in found[np.argsort(-counts)]:
            rows = places == place
            self.axes.scatter(
                across[rows],
                up[rows],
                s=size,
                color=self.theme.colours[place],
                marker=_MARKERS[place],
                alpha=0.7,
                linewidths=0,
            )
        self._label_axes(x, y)
        if classes and classes is not y:
            self._legend(classes)

    def png(self) -> bytes:
        picture = BytesIO()
        self.figure.savefig(picture, format="png", dpi=_DOTS_PER_INCH, transparent=True)
        return picture.getvalue()

    def _label_axes(self, x: Column, y: Column) -> None:
        self._label(self.axes.xaxis, x)
        self._label(self.axes.yaxis, y)
        if sum(map(len, x.categories)) > 24:
            for label in self.axes.get_xticklabels():
                label.set(rotation=30, horizontalalignment="right", rotation_mode="anchor")

    def _label(self, axis: Axis, column: Column) -> None:
        font = {"color": self.theme.text, "fontsize": _FONT_POINTS}
        axis.set_label_text(_shorten(column.name, 26), font, parse_math=False)
        axis.get_offset_text().set(**font)
        if column.scale is Scale.CATEGORY:
            names = [_shorten(name, 12) for name in column.categories]
            axis.set_ticks(range(len(names)), names, parse_math=False)
        elif column.scale is Scale.DATE:
            dates = AutoDateLocator(minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
            axis.set_major_locator(dates)
            axis.set_major_formatter(
                ConciseDateFormatter(dates, **_DATE_FORMATS)  # type: ignore[no-untyped-call]
            )
        else:
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5], integer=column.is_discrete))

    def _legend(self, classes: Column) -> None:
        keys = [
            Line2D([], [], linestyle="", color=colour, marker=marker, markersize=9)
            for colour, marker in zip(self.theme.colours, _MARKERS, strict=True)
        ]
        legend = self.figure.legend(
            keys[: len(classes.categories)],
            [_shorten(name, 12) for name in classes.categories],
            title=_shorten(classes.name, 12),
            loc="outside right center",
            fontsize=_FONT_POINTS,
            title_fontsize=_FONT_POINTS,
            frameon=False,
            handletextpad=0,
            borderpad=0,
        )
        for text in (legend.get_title(), *legend.get_texts()):
            text.set(color=self.theme.text, parse_math=False)


def _shorten(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"
