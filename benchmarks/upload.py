"""From the start of an upload to reading its score over HTTP, beside a new Python process."""

import io
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

import numpy as np
import pandas as pd

from tests.running_site import RunningSite, outcome, upload

ROUNDS, UPLOADS_A_ROUND = 10, 10
POLL_SECONDS = 0.005
TARGET = 25

NEW_PROCESS = """
import sys
import pandas as pd
from sklearn import metrics

rows = pd.read_csv(sys.argv[1]).merge(pd.read_csv(sys.argv[2]), on="id")
for usage in ("Private", "Public"):
    part = rows[rows["Usage"] == usage]
    truth, predicted = part["diabetes_x"], part["diabetes_y"]
    metrics.accuracy_score(truth, predicted)
    metrics.precision_score(truth, predicted, average="macro")
    metrics.recall_score(truth, predicted, average="macro")
    score = metrics.f1_score(truth, predicted, average="macro")
print(score)
"""


def stored_solution(site: RunningSite, slug: str) -> Path:
    query = """SELECT solution FROM challenges_revision WHERE id =
               (SELECT revision_id FROM challenges_challenge WHERE slug = ?)"""
    with closing(sqlite3.connect(site.data / "heldout.sqlite3")) as database:
        return site.data / "files" / str(database.execute(query, [slug]).fetchone()[0])


def score_in_new_process(site: RunningSite, slug: str, file: Path) -> tuple[float, float]:
    """The public score, and the seconds that it took."""
    command = [sys.executable, "-c", NEW_PROCESS, str(stored_solution(site, slug)), str(file)]
    start = time.perf_counter()
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    return float(printed), time.perf_counter() - start


def main() -> None:
    rng = np.random.default_rng(0)
    ours, theirs = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        RunningSite(folder) as site,
        site.api("admin", "--admin") as api,
    ):
        api.patch("/challenges/diabetes", json={"daily_limit": None})
        test = pd.read_csv(io.BytesIO(api.get("/challenges/diabetes/files/test.csv").content))
        file = Path(folder, "submission.csv")
        for _ in range(ROUNDS):
            for _ in range(UPLOADS_A_ROUND):
                test["diabetes"] = (test["age"] > rng.normal(60, 10, len(test))).astype(int)
                test[["id", "diabetes"]].to_csv(file, index=False)
                # Uploads arrive at any moment of the worker's own polling.
                time.sleep(rng.uniform(0.02, 0.05))
                start = time.perf_counter()
                result = outcome(api, upload(api, "diabetes", file.read_bytes()), POLL_SECONDS)
                ours.append(time.perf_counter() - start)

            score, seconds = score_in_new_process(site, "diabetes", file)
            theirs.append(seconds)
            assert abs(score - result["public_score"]) < 1e-4, "the scores differ"

    print("Upload to score over HTTP, on diabetes")
    print(
        f"  Heldout        {median(ours) * 1000:7.1f} ms  (95th percentile "
        f"{quantiles(ours, n=20)[-1] * 1000:.0f} ms, first upload {ours[0] * 1000:.0f} ms)"
    )
    print(f"  a new process  {median(theirs) * 1000:7.1f} ms")
    print(f"  ratio          {median(theirs) / median(ours):7.1f}×   (target {TARGET}×)")


if __name__ == "__main__":
    main()
