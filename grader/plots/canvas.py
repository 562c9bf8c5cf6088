"""The look that all plots share. It is set on each figure, since threads share rcParams."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from grader.plots.columns import Column, Floats, Scale

_INCHES = (7, 4)
_DOTS_PER_INCH = 200
# A phone shows the picture at a quarter of its size, where this comes to about 10 pixels.
FONT_POINTS = 15
# Shapes repeat what the colours say, for readers who cannot tell those apart.
_MARKERS = "o^sDvP"
_LINES = ("-", (0, (5, 1)), (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (2, 2)))
# For ticks that are years, months, days, hours, minutes and seconds apart.
_DATE_FORMATS = {
    "formats": ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%M:%S"],
    "offset_formats": ["", "%Y", "%Y", "%d %b %Y", "%d %b %Y", "%d %b %Y %H:%M"],
}


@dataclass(frozen=True)
class Theme:
    text: str
    grid: str
    page: str
    colours: tuple[str, ...]
    """The site's accent first, and grey last for what is lumped together."""


LIGHT = Theme(
    "#374151",
    "#e5e7eb",
    "#ffffff",
    ("#0f766e", "#e69f00", "#56b4e9", "#882255", "#332288", "#a8adb5"),
)
DARK = Theme(
    "#cbd2dc",
    "#2a313d",
    "#13171f",
    ("#2dd4bf", "#e8710a", "#6b7cff", "#f0e442", "#f5f5f5", "#666e7a"),
)


class Canvas:
    def __init__(self, dark: bool) -> None:
        self.theme = DARK if dark else LIGHT
        self.figure = Figure(figsize=_INCHES, dpi=_DOTS_PER_INCH, layout="constrained")
        self.axes = self.figure.subplots()
        self.axes.spines[:].set_visible(False)
        self.axes.set_axisbelow(True)
        self.axes.grid(color=self.theme.grid)
        self.axes.tick_params(colors=self.theme.text, labelsize=FONT_POINTS, length=0, pad=6)

    @property
    def dashes(self) -> dict[str, Any]:
        """The look of a line that is there to compare with."""
        return {"color": self.theme.text, "gapcolor": self.theme.page, "ls": "--", "lw": 1.5}

    def line(self, x: Column, y: Column) -> None:
        self.curve(x.positions, y.positions, 0, width=1)
        self.label_axes(x, y)

    def dots(self, x: Column, y: Column, classes: Column | None = None, among: int = 0) -> None:
        rng = np.random.default_rng(0)
        across, up = x.spread(rng), y.spread(rng)
        places = classes.positions if classes else np.zeros(len(across))
        # The commonest class goes underneath, where it cannot bury the rare ones.
        found, counts = np.unique(places[~np.isnan(places)].astype(int), return_counts=True)
        for place in found[np.argsort(-counts)]:
            self.marks(across[places == place], up[places == place], place, among or len(places))
        self.label_axes(x, y)
        if classes and classes is not y:
            names = enumerate(classes.categories)
            keys = [(self._key(place), shorten(name, 12)) for place, name in names]
            self.legend(keys, shorten(classes.name, 12))

    def cloud(self, x: Column, y: Column, look: int) -> Line2D:
        """Dots of one look, and their key for a legend."""
        self.marks(x.spread(np.random.default_rng(0)), y.positions, look, len(y.positions))
        return self._key(look)

    def marks(self, x: Floats, y: Floats, look: int, among: int, shape: int | None = None) -> None:
        """`look` is a place among the theme's colours. The more marks in all, the smaller."""
        self.axes.scatter(
            x,
            y,
            s=float(np.clip(25_000 / max(among, 1), 14, 50)),
            color=self.theme.colours[look],
            marker=_MARKERS[(look if shape is None else shape) % len(_MARKERS)],
            alpha=0.7,
            linewidths=0,
        )

    def curve(self, x: Floats, y: Floats, look: int, width: float = 2.5) -> Line2D:
        """Thin lines are solid, since dashes would vanish in their zigzag."""
        style = _LINES[look] if width > 2 else "-"
        colour, marker = self.theme.colours[look], "o" if len(x) == 1 else ""
        return self.axes.plot(x, y, color=colour, linewidth=width, ls=style, marker=marker)[0]

    def guide(self, through: tuple[float, float], slope: float) -> None:
        self.axes.axline(through, slope=slope, **self.dashes)

    def write(self, x: float, y: float, text: str, points: float, *, bold: bool = False) -> Text:
        font = {"color": self.theme.text, "size": points, "weight": "bold" if bold else "normal"}
        return self.axes.text(
            x, y, text, font, ha="center", va="center", parse_math=False, in_layout=False
        )

    def badge(self, x: float, y: float, letter: str, look: int, points: float) -> None:
        ring = {"fc": self.theme.page, "ec": self.theme.colours[look], "lw": 2}
        self.write(x, y, letter, points, bold=True).set_bbox(ring | {"boxstyle": "circle,pad=0.2"})

    def note(self, text: str) -> None:
        self.axes.set_title(text, color=self.theme.text, size=12, parse_math=False)

    def say(self, text: str) -> None:
        """In place of a plot."""
        self.axes.set_axis_off()
        self.write(0.5, 0.5, text, FONT_POINTS)

    def label_axes(self, x: Column, y: Column) -> None:
        self.name_axes(x.name, y.name)
        self._set_ticks(self.axes.xaxis, x)
        self._set_ticks(self.axes.yaxis, y)

    def name_axes(self, across: str, up: str) -> None:
        font = {"color": self.theme.text, "fontsize": FONT_POINTS}
        for axis, name in ((self.axes.xaxis, across), (self.axes.yaxis, up)):
            axis.set_label_text(shorten(name, 28), font, parse_math=False)
            axis.get_offset_text().set(**font)

    def name_places(
        self,
        axis: Axis,
        places: Iterable[float],
        names: Iterable[str],
        points: float = FONT_POINTS,
        margins: Mapping[float, str] | None = None,
    ) -> None:
        """`margins` are further places, which are set apart from the users' names."""
        margins = margins or {}
        labels = [*(shorten(name, 12) for name in names), *margins.values()]
        axis.set_ticks([*places, *margins], labels, parse_math=False, size=points)
        texts = axis.get_ticklabels()
        for text in texts[len(labels) - len(margins) :]:
            text.set_fontstyle("italic")
        own = labels[: len(labels) - len(margins)]
        if axis is self.axes.xaxis and max(map(len, own), default=0) * len(labels) * points > 540:
            for text in texts:
                text.set(rotation=30, horizontalalignment="right", rotation_mode="anchor")

    def legend(
        self, keys: Sequence[tuple[Line2D, str]], title: str = "", *, above: bool = False
    ) -> None:
        legend = self.figure.legend(
            [key for key, _ in keys],
            [name for _, name in keys],
            title=title,
            loc="outside upper center" if above else "outside right center",
            ncols=len(keys) if above else 1,
            fontsize=FONT_POINTS,
            title_fontsize=FONT_POINTS,
            frameon=False,
            handlelength=1.3,
            handletextpad=0.3,
            borderpad=0,
        )
        for text in (legend.get_title(), *legend.get_texts()):
            text.set(color=self.theme.text, parse_math=False)
        for line in legend.get_lines():
            line.set_linewidth(2.5)

    def png(self) -> bytes:
        picture = BytesIO()
        self.figure.savefig(picture, format="png", dpi=_DOTS_PER_INCH, transparent=True)
        return picture.getvalue()

    def _set_ticks(self, axis: Axis, column: Column) -> None:
        if column.scale is Scale.CATEGORY:
            self.name_places(axis, range(len(column.categories)), column.categories)
        elif column.scale is Scale.DATE:
            dates = AutoDateLocator(minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
            axis.set_major_locator(dates)
            axis.set_major_formatter(
                ConciseDateFormatter(dates, **_DATE_FORMATS)  # type: ignore[no-untyped-call]
            )
        else:
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5], integer=column.is_discrete))

    def _key(self, look: int) -> Line2D:
        colour, marker = self.theme.colours[look], _MARKERS[look]
        return Line2D([], [], linestyle="", color=colour, marker=marker, markersize=9)


def shorten(text: str, length: int) -> str:
    """Keeps both ends, since long names often differ only in their last letters."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    tail = length // 3
    return line if len(line) <= length else f"{line[: length - tail - 1]}…{line[-tail:]}"
