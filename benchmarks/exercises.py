"""An exercise from upload to mark, beside `otter run` on the same cases, and the whole lab."""

import json
import os
import runpy
import sqlite3
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import numpy as np

from benchmarks.peers import installed
from benchmarks.pipelines import seconds
from benchmarks.upload import POLL_SECONDS
from tests.running_site import RunningSite, outcome

ROUNDS, TARGET = 5, 20
LAB, PART = "evaluating-models", "regression-metrics"
ROOT = Path(__file__).parents[1]
REFERENCES = ROOT / "platform" / "heldout" / "courses" / "labs" / LAB / "parts"
SOLUTIONS = ROOT / "tests" / "heldout" / "courses" / "lab" / "solutions"

OTTER_HEAD = """
import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "metrics"
"""
OTTER_CASE = """
@test_case(points={points}, hidden={hidden})
def test_{number}({function}):
    got = {function}(*map(np.array, {arguments}))
    assert np.isclose(got, {expected}, rtol=1e-6, atol=1e-9)
"""


def mark(api: httpx.Client, part: str, name: str, content: bytes) -> float:
    address = f"/assignments/{LAB}/parts/{part}/submissions"
    sent = api.post(address, files={"file": (name, content)})
    result = outcome(api, sent.raise_for_status().json()["id"], POLL_SECONDS)
    assert result["status"] == "scored", result
    return float(result["points"])


def otter_tests(site: RunningSite) -> Iterator[str]:
    """The site's own cases, hidden ones too."""
    with closing(sqlite3.connect(site.data / "heldout.sqlite3")) as database:
        [[seed]] = database.execute("SELECT seed FROM courses_part WHERE slug = ?", [PART])
    reference = runpy.run_path(str(REFERENCES / f"{PART}.py"))
    visible = list(reference["visible_cases"]())
    hidden = reference["hidden_cases"](np.random.default_rng(int(seed, 16)))
    yield OTTER_HEAD
    for number, case in enumerate([*visible, *hidden]):
        yield OTTER_CASE.format(
            number=number,
            points=case["points"],
            hidden=number >= len(visible),
            function=case["function"].__name__,
            arguments=[each.tolist() for each in case["args"]],
            expected=float(case["function"](*case["args"])),
        )


def as_notebook(source: bytes) -> bytes:
    cell: dict[str, Any] = {"cell_type": "code", "id": "a", "source": source.decode()}
    cell |= {"metadata": {}, "outputs": [], "execution_count": None}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]}
    ).encode()


def against_otter(site: RunningSite, api: httpx.Client, name: str, content: bytes) -> None:
    otter = installed("otter", "otter-grader", "ipykernel", f"numpy=={np.__version__}")
    folder = Path(tempfile.mkdtemp(dir=site.folder))
    (folder / "tests").mkdir()
    (folder / "tests" / "metrics.py").write_text("".join(otter_tests(site)))
    (folder / name).write_bytes(content)
    environment = os.environ | {"PATH": f"{otter.parent}{os.pathsep}{os.environ['PATH']}"}

    def run(*arguments: str) -> None:
        subprocess.run(
            [otter, *arguments], cwd=folder, env=environment, capture_output=True, check=True
        )

    run("generate")
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours += [seconds(lambda: mark(api, PART, name, content)) for _ in range(5)]
        theirs.append(seconds(lambda: run("run", name)))
    [graded] = [
        t for t in json.loads((folder / "results.json").read_text())["tests"] if "score" in t
    ]
    assert graded["score"] == graded["max_score"] > 0, graded
    print(f"{PART} as {name}")
    print(f"  Heldout, upload to mark  {median(ours) * 1000:7.0f} ms")
    print(f"  otter run                {median(theirs) * 1000:7.0f} ms")
    print(f"  ratio                    {median(theirs) / median(ours):7.1f}×   (target {TARGET}×)")


def each_part(api: httpx.Client) -> None:
    print("A right solution, from upload to mark (target: a second)")
    for part in api.get(f"/assignments/{LAB}").json()["parts"]:
        if part["kind"] == "exercise":
            sent = part["slug"], "right.py", (SOLUTIONS / part["slug"] / "right.py").read_bytes()
            assert mark(api, *sent) == part["points"]
            taken = median(seconds(lambda sent=sent: mark(api, *sent)) for _ in range(ROUNDS))
            print(f"  {part['slug']:24} {taken * 1000:7.0f} ms")


def main() -> None:
    source = (SOLUTIONS / PART / "right.py").read_bytes()
    with (
        tempfile.TemporaryDirectory() as folder,
        RunningSite(folder) as site,
        site.api("student") as api,
    ):
        each_part(api)
        against_otter(site, api, "metrics.py", source)
        against_otter(site, api, "metrics.ipynb", as_notebook(source))


if __name__ == "__main__":
    main()
