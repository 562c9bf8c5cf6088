"""From a table's upload to its published challenge, against reading it and fitting one model.

The reference is `pandas.read_csv` and one default `HistGradientBoosting` fit, with text as codes,
the file in memory and the libraries imported. Add your own tables as `--table PATH TARGET`.
"""

import argparse
import gzip
import io
import tempfile
import time
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from benchmarks.pipelines import seconds
from tests.running_site import RunningSite, wait_for

MODELS = {"classification": HistGradientBoostingClassifier}
MEASUREMENTS = 12
SECONDS_A_CASE = 4
TARGET = 5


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


def publish(api: httpx.Client, raw: bytes, target: str) -> str:
    """Gives the challenge's slug."""
    choices = {"target": target, "published": "true", "slug": f"c{time.monotonic_ns()}"}
    sent = api.post("/challenges", data=choices, files={"file": ("table.csv", raw)})
    assert sent.status_code == 202, sent.text

    def finished() -> dict[str, str] | None:
        build = api.get(f"/builds/{sent.json()['id']}").json()
        return None if build["status"] in ("queued", "running") else build

    build = wait_for(finished)
    assert build["status"] == "done", build["message"]
    return str(build["slug"])


def read_and_fit(raw: bytes, target: str, task: str) -> None:
    table = pd.read_csv(io.BytesIO(raw), low_memory=False).dropna(axis="columns", how="all")
    truth = table.pop(target)
    for name in table.select_dtypes(exclude="number"):
        table[name] = pd.factorize(table[name])[0]
    MODELS.get(task, HistGradientBoostingRegressor)().fit(table, truth)


def measure(api: httpx.Client, name: str, raw: bytes, target: str) -> None:
    """The least time of each side. They take turns, so that other load hits them alike."""
    task = api.get(f"/challenges/{publish(api, raw, target)}").json()["task"]
    sides = partial(publish, api, raw, target), partial(read_and_fit, raw, target, task)
    rounds, deadline = [], time.perf_counter() + SECONDS_A_CASE
    while len(rounds) < 2 or time.perf_counter() < deadline:
        rounds.append([seconds(side) for side in sides])
    ours, usual = np.min(rounds, axis=0)
    rows = raw.count(b"\n") - 1
    print(f"| {name} | {rows:,} | {task} | {ours:.2f} | {usual:.2f} | {ours / usual:.1f}× |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--table", nargs=2, action="append", default=[], metavar=("PATH", "TARGET"))
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        RunningSite(folder) as site,
        site.api("instructor", "--instructor") as api,
    ):
        print(f"| table | rows | task | publishing, s | reference, s | ratio, at most {TARGET}× |")
        print("|---" * 6 + "|")
        for file, target in options.table:
            path = Path(file)
            raw = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            measure(api, path.name, raw, target)
        for rows in options.rows:
            for classes in (True, False):
                measure(api, "generated", generated(rows, classes), "y")


if __name__ == "__main__":
    main()
