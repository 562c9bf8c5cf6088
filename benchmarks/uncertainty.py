"""How often intervals cover a known truth and ties are marked wrongly, and what a refresh costs."""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter
from scipy.special import ndtr, ndtri

from grader.metrics import METRICS
from grader.metrics.metric import Array, Truth, evaluate
from grader.solution import Part
from grader.statistics.bootstrap import DRAWS, Bootstrap, draw
from grader.statistics.intervals import Intervals
from grader.statistics.ties import Drawn, chances_of_luck, is_tied

RUNS, ROWS, CORRELATION = 2_000, 500, 0.7
TEAMS, BOARD_ROWS = 2_000, 15_000
# A run's draws are as good as another's, and making new ones would take most of the time.
RUNS_A_SEED = 100
# No round number, which the rounded ends of an interval would hit too often.
NOISE = np.sqrt(2)

Random = np.random.Generator


@dataclass(frozen=True)
class Case:
    metric: str
    sample: Callable[[Random], tuple[Truth, Array]]
    """The truth of new rows, and each team's predictions."""
    true_score: float = np.nan
    groups: Array | None = None
    in_time_order: bool = False

    def runs(self, count: int) -> Iterator[tuple[Bootstrap, list[float], list[Array]]]:
        """Each with the teams' scores and draws."""
        rng, metric = np.random.default_rng(0), METRICS[self.metric]
        for run in range(count):
            truth, teams = self.sample(rng)
            part = Part(np.arange(len(truth.values)), truth, self.groups)
            bootstrap = draw(metric, part, self.in_time_order, run // RUNS_A_SEED)
            scores = [evaluate([metric], truth, team)[metric.name] for team in teams]
            yield bootstrap, scores, list(bootstrap.scores_of_each(teams))


def classes(metric: str, count: int, rows: int = ROWS, right: float = 0.8, rare: int = 0) -> Case:
    """Mistakes fall evenly on the other classes. The first class has `rare` rows on average."""
    shares = np.full(count, 1 / count)
    if rare:
        shares = np.array([rare, *[(rows - rare) / (count - 1)] * (count - 1)]) / rows

    def sample(rng: Random) -> tuple[Truth, Array]:
        values = rng.choice(count, rows, p=shares)
        wrong = (values + rng.integers(1, count, rows)) % count
        return Truth(values, count), np.where(rng.random(rows) < right, values, wrong)[None]

    predicted = shares * right + (1 - shares) * (1 - right) / (count - 1)
    f1 = np.mean(2 * shares * right / (shares + predicted))
    return Case(metric, sample, f1 if metric == "f1_macro" else right)


def ranking() -> Case:
    def sample(rng: Random) -> tuple[Truth, Array]:
        values = rng.integers(2, size=ROWS)
        return Truth(values, 2), values + rng.normal(size=(1, ROWS))

    return Case("roc_auc", sample, ndtr(np.sqrt(0.5)))


def numbers(errors: Callable[[Random], Array], **layout: object) -> Case:
    """For errors of variance 1."""

    def sample(rng: Random) -> tuple[Truth, Array]:
        drawn = np.atleast_2d(errors(rng)) * NOISE
        return Truth(np.zeros(drawn.shape[1])), drawn

    return Case("rmse", sample, NOISE, **layout)


def alike(noise: Callable[[int], Array], teams: int) -> Array:
    """A row for each team. They share a part of their luck, as models of one task do."""
    return np.sqrt(CORRELATION) * noise(1) + np.sqrt(1 - CORRELATION) * noise(teams)


def by_group(rng: Random, groups: Array, teams: int = 1) -> Array:
    """Half of the variance is the group's."""
    of_groups = rng.normal(size=(teams, groups.max() + 1))[:, groups]
    return (of_groups + rng.normal(size=of_groups.shape)) * np.sqrt(0.5)


def in_runs(rng: Random, rows: int, memory: float, teams: int = 1) -> Array:
    """Each error keeps that share of the one before."""
    shocks = rng.normal(size=(teams, rows)) * np.sqrt(1 - memory**2)
    shocks[:, 0] = rng.normal(size=teams)
    return lfilter([1], [1, -memory], shocks)


def accuracies(rights: list[float], groups: Array | None = None) -> Case:
    """A team gets a row right where its latent luck is below its threshold."""

    def sample(rng: Random) -> tuple[Truth, Array]:
        def noise(teams: int) -> Array:
            if groups is None:
                return rng.normal(size=(teams, ROWS))
            return by_group(rng, groups, teams)

        values = rng.integers(2, size=ROWS)
        is_wrong = alike(noise, len(rights)) > ndtri(rights)[:, None]
        return Truth(values, 2), values ^ is_wrong

    return Case("accuracy", sample, rights[0], groups)


def coverage(case: Case, runs: int) -> tuple[float, float]:
    """The share of runs whose interval holds the truth, and of those where the site shows it."""
    covered = shown = 0
    for bootstrap, [score], [draws] in case.runs(runs):
        intervals = Intervals(bootstrap)
        low, high = intervals.around(score, draws)
        covered += low <= case.true_score <= high
        shown += not intervals.obstacle
    return covered / runs, shown / runs


def called_worse(case: Case, runs: int) -> Array:
    """A row for each run, and a column for each team."""
    return ~np.array([ties(*run) for run in case.runs(runs)])


def ties(bootstrap: Bootstrap, scores: list[float], draws: list[Array]) -> list[bool]:
    metric, drawn = bootstrap.metric, list(map(Drawn.of, scores, draws, strict=True))
    leader = (max if metric.higher_is_better else min)(drawn, key=lambda each: each.score)
    chances = chances_of_luck(metric, bootstrap.blocks, leader, drawn)
    return [is_tied(chance, len(drawn)) for chance in chances]


def grouped(count: int) -> Array:
    return np.arange(ROWS) % count


def forecast(rows: int, memory: float) -> Case:
    return numbers(lambda rng: in_runs(rng, rows, memory), in_time_order=True)


def normal_errors() -> Case:
    return numbers(lambda rng: rng.normal(size=ROWS))


def report_coverage(runs: int) -> None:
    with_target = {
        "accuracy": classes("accuracy", 2),
        **{f"macro F1, {count} classes": classes("f1_macro", count) for count in (2, 3, 5, 10)},
        "RMSE": normal_errors(),
    }
    others = {
        "accuracy of .97 on 30 rows": classes("accuracy", 2, 30, 0.97),
        "ROC AUC": ranking(),
        "RMSE on 20 rows": numbers(lambda rng: rng.normal(size=20)),
        "RMSE on 5,000 rows": numbers(lambda rng: rng.normal(size=5_000)),
        "RMSE, heavy tails": numbers(lambda rng: rng.standard_t(5, ROWS) * np.sqrt(0.6)),
        **{f"macro F1, {n} classes": classes("f1_macro", n) for n in (20, 30, 50, 100)},
        "macro F1, 100 classes, 2,500 rows": classes("f1_macro", 100, 2_500),
        **{f"macro F1, 3 classes, one of {n}": classes("f1_macro", 3, rare=n) for n in (3, 15)},
        **{
            f"balanced accuracy, 3 classes, one of {n}": classes("balanced_accuracy", 3, rare=n)
            for n in (3, 15)
        },
    }
    for count in (4, 8, 20, 50):
        groups = grouped(count)
        others[f"accuracy, {count} groups"] = accuracies([0.8], groups)
        others[f"RMSE, {count} groups"] = numbers(
            lambda rng, groups=groups: by_group(rng, groups), groups=groups
        )
    others["RMSE, 20 groups drawn as rows"] = numbers(lambda rng: by_group(rng, grouped(20)))
    for rows, memory in ((36, 0.5), (100, 0.5), (500, 0.5), (100, 0.9), (500, 0.9)):
        others[f"forecast of {rows} rows, memory {memory}"] = forecast(rows, memory)
    others["forecast of 500, memory 0.9, as rows"] = numbers(lambda rng: in_runs(rng, ROWS, 0.9))

    print(f"Coverage in {runs:,} runs, of {ROWS} rows unless it says otherwise")
    for name, case in (with_target | others).items():
        covered, shown = coverage(case, runs)
        target = verdict(0.93 <= covered <= 0.97, "93–97%") if name in with_target else ""
        print(f"  {name:42} {covered:6.1%}, shown in {shown:4.0%} of runs {target}", flush=True)


def report_ties(runs: int) -> None:
    equal = {
        "accuracy": accuracies([0.8] * 50),
        "RMSE": numbers(lambda rng: alike(lambda n: rng.normal(size=(n, ROWS)), 50)),
        "RMSE, heavy tails": numbers(lambda rng: alike(lambda n: rng.standard_t(3, (n, ROWS)), 50)),
        **{f"accuracy, {n} groups": accuracies([0.8] * 50, grouped(n)) for n in (8, 20)},
        **{
            f"forecast, memory {memory}": numbers(
                lambda rng, memory=memory: alike(lambda n: in_runs(rng, ROWS, memory, n), 50),
                in_time_order=True,
            )
            for memory in (0.5, 0.9)
        },
    }
    print("Runs that call any of 50 equally good teams worse")
    for name, case in equal.items():
        share = called_worse(case, runs).any(axis=1).mean()
        print(f"  {name:42} {share:6.1%} {verdict(share <= 0.05, 'at most 5%')}", flush=True)
    print("Teams at .72 that are found worse, of 25 beside 25 at .80")
    for name, wild in (("alone", []), ("with one at .20", [0.2])):
        share = called_worse(accuracies([0.8] * 25 + [0.72] * 25 + wild), runs)[:, 25:50].mean()
        print(f"  {name:42} {share:6.1%} {verdict(share >= 0.9, 'at least 90%')}", flush=True)


def report_refresh() -> None:
    rng, metric = np.random.default_rng(0), METRICS["accuracy"]
    values = rng.integers(2, size=BOARD_ROWS, dtype=np.int32)
    hits = rng.random((TEAMS, BOARD_ROWS), dtype=np.float32) < 0.8
    teams, scores = values ^ ~hits, hits.mean(axis=1).tolist()
    terms, weights = hits.astype(np.float32), rng.poisson(size=(BOARD_ROWS, DRAWS)).astype("f4")
    part = Part(np.arange(BOARD_ROWS), Truth(values, 2))

    def refresh(seed: int) -> None:
        bootstrap = draw(metric, part, False, seed)
        draws = list(bootstrap.scores_of_each(teams))
        list(map(Intervals(bootstrap).around, scores, draws, strict=True))
        ties(bootstrap, scores, draws)

    rounds = [(timed(refresh, 1_000 + n), timed(np.matmul, terms, weights)) for n in range(5)]
    ours, product = np.min(rounds, axis=0)
    print(
        f"All draws, intervals and ties of {TEAMS:,} teams on {BOARD_ROWS:,} rows: {ours:.2f} s, "
        f"the bare product {product:.2f} s: {ours / product:.2f}× "
        + verdict(ours <= 2 * product, "at most 2×")
    )


def timed(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def verdict(is_met: bool, target: str) -> str:
    return f"(target {target}{'' if is_met else ': MISSED'})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="?", type=int, default=RUNS)
    runs = parser.parse_args().runs
    report_refresh()
    report_coverage(runs)
    report_ties(runs)


if __name__ == "__main__":
    main()
