"""How many honest teams the integrity flags name, and how many planted cheats they find.

Run: python -m benchmarks.integrity [CLASSES [FIRST_SEED [SLUG ...]]], or with the one word "size".
"""

import sys
import time
import tracemalloc
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from unittest import mock

import numpy as np

from benchmarks.classes import Install
from challenges.builtin import BUILTINS
from grader.integrity import simple_models
from grader.integrity.findings import File, Findings, Sign
from grader.integrity.inspecting import inspect
from grader.matching.submission import read_predictions
from grader.metrics.metric import evaluate
from grader.pipelines import load_dataset
from grader.publishing import prepare
from grader.rules import Rules

TEAMS, TRIES = 30, 3
COPIES = ("exact copy", "1% of rows changed", "3% of rows changed", "rounded", "jittered")
LEAKS = {
    "knows all labels": (Sign.TOO_GOOD, 1.0, False),
    "knows half the labels": (Sign.TOO_GOOD, 0.5, False),
    "knows 30% of the public labels": (Sign.PUBLIC_GAP, 0.3, True),
}


@dataclass
class Classroom:
    solution: object
    dataset: object
    files: list[File] = field(default_factory=list)
    predictions: list[np.ndarray] = field(default_factory=list)

    def add(self, tries, baseline=False) -> int:
        """A team, whose best on the public rows stands for it."""
        team, metric = len(self.files), self.solution.metrics[0]
        scored = [
            [
                evaluate([metric], part.truth, predicted[part.rows])[metric.name]
                for part in (self.solution.public, self.solution.private)
            ]
            for predicted in tries
        ]
        best = (max if metric.higher_is_better else min)(scored)
        for predicted, scores in zip(tries, scored, strict=True):
            self.files.append(File(len(self.files), team, *scores, scores is best, baseline))
            self.predictions.append(predicted)
        return team

    def copy(self) -> Classroom:
        return Classroom(self.solution, self.dataset, [*self.files], [*self.predictions])

    def inspect(self) -> Findings:
        load = self.predictions.__getitem__
        return inspect(self.solution, self.files, load, lambda: self.dataset)

    def flagged(self) -> set[tuple[Sign, int]]:
        flags = self.inspect().flags
        return {(flag.sign, self.files[pk].team) for flag in flags for pk in flag.submissions}


def honest_class(install: Install, rng, teams=TEAMS) -> Classroom:
    room = Classroom(install.solution, install.dataset)
    for baseline in install.baselines:
        room.add([baseline], baseline=True)
    for _ in range(teams):
        room.add([install.honest(rng) for _ in range(TRIES)])
    return room


def disguised(original, how, rng):
    """None where the disguise does not suit the task."""
    are_numbers = original.dtype.kind == "f"
    if how == "exact copy":
        return original
    if how.endswith("changed"):
        copy = original.copy()
        rows = rng.choice(len(copy), max(1, len(copy) * int(how[0]) // 100), replace=False)
        if are_numbers:
            copy[rows] += rng.normal(0, original.std() / 2, len(rows))
        else:
            copy[rows] = (copy[rows] + 1) % max(2, original.max() + 1)
        return copy
    if not are_numbers:
        return None
    if how == "rounded":
        return original.round(1 - int(np.floor(np.log10(original.std() or 1))))
    return original + rng.normal(0, original.std() / 100, len(original))


def with_labels(solution, predicted, share, public_only, rng):
    known = predicted.copy()
    for part in [solution.public] if public_only else [solution.public, solution.private]:
        rows = rng.random(len(part.rows)) < share
        known[part.rows[rows]] = part.truth.values[rows]
    return known


def simulate(install: Install, rng, teams=TEAMS) -> Counter:
    """One honest class, and then the same class with one cheat at a time."""
    room, tally = honest_class(install, rng, teams), Counter()
    flagged = room.flagged()
    tally["honest", "of"] = teams
    tally["honest", "found"] = len({team for _, team in flagged})
    tally.update(("honest", sign) for sign, _ in flagged)

    def plant(name, sign, predicted, source=None):
        planted = room.copy()
        if source is not None:
            planted.add([source])
        cheat = planted.add([predicted])
        tally[name, "of"] += 1
        tally[name, "found"] += (sign, cheat) in planted.flagged()

    standing = [file for file in room.files if file.stands and not file.baseline]
    standing.sort(key=lambda f: f.public, reverse=install.solution.metrics[0].higher_is_better)
    good = room.predictions[standing[rng.integers(max(1, teams // 3))].submission]
    plant("copy of any of the best third", Sign.ALIKE, good)
    if install.task != "clustering":
        forest = next(i for i, choice in enumerate(install.choices) if choice[0] == "forest")
        leaf, seed, style = (
            int(rng.integers(1, 6)),
            int(rng.integers(10**5, 10**6)),
            rng.integers(6),
        )
        own = install.fit(forest, leaf, seed, int(style))
        for how in COPIES:
            if (copy := disguised(own, how, rng)) is not None:
                plant(f"own forest: {how}", Sign.ALIKE, copy, source=own)
    for name, (sign, share, public_only) in LEAKS.items():
        if install.task != "clustering" or share == 1:
            plant(name, sign, with_labels(install.solution, good, share, public_only, rng))
    return tally


def simulate_many(slug: str, classes: int, first_seed: int = 0, teams=TEAMS) -> Counter:
    install = Install(slug, first_seed)
    # Every inspection here would fit the same models to the same rows.
    made, make = [], simple_models.SimpleModels

    def once(rows, load):
        if not made:
            made.append(models := make(rows, load))
            imitate = models.imitations
            known = cache(lambda raw: list(imitate(np.frombuffer(raw, np.float32))))
            models.imitations = lambda values: known(values.tobytes())
        return made[0]

    with mock.patch.object(simple_models, "SimpleModels", once):
        seeds = range(first_seed, first_seed + classes)
        return sum((simulate(install, np.random.default_rng(s), teams) for s in seeds), Counter())


def show(title: str, tally: Counter) -> None:
    print(title, flush=True)
    for name in dict.fromkeys(name for name, _ in tally):
        signs = "".join(f", {sign}: {tally[name, sign]}" for sign in Sign if tally[name, sign])
        print(f"  {name}: {tally[name, 'found']} of {tally[name, 'of']}{signs}", flush=True)


def measure_size(teams: int, rows: int) -> None:
    """Each file is parsed as in a worker. The last team copies the first."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=rows + 2_000).round(3)
    y = (x + rng.normal(size=len(x)) > 0).astype(int)
    usage = np.resize(["Public", "Private"], rows)

    def table(header, *columns):
        lines = (",".join(map(str, row)) for row in zip(*columns, strict=True))
        return "\n".join([header, *lines, ""]).encode()

    ids = np.arange(len(x))
    files = prepare(
        table("id,x,y", ids[rows:], x[rows:], y[rows:]),
        table("id,x", ids[:rows], x[:rows]),
        table("id,y,Usage", ids[:rows], y[:rows], usage),
        Rules("classification", ("accuracy",)),
    )
    blank = np.frombuffer(table("id,y", ids[:rows], 0 * y[:rows]), dtype=np.uint8)
    cells = np.flatnonzero(blank == ord("\n"))[1:] - 1

    def load(team):
        noise = np.random.default_rng(team % (teams - 1)).random(rows, dtype=np.float32)
        file = blank.copy()
        file[cells] += x[:rows] + noise > 0.5
        return read_predictions(file.tobytes(), files.loaded.published)[0]

    entries = [File(n, n, 0.75 + (n % (teams - 1) == 0) / 100, 0.75) for n in range(teams)]
    dataset = cache(partial(load_dataset, files.loaded, files.train, files.test))
    tracemalloc.start()
    start = time.perf_counter()
    findings = inspect(files.loaded, entries, load, dataset)
    seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{teams:,} teams, {rows:,} rows: {seconds:.0f} s, {peak / 1e6:.0f} MB allocated, "
        f"{findings.files:,} files read, flagged {[flag.submissions for flag in findings.flags]}"
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["size"]:
        measure_size(2_000, 15_000)
        measure_size(2_000, 1_000_000)
        sys.exit()
    classes, first_seed = (*map(int, sys.argv[1:3]), 0, 0)[:2]
    total = Counter()
    for slug in sys.argv[3:] or BUILTINS:
        show(slug, tally := simulate_many(slug, classes or 5, first_seed))
        total += tally
    show("all", total)
