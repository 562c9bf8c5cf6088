"""How long a table takes to become a challenge, against reading it and fitting one model.

Run `python -m benchmarks.creating`. The reference is `pandas.read_csv` and one default
`HistGradientBoosting` fit, with text as codes. Both sides start with the file in memory and the
libraries imported. Give your own tables as `--table PATH TARGET`.
"""

import argparse
import gzip
import io
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from grader.design.choices import Choices
from grader.design.designing import design
from grader.grading import grade

TRIAL = Path("../shared/data/trial")
TRIAL_TARGETS = {
    "zoo.csv": "class_type",
    "cpu_load.csv": "cpu_usage",
    "titanic.csv": "survived",
    "wikipedia_page_views.csv": "page_views",
    "california_housing.csv.gz": "median_house_value",
    "weather_ww2.csv.gz": "MaxTemp",
}
MODELS = {"classification": HistGradientBoostingClassifier}
MEASUREMENTS = 12
SECONDS_A_CASE = 4


def generated(rows: int, classes: bool) -> bytes:
    """An id, measurements of which some have gaps, two categories and a target `y`."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(MEASUREMENTS, rows)).round(4)
    signal = x[0] + x[1] * x[2] + np.sin(2 * x[3]) + rng.normal(size=rows)
    x[-3:][rng.random((3, rows)) < 0.1] = np.nan
    table = pd.DataFrame({"id": np.arange(rows)} | {f"x{n}": column for n, column in enumerate(x)})
    table["colour"] = rng.choice(["red", "green", "blue"], rows)
    table["town"] = rng.choice([f"town {number}" for number in range(200)], rows)
    table["y"] = np.where(signal > 1, "yes", "no") if classes else signal.round(3)
    return table.to_csv(index=False).encode()


def create(raw: bytes, target: str) -> str:
    """All that publishing computes. Returns the task."""
    made = design(raw, Choices(target), np.random.default_rng(0))
    for baseline in made.baselines:
        grade(made.publication.loaded, baseline.predictions)
    return made.rules.task


def read_and_fit(raw: bytes, target: str, task: str) -> None:
    table = pd.read_csv(io.BytesIO(raw), low_memory=False).dropna(axis="columns", how="all")
    truth = table.pop(target)
    for name in table.select_dtypes(exclude="number"):
        table[name] = pd.factorize(table[name])[0]
    MODELS.get(task, HistGradientBoostingRegressor)().fit(table, truth)


def seconds(contenders: list[Callable[[], object]]) -> np.ndarray:
    """The least wall and CPU time of each. They take turns, so that other load hits them alike."""
    rounds = []
    deadline = time.perf_counter() + SECONDS_A_CASE
    while len(rounds) < 2 or time.perf_counter() < deadline:
        rounds.append([])
        for contender in contenders:
            wall, cpu = time.perf_counter(), time.process_time()
            contender()
            rounds[-1].append((time.perf_counter() - wall, time.process_time() - cpu))
    return np.min(rounds, axis=0)


def measure(name: str, raw: bytes, target: str) -> None:
    task, rows = create(raw, target), raw.count(b"\n") - 1
    ours, usual = seconds([lambda: create(raw, target), lambda: read_and_fit(raw, target, task)])
    figures = " | ".join(
        f"{a:.2f} | {b:.2f} | {a / b:.1f}×" for a, b in zip(ours, usual, strict=True)
    )
    print(f"| {name} | {rows:,} | {task} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--table", nargs=2, action="append", metavar=("PATH", "TARGET"))
    options = parser.parse_args()
    trial = [(TRIAL / name, target) for name, target in TRIAL_TARGETS.items() if TRIAL.is_dir()]
    print(
        "| table | rows | task | creating, s | reference, s | ratio "
        "| creating, CPU s | reference, CPU s | ratio |\n" + "|---" * 9 + "|"
    )
    for file, target in options.table or trial:
        path = Path(file)
        raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        measure(path.name, raw, target)
    for rows in options.rows:
        for classes in (True, False):
            measure("generated", generated(rows, classes), "y")


if __name__ == "__main__":
    main()
