"""How fast a file is scored, against pandas with scikit-learn and against parsing alone.

Run `python -m benchmarks.scoring`. Both sides start with the solution loaded and the file in
memory, match rows by id, and compute every metric on the public and on the private rows.
"""

import argparse
import io
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from sklearn import metrics

from grader.grading import grade
from grader.metrics.metric import Array
from grader.outcomes import Scored
from grader.rules import Rules
from grader.solution import load_solution

CLASSES = Rules("classification", ("f1_macro", "accuracy", "precision_macro", "recall_macro"))
NUMBERS = Rules("regression", ("rmse", "mae", "r2"))
SCIKIT_LEARN = {
    "f1_macro": partial(metrics.f1_score, average="macro"),
    "accuracy": metrics.accuracy_score,
    "precision_macro": partial(metrics.precision_score, average="macro"),
    "recall_macro": partial(metrics.recall_score, average="macro"),
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "r2": metrics.r2_score,
}
# VmHWM, since ru_maxrss starts from the parent's peak.
FRESH_PROCESS = """
import pickle, re, sys
from pathlib import Path
from grader.grading import grade
from grader.solution import load_solution
rules, solution, submission = pickle.loads(Path(sys.argv[1]).read_bytes())
assert grade(load_solution(solution, rules), submission).public
print(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""


@dataclass(frozen=True)
class Case:
    name: str
    rules: Rules
    text_labels: bool = False
    text_ids: bool = False

    def tables(self, rows: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        rng = np.random.default_rng(0)
        truth: Array
        predictions: Array
        if self.rules is NUMBERS:
            truth = rng.normal(22, 8, rows).round(1)
            predictions = truth + rng.normal(0, 4, rows)
        else:
            truth = (rng.random(rows) < 0.16).astype(int)
            predictions = truth ^ (rng.random(rows) < 0.2)
        if self.text_labels:
            truth, predictions = np.where([truth, predictions], "diabetic", "healthy")
        ids = [f"row_{row:07}" for row in range(rows)] if self.text_ids else np.arange(rows)
        usage = np.where(rng.random(rows) < 0.3, "Public", "Private")
        return (
            pd.DataFrame({"id": ids, "target": truth, "Usage": usage}),
            pd.DataFrame({"id": ids, "target": predictions}),
        )


CASES = (
    Case("labels", CLASSES),
    Case("numbers", NUMBERS),
    Case("text labels", CLASSES, text_labels=True),
    Case("numbers, text ids", NUMBERS, text_ids=True),
)


def usual_scorer(solution: pd.DataFrame, rules: Rules) -> Callable[[bytes], list[float]]:
    ids = pd.Index(solution["id"])
    masks = [(solution["Usage"] == usage).to_numpy() for usage in ("Public", "Private")]
    # scikit-learn is many times slower on text, so text labels reach it as codes.
    is_text = not pd.api.types.is_numeric_dtype(solution["target"])
    classes = pd.Index(solution["target"].unique())
    encode = classes.get_indexer if is_text else np.asarray
    parts = [(mask, encode(solution["target"])[mask]) for mask in masks]

    def score(raw: bytes) -> list[float]:
        predictions = encode(pd.read_csv(io.BytesIO(raw), index_col="id")["target"].reindex(ids))
        pairs = [(truth, predictions[mask]) for mask, truth in parts]
        return [SCIKIT_LEARN[name](*pair) for pair in pairs for name in rules.metrics]

    return score


def parse(raw: bytes) -> object:
    """On one thread, as the grader parses. pandas may use several for a large file."""
    return pyarrow.csv.read_csv(pa.py_buffer(raw), pyarrow.csv.ReadOptions(use_threads=False))


def milliseconds(contenders: list[Callable[[bytes], object]], raw: bytes) -> list[float]:
    """Medians. The contenders take turns, so that other load on the machine hits them alike."""
    times: list[list[float]] = [[] for _ in contenders]
    deadline = time.perf_counter() + 1.5
    while len(times[0]) < 3 or time.perf_counter() < deadline:
        for contender, own in zip(contenders, times, strict=True):
            start = time.perf_counter()
            contender(raw)
            own.append(1000 * (time.perf_counter() - start))
    return [median(own) for own in times]


def peak_megabytes(rules: Rules, solution: bytes, submission: bytes) -> str:
    """Of a new process that loads the solution and scores the file."""
    if sys.platform != "linux":
        return "n/a"
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "job")
        job.write_bytes(pickle.dumps((rules, solution, submission)))
        kibibytes = int(subprocess.check_output([sys.executable, "-c", FRESH_PROCESS, job]))
    return f"{kibibytes * 1024 / 1e6:.0f}"


def measure(case: Case, rows: int) -> None:
    truth, predictions = case.tables(rows)
    solution_file = truth.to_csv(index=False).encode()
    ours = partial(grade, load_solution(solution_file, case.rules))
    usual = usual_scorer(truth, case.rules)
    orders = {"in order": predictions, "shuffled": predictions.sample(frac=1, random_state=0)}
    for order, table in orders.items():
        raw = table.to_csv(index=False).encode()
        outcome = ours(raw)
        assert isinstance(outcome, Scored)
        assert outcome.private
        scores = np.array([*outcome.public.values(), *outcome.private.values()], dtype=float)
        assert np.allclose(scores, usual(raw), rtol=1e-9)
        grader, reference, parsing = milliseconds([ours, usual, parse], raw)
        peak = peak_megabytes(case.rules, solution_file, raw) if rows >= 1_000_000 else ""
        print(
            f"| {rows:,} | {case.name} | {order} | {grader:.1f} | {reference:.1f} | {parsing:.1f} "
            f"| {reference / grader:.1f}× | {grader / parsing:.1f}× | {peak} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_500, 100_000, 1_000_000])
    parser.add_argument("--cases", nargs="+", choices=[case.name for case in CASES])
    options = parser.parse_args()
    print(
        "| rows | file | order | grader, ms | pandas + scikit-learn, ms | parsing alone, ms "
        "| speed-up | over parsing | peak MB |\n" + "|---" * 9 + "|"
    )
    for rows in options.rows:
        for case in CASES:
            if not options.cases or case.name in options.cases:
                measure(case, rows)


if __name__ == "__main__":
    main()
