"""Ways to continue a series."""

import numpy as np

from grader.design.baselines.rung import Ladder, Lesson, Rung
from grader.metrics.metric import Array

# Days, weeks and years, in the steps that series usually come in.
_SEASONS = (4, 7, 12, 24, 48, 52, 96, 144, 168, 288, 336, 365, 672, 1008, 1440, 2016)
_CLEARLY_CLOSER = 0.8
_RECENT_SEASONS = 4
_FEWEST_RECENT_ROWS = 10


def season_of(series: Array) -> int:
    """The steps after which the series repeats itself best, or 1."""

    def error(lag: int) -> float:
        return float(np.abs(series[lag:] - series[:-lag]).mean())

    # Any smooth series is close to its recent past. A season is closer than half a season.
    seasons = [
        lag
        for lag in _SEASONS
        if 2 * lag <= len(series) and error(lag) < _CLEARLY_CLOSER * error(lag // 2)
    ]
    return min(seasons, key=error, default=1)


def _recent_average(lesson: Lesson) -> Array:
    season = lesson.season
    seasons = min(max(_RECENT_SEASONS, _FEWEST_RECENT_ROWS // season), len(lesson.truth) // season)
    recent = lesson.truth[-seasons * season :].reshape(seasons, season)
    return np.resize(recent.mean(axis=0), len(lesson.test))


def _trend_and_season(lesson: Lesson) -> Array:
    known = len(lesson.truth)
    steps = np.arange(known + len(lesson.test))
    line = np.polyval(np.polyfit(steps[:known], lesson.truth, min(1, known - 1)), steps)
    phases = steps % lesson.season
    left_over = np.bincount(phases[:known], lesson.truth - line[:known])
    return np.asarray((line + (left_over / np.bincount(phases[:known]))[phases])[known:])


FORECASTING = Ladder(
    (
        Rung(
            "Last value",
            lambda lesson: np.full(len(lesson.test), lesson.truth[-1]),
            "The latest value says most about this series. Repeat it.",
        ),
        Rung(
            "Last season repeated",
            lambda lesson: np.resize(lesson.truth[-lesson.season :], len(lesson.test)),
            "Plot the series, find the longest pattern that repeats, and repeat its last round.",
            suits=lambda lesson: lesson.season > 1,
        ),
        Rung(
            "Recent average",
            _recent_average,
            "Plot the series. If a pattern repeats, average its last few rounds and repeat that. "
            "If none does, average the last few values.",
        ),
        Rung(
            "Trend and season",
            _trend_and_season,
            "Fit a line through the series. If a pattern repeats, add the mean of what the line "
            "leaves over at each step of it.",
        ),
    ),
    "Hold back the last training rows to compare models. Try a linear model on a window of past "
    "values that is long enough to hold any pattern that repeats.",
    goal="Forecast {target} for the rows of `test.csv`, which follow those of `train.csv` in time.",
)
