"""The class's ensemble: the vote or mean of its best finals, against the winner."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from grader.debrief import plots
from grader.debrief.boards import NO_PRIVATE_ROWS
from grader.debrief.panel import Fact, Finish, Load, Panel
from grader.grading import score_predictions
from grader.metrics.metric import Array, Kind
from grader.outcomes import MetricFault, Scored
from grader.solution import Solution
from grader.statistics.bootstrap import resample
from grader.wording import rough

# Few sizes, since each is one more chance to fit the public rows. Two votes would only tie.
_VOTE_SIZES, _MEAN_SIZES = (3, 5, 7, 11, 15, 25), (2, 3, 5, 7, 11, 15, 25)
_STANDARD_ERRORS = 1.96
# Of the score. Near twins can differ reliably, by an amount that no board shows.
_NEGLIGIBLE = 0.0002
_TITLE = "The class against the winner"


@dataclass(frozen=True)
class Ensemble:
    members: int
    predictions: Array
    public: float
    private: float | None


def ensemble_panel(
    solution: Solution, finishes: Sequence[Finish], favourites: Sequence[int], load: Load
) -> Panel:
    metric, winner = solution.metrics[0], finishes[0]
    way = "vote" if metric.takes is Kind.LABEL else "mean"
    if metric.takes is Kind.CLUSTER:
        reading = "Each team numbers its clusters in its own way, so their votes do not add up."
        return Panel(_TITLE, "Clusterings make no ensemble.", reading)
    if solution.private is None or winner.private is None:
        reading = "An ensemble is chosen on public rows, so only other rows could judge it."
        return Panel(_TITLE, NO_PRIVATE_ROWS, reading)
    best = choose(solution, favourites, load)
    if best is None or best.private is None:
        least = "three" if way == "vote" else "two"
        reading = f"It takes {least} different final picks, and a {way} that the metric can score."
        return Panel(_TITLE, "This class makes no ensemble.", reading)

    bootstrap = resample(solution, solution.private)
    differences = bootstrap.scores(best.predictions) - bootstrap.scores(load(winner.submission))
    known = bool(np.isfinite(differences).any())
    margin = _STANDARD_ERRORS * bootstrap.standard_error(differences) if known else None
    lead = (best.private - winner.private) * (1 if metric.higher_is_better else -1)
    subject = f"The {way} of the best {best.members} teams"
    if not lead:
        headline = f"{subject} ties with the winner."
    elif abs(lead) < _NEGLIGIBLE * abs(winner.private):
        headline = f"{subject} all but ties with the winner."
    elif margin is None:
        headline = f"{subject} is {'ahead of' if lead > 0 else 'behind'} the winner, maybe by luck."
    elif abs(lead) <= margin:
        headline = f"{subject} is {'ahead' if lead > 0 else 'behind'}, but that could be luck."
    else:
        headline = f"{subject} {'beats' if lead > 0 else 'loses to'} the winner."
    reading = (
        f"Such a {way} is an ensemble. Its teams were chosen on the public rows, and the winner "
        f"with hindsight on the private ones. {'Higher' if metric.higher_is_better else 'Lower'} "
        "is better"
    )
    if margin is None:
        reading += ". This metric gives no measure of luck."
    else:
        reading += ", and a gap inside the band could be luck." if margin else "."
    leader = min(finishes, key=lambda each: each.public_rank)
    scores = {"ensemble": best.private, "winner": winner.private}
    if leader is not winner and leader.private is not None:
        scores["public leader"] = leader.private
    sign = 1 if metric.higher_is_better else -1
    ahead = sum(sign * (each.private or 0) >= sign * best.private for each in finishes)
    facts = (
        Fact("The ensemble would rank", f"{ahead + 1:,} of {len(finishes) + 1:,}"),
        Fact("Winner", rough(winner.private), winner.team),
        Fact("Difference", rough(abs(lead), 2) + (f" ± {rough(margin, 2)}" if margin else "")),
    )
    picture = plots.contenders(list(scores), np.array([*scores.values()]), margin, metric.title)
    return Panel(_TITLE, headline, reading, picture, facts)


def choose(solution: Solution, favourites: Sequence[int], load: Load) -> Ensemble | None:
    """Of the first few, for several sizes, the best on the public rows. The larger wins a tie."""
    metric, best = solution.metrics[0], None
    sign = 1 if metric.higher_is_better else -1
    combine = _votes if metric.takes is Kind.LABEL else _means
    for members, predictions in combine(_different(solution, favourites, load)):
        try:
            outcome = score_predictions(solution, predictions)
        except MetricFault:
            continue
        if not isinstance(outcome, Scored) or (public := outcome.public[metric.name]) is None:
            continue
        if best is None or sign * public >= sign * best.public:
            best = Ensemble(members, predictions, public, (outcome.private or {}).get(metric.name))
    return best


def _different(solution: Solution, favourites: Sequence[int], load: Load) -> Iterator[Array]:
    """A file that ten teams have sent is one opinion."""
    seen = set()
    for predictions in map(load, favourites):
        if (digest := hashlib.sha256(predictions.tobytes()).digest()) in seen:
            continue
        seen.add(digest)
        is_raw = not 0 <= predictions.min() <= predictions.max() <= 1
        if solution.metrics[0].takes is Kind.PROBABILITY and is_raw:
            predictions = rankdata(predictions, axis=0) / len(predictions)
        yield predictions


def _means(files: Iterator[Array]) -> Iterator[tuple[int, Array]]:
    total = np.zeros(())
    for size, predictions in zip(range(1, _MEAN_SIZES[-1] + 1), files, strict=False):
        total = total + predictions
        if size in _MEAN_SIZES:
            yield size, total / size


def _votes(files: Iterator[Array]) -> Iterator[tuple[int, Array]]:
    """A tie goes to the better member."""
    members: list[Array] = []
    for size, predictions in zip(range(1, _VOTE_SIZES[-1] + 1), files, strict=False):
        members.append(predictions.astype(np.min_scalar_type(predictions.max())))
        if size in _VOTE_SIZES:
            votes = np.array(members)
            support = np.array([(votes == own).sum(axis=0, dtype=np.uint8) for own in votes])
            yield size, votes[support.argmax(axis=0), np.arange(len(predictions))].astype(np.intp)
