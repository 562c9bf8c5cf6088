"""The panels that the scores alone give. Teams come in the order of their final ranks."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr

from grader.debrief import plots
from grader.debrief.panel import Attempt, Fact, Finish, Panel
from grader.metrics.metric import Array, Metric
from grader.wording import count, rough

NO_PRIVATE_ROWS = "This challenge has no private rows."
_FEWEST_FOR_A_TREND = 8
# In distances from the best score to the middle one. Farther out, one team squeezes all the rest.
_FARTHEST = 10
_UNITS = (("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1))


def scores_panel(finishes: Sequence[Finish], metric: Metric) -> Panel:
    title, winner = "Public against private", finishes[0]
    if winner.private is None:
        reading = "The public board is final, so nothing shows whether a score holds on new rows."
        return Panel(title, NO_PRIVATE_ROWS, reading)
    public, private = np.array([(each.public, each.private) for each in finishes], dtype=float).T
    worse = int((_sign(metric) * (public - private) > 0).sum())
    if len(finishes) == 1:
        headline = f"The one team scored {rough(public[0])} in public, and {rough(private[0])} in "
        headline += "private."
    else:
        headline = f"{worse:,} of {len(finishes):,} teams" if worse else "No team"
        headline += " did worse on the private rows."
    side = "below" if metric.higher_is_better else "above"
    reading = (
        f"Each mark is a team, and those {side} the line did worse. If all drop, the private rows "
        "were harder. A team that drops alone may have overfitted the public rows."
    )
    shown = _within_reach(public, metric) & _within_reach(private, metric)
    shown[0] = True
    if hidden := int((~shown).sum()):
        reading += f" Too far out to draw: {count(hidden, 'team')}."
    leader = min(finishes, key=lambda each: each.public_rank)
    facts = [Fact("Winner", _both(winner), winner.team)]
    if leader is not winner:
        facts.append(Fact(f"Public leader, now rank {leader.rank:,}", _both(leader), leader.team))
    facts.append(Fact("Median", f"{rough(np.median(public))} → {rough(np.median(private))}"))
    picture = plots.public_against_private(public[shown], private[shown], metric.title)
    return Panel(title, headline, reading, picture, tuple(facts))


def movement_panel(finishes: Sequence[Finish]) -> Panel:
    title = "Who rose and who fell"
    if finishes[0].private is None:
        return Panel(title, NO_PRIVATE_ROWS, "There is one board, so nobody rose or fell.")
    if len(finishes) == 1:
        return Panel(title, "One team cannot change places.", "This needs two teams or more.")
    entries, rise = np.array([(each.entries, each.rise) for each in finishes]).T
    moved = np.count_nonzero(rise)
    headline = f"{moved:,} of {len(rise):,} teams changed places." if moved else "No team moved."
    if len(rise) >= _FEWEST_FOR_A_TREND and moved and np.ptp(entries):
        trend = spearmanr(entries, rise)
        if trend.pvalue >= 0.05:
            headline += " Submitting often made no clear difference."
        else:
            way = "fall" if trend.statistic < 0 else "rise"
            headline += f" Those that submitted often tended to {way}."
    by_rise = sorted(finishes, key=lambda each: each.rise)
    risers = [each for each in by_rise[::-1][:2] if each.rise > 0]
    facts = (
        Fact(
            f"{'▲' if each.rise > 0 else '▼'} {abs(each.rise):,}, with "
            + count(each.entries, "submission"),
            f"rank {each.public_rank:,} → {each.rank:,}",
            each.team,
        )
        for each in risers + [each for each in by_rise[:2] if each.rise < 0]
    )
    reading = (
        "Each mark is a team, and those above the line rose at the reveal. Every submission is "
        "another chance to be lucky on the public rows, and luck does not carry over."
    )
    return Panel(title, headline, reading, plots.rises(entries, rise), tuple(facts))


def progress_panel(attempts: Sequence[Attempt], metric: Metric) -> Panel:
    """The attempts come in the order in which they were received."""
    title, sign = "The best score over time", _sign(metric)
    records = [attempts[0]]
    for attempt in attempts:
        if sign * attempt.public > sign * records[-1].public:
            records.append(attempt)
    first, last, end = records[0], records[-1], attempts[-1].seconds
    if len(records) == 1:
        headline = f"The first submission, at {rough(first.public)}, was never beaten."
    else:
        headline = (
            f"The best public score went from {rough(first.public)} to {rough(last.public)} "
            f"in {count(len(records) - 1, 'step')}."
        )
    reading = f"The solid line is the best public score so far: {_better(metric)} is better."
    if last.private is not None:
        reading += (
            " The dashed line is the same submission's private score. A step that it does not "
            "follow was probably luck."
        )
    public, private = np.array([(each.public, each.private) for each in records], dtype=float).T
    everyone = np.array([attempt.public for attempt in attempts])
    shown = np.isin(public, everyone[_within_reach(everyone, metric)])
    if not shown.all():
        reading += " The first scores are too far out to draw."
    unit, seconds = next((each for each in _UNITS if end >= 3 * each[1]), _UNITS[-1])
    times = np.array([each.seconds for each in records])[shown]
    picture = plots.records(
        np.append(times, max(end, 1)) / seconds,
        np.append(public[shown], public[-1]),
        np.append(private[shown], private[-1]),
        unit,
        metric.title,
    )
    facts = (
        Fact("Best public score", rough(last.public), last.team),
        Fact("Submissions", f"{len(attempts):,}"),
        Fact("Teams that held the lead", f"{len({each.team for each in records}):,}"),
    )
    return Panel(title, headline, reading, picture, facts)


def _both(finish: Finish) -> str:
    assert finish.private is not None
    return f"{rough(finish.public)} → {rough(finish.private)}"


def _within_reach(scores: Array, metric: Metric) -> Array:
    merits = _sign(metric) * scores
    best, middle = merits.max(), np.median(merits)
    return np.asarray(best - merits <= max(_FARTHEST * (best - middle), abs(best)))


def _sign(metric: Metric) -> int:
    return 1 if metric.higher_is_better else -1


def _better(metric: Metric) -> str:
    return "higher" if metric.higher_is_better else "lower"
