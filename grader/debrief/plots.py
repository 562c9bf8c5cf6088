"""The debrief's pictures. They name no team, so a new name needs no new picture."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Concatenate

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from grader.debrief.panel import Picture
from grader.metrics.metric import Array
from grader.plots.canvas import Canvas
from grader.wording import rough, shorten

_POINTS = 15
_NUMBERS = FuncFormatter(lambda value, _: rough(value, 6))


def _in_both_themes[**P](draw: Callable[Concatenate[Canvas, P], None]) -> Callable[P, Picture]:
    def picture(*args: P.args, **kwargs: P.kwargs) -> Picture:
        def png(dark: bool) -> str:
            draw(canvas := Canvas(dark), *args, **kwargs)
            return b64encode(canvas.png()).decode()

        return Picture(png(dark=False), png(dark=True))

    return picture


@_in_both_themes
def public_against_private(canvas: Canvas, public: Array, private: Array, metric: str) -> None:
    """The first team is the winner."""
    axes, colours = canvas.axes, canvas.theme.colours
    axes.scatter(public[1:], private[1:], s=_size(public), color=colours[0], alpha=0.7, lw=0)
    axes.scatter(public[:1], private[:1], s=320, color=colours[1], marker="*", label="winner")
    low, high = _padded(np.concatenate([public, private]))
    axes.plot([low, high], [low, high], "--", color=colours[-1], zorder=0.9, label="same score")
    axes.set(xlim=(low, high), ylim=(low, high))
    _label(canvas, f"{shorten(metric)}, public", f"{shorten(metric)}, private")
    _legend(canvas)


@_in_both_themes
def rises(canvas: Canvas, entries: Array, rise: Array) -> None:
    axes, colours = canvas.axes, canvas.theme.colours
    # Nudged apart, or teams with the same two numbers would be one mark.
    across = entries + np.random.default_rng(0).uniform(-0.15, 0.15, len(entries))
    kinds = ((rise > 0, "^", 0, "rose"), (rise == 0, "o", -1, "stayed"), (rise < 0, "v", 1, "fell"))
    for rows, marker, colour, name in kinds:
        if rows.any():
            style = {"color": colours[colour], "marker": marker, "label": name}
            axes.scatter(across[rows], rise[rows], _size(rise), alpha=0.8, lw=0, **style)  # type: ignore[arg-type]
    axes.axhline(0, color=colours[-1], zorder=0.9)
    reach = 1.15 * max(1, np.abs(rise).max())
    axes.set(xlim=(0, 1.04 * entries.max() + 0.5), ylim=(-reach, reach))
    _label(canvas, "submissions", "places gained", whole=True)
    _legend(canvas)


@_in_both_themes
def records(
    canvas: Canvas, times: Array, public: Array, private: Array, unit: str, metric: str
) -> None:
    """The last of each is where the lines end."""
    axes, colours = canvas.axes, canvas.theme.colours
    lines = ((public, 0, "-", "o", "public"), (private, 1, "--", "s", "private"))
    for scores, colour, dashes, marker, name in lines:
        if not np.isnan(scores).all():
            style = {"color": colours[colour], "marker": marker, "markevery": slice(-1), "lw": 2.5}
            axes.plot(times, scores, dashes, drawstyle="steps-post", label=name, **style)  # type: ignore[arg-type]
    _label(canvas, f"{unit} since the first submission", shorten(metric))
    _legend(canvas)


@_in_both_themes
def rows_by_misses(canvas: Canvas, missed_by: Array, teams: int, hard_from: float) -> None:
    """`missed_by` is each row's share of the teams. A bar stands at the share that it starts at."""
    axes, colours = canvas.axes, canvas.theme.colours
    steps = min(teams, 10)
    counts = np.bincount((missed_by * steps + 1e-9).astype(int), minlength=steps + 1)
    shares = np.arange(steps + 1) / steps
    shades = [colours[int(share >= hard_from - 1e-9)] for share in shares]
    bars = axes.bar(shares, counts, 0.85 / steps, color=shades)
    size = _POINTS - (2 if counts.max() < 100_000 else 5)
    axes.bar_label(bars, [f"{n:,}" for n in counts], color=canvas.theme.text, fontsize=size)
    axes.margins(y=0.1)
    axes.grid(False, axis="x")
    _label(canvas, "share of the teams that missed the row", "rows", whole=True)
    names = [f"{share:.0%}" for share in shares]
    if teams > steps:  # a bar then holds several shares
        names[:-1] = [f"{start}–{start + 9}%" for start in range(0, 100, 10)]
    every = 1 if steps < 8 else 2
    axes.set_xticks(shares[::every], names[::every])


@_in_both_themes
def contenders(
    canvas: Canvas, names: Sequence[str], scores: Array, margin: float | None, metric: str
) -> None:
    """The ensemble comes first, and the winner second, with the margin around it."""
    axes, colours = canvas.axes, canvas.theme.colours
    places = -np.arange(len(names))
    shades = [colours[0], colours[1], *[colours[-1]] * (len(names) - 2)]
    band = scores[1] + np.array([-1, 1]) * (margin or 0)
    if margin:
        # Only behind these two: another team's difference from the winner has its own margin.
        axes.fill_between(
            band, -1.4, 0.6, color=colours[0], alpha=0.16, lw=0, label="could be luck"
        )
        _legend(canvas)
    axes.scatter(scores, places, s=260, color=shades, zorder=3)
    for score, place in zip(scores, places, strict=True):
        style = {"color": canvas.theme.text, "fontsize": _POINTS, "ha": "center"}
        axes.annotate(rough(score), (score, place), (0, 13), textcoords="offset points", **style)  # type: ignore[arg-type]
    axes.set(xlim=_padded(np.append(scores, band), 0.15), ylim=(places[-1] - 0.5, 0.7))
    _label(canvas, f"{shorten(metric)}, private", "")
    axes.set_yticks(places, names)


def _size(values: Array) -> float:
    return float(np.clip(12_000 / len(values), 14, 130))


def _padded(values: Array, share: float = 0.07) -> tuple[float, float]:
    room = share * (np.ptp(values) or abs(values[0]) or 1)
    return float(values.min() - room), float(values.max() + room)


def _label(canvas: Canvas, across: str, up: str, whole: bool = False) -> None:
    font = {"color": canvas.theme.text, "fontsize": _POINTS}
    for axis, text in ((canvas.axes.xaxis, across), (canvas.axes.yaxis, up)):
        axis.set_label_text(text, font, parse_math=False)
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5], integer=whole))
        axis.set_major_formatter(_NUMBERS)


def _legend(canvas: Canvas) -> None:
    canvas.figure.legend(
        loc="outside upper right",
        ncols=3,
        frameon=False,
        fontsize=_POINTS,
        labelcolor=canvas.theme.text,
        handletextpad=0.4,
        borderpad=0,
    )
