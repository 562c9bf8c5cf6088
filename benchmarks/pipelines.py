"""A pipeline from upload to score, beside RAMP's `ramp-test`; and what the sandbox adds."""

import io
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from statistics import median

import httpx
import pandas as pd
import sklearn
from threadpoolctl import threadpool_limits

from benchmarks.peers import installed
from benchmarks.upload import POLL_SECONDS, stored_solution
from grader.pipelines import PRELOAD, Stage, load_dataset, run_pipeline
from grader.rules import Rules
from grader.sandbox import Limits, Sandbox
from grader.solution import load_solution
from tests.running_site import RunningSite, outcome, upload

ROUNDS = 7
RAMP_TARGET, SANDBOX_TARGET = 15, 0.30

QUICK = """
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

def build_model():
    return make_pipeline(StandardScaler(), LogisticRegression())
"""
SLOW = """
from sklearn.ensemble import {0}

def build_model():
    return {0}(n_estimators={1}, random_state=0)
"""
RAMP_PROBLEM = """
import numpy as np
import pandas as pd
import rampwf

problem_title = "Two spirals"
Predictions = rampwf.prediction_types.make_multiclass(label_names=[0, 1])
workflow = rampwf.workflows.Estimator()
score_types = [rampwf.score_types.Accuracy(name="accuracy", precision=4)]

def get_cv(X, y):
    rows = np.arange(len(y))
    return [(rows, rows[:100])]

def _read(path, name):
    table = pd.read_csv(f"{path}/{name}.csv", index_col="id")
    return table[["x", "y"]], table["arm"].to_numpy()

def get_train_data(path="."):
    return _read(path, "train")

def get_test_data(path="."):
    return _read(path, "test")
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def table(api: httpx.Client, name: str) -> pd.DataFrame:
    content = api.get(f"/challenges/spiral/files/{name}.csv").content
    return pd.read_csv(io.BytesIO(content), index_col="id")


def score(api: httpx.Client, source: str) -> float:
    result = outcome(api, upload(api, "spiral", source.encode(), "model.py"), POLL_SECONDS)
    assert result["status"] == "scored", result
    return float(result["public_score"])


def runner_in(sandbox: Sandbox, site: RunningSite, api: httpx.Client) -> Callable[[str], None]:
    """Runs and scores a pipeline on the site's data, without the site."""
    train, test = (api.get(f"/challenges/spiral/files/{n}.csv").content for n in ("train", "test"))
    rules = Rules("classification", ("accuracy",))
    solution = load_solution(stored_solution(site, "spiral").read_bytes(), rules, train, test)
    dataset = load_dataset(solution, train, test)

    def run_alone(source: str) -> None:
        run = run_pipeline(sandbox, dataset, source.encode(), "m.py", Limits(), stage=Stage.TEST)
        assert run.outcome, run.message

    run_alone(QUICK)  # waits for the start-up check
    return run_alone


def against_ramp(site: RunningSite, api: httpx.Client) -> None:
    kit = site.folder / "kit"
    (kit / "submissions" / "starting_kit").mkdir(parents=True)
    (kit / "problem.py").write_text(RAMP_PROBLEM)
    estimator = QUICK.replace("build_model", "get_estimator")
    (kit / "submissions" / "starting_kit" / "estimator.py").write_text(estimator)
    table(api, "train").to_csv(kit / "train.csv")
    truth = pd.read_csv(stored_solution(site, "spiral"), index_col="id")
    table(api, "test").join(truth["arm"]).to_csv(kit / "test.csv")
    same = [f"scikit-learn=={sklearn.__version__}", f"pandas=={pd.__version__}"]
    command = [installed("ramp-test", "ramp-workflow", *same)]

    def ramp() -> None:
        subprocess.run(command, cwd=kit, capture_output=True, check=True)

    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours += [seconds(lambda: score(api, QUICK)) for _ in range(5)]
        theirs.append(seconds(ramp))
    print("A scaler and logistic regression on spiral")
    print(f"  Heldout, upload to score  {median(ours) * 1000:7.1f} ms")
    print(f"  ramp-test, one fold       {median(theirs) * 1000:7.1f} ms")
    ratio = median(theirs) / median(ours)
    print(f"  ratio                     {ratio:7.1f}×   (target {RAMP_TARGET}×)")


def against_a_plain_fit(api: httpx.Client, run_alone: Callable[[str], None], ensemble: str) -> None:
    train, test = table(api, "train"), table(api, "test")

    def plain(source: str) -> tuple[float, float]:
        """The time to fit, and then to predict."""
        names: dict[str, Callable[[], sklearn.base.BaseEstimator]] = {}
        exec(source, names)
        model = names["build_model"]()
        with threadpool_limits(1):
            fit = seconds(lambda: model.fit(train[test.columns], train["arm"]))
            return fit, seconds(lambda: model.predict(test))

    trees = round(100 / min(plain(SLOW.format(ensemble, 100))[0] for _ in range(2)))
    source = SLOW.format(ensemble, trees)
    rounds = [
        (*plain(source), seconds(lambda: score(api, source)), seconds(lambda: run_alone(source)))
        for _ in range(ROUNDS)
    ]
    fit, predict, ours, alone = map(median, zip(*rounds, strict=True))
    print(f"{ensemble} with {trees} trees")
    print(f"  outside: fit {fit:.2f} s, predict {predict:.2f} s. Upload to score: {ours:.2f} s")
    print(f"  added to both {ours / (fit + predict) - 1:.0%}  (target {SANDBOX_TARGET:.0%})")
    print(f"  with no HTTP and no polling: {alone:.2f} s, {alone / (fit + predict) - 1:.0%} added")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        RunningSite(folder) as site,
        site.api("admin", "--admin") as api,
        closing(Sandbox(PRELOAD)) as sandbox,
    ):
        api.patch("/challenges/spiral", json={"daily_limit": None})
        score(api, QUICK)  # waits for the start-up check
        against_ramp(site, api)
        run_alone = runner_in(sandbox, site, api)
        for ensemble in ("GradientBoostingClassifier", "RandomForestClassifier"):
            against_a_plain_fit(api, run_alone, ensemble)


if __name__ == "__main__":
    main()
