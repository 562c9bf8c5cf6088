"""How often a model reaches a baseline's eased score on the private board, across install secrets.

Run: python -m benchmarks.thresholds [SECRETS]
"""

import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from importlib import resources
from io import BytesIO
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

from challenges.builtin import BUILTINS
from challenges.builtin.recipes import page_views, spiral
from grader.grading import grade
from grader.outcomes import Scored
from grader.pipelines import PRELOAD, Stage, load_dataset, run_pipeline
from grader.publishing import prepare
from grader.sandbox import Limits, Sandbox
from grader.statistics.noise import STANDARD_ERRORS, allowance

LAB = resources.files("heldout.courses") / "labs" / "evaluating-models"
SOLUTIONS = Path(__file__).parent.parent / "tests/heldout/courses/lab/solutions"
TWIN = "the baseline's twin"
MULTIPLES = (0, 2, 2.5, 3, 3.5)
# The others are a forecast, which has its twin, and clusterings, whose labels cannot be mixed.
MIXABLE = ("diabetes", "weather", "spiral", "penguins", "cpu-load", "noisy-sine", "salaries")
MIXTURES = 5

Shortfalls = dict[tuple[str, str], list[float]]
"""By baseline and model, as `Install.shortfall` gives them."""


class Install:
    def __init__(self, slug: str, secret: int) -> None:
        self.secret = secret
        self.blueprint = drawn = BUILTINS[slug](np.random.default_rng(secret))
        self.publication = prepare(drawn.train, drawn.test, drawn.solution, drawn.rules)
        self.solution = self.publication.loaded
        self.baselines = {baseline.name: baseline.predictions for baseline in drawn.baselines}
        self._allowance = cache(partial(allowance, self.solution))

    def shortfall(self, model: bytes, baseline: bytes) -> float:
        """How far the model's private score is behind, in standard errors of the baseline's."""
        behind = self._merit(baseline) - self._merit(model)
        return STANDARD_ERRORS * behind / self._allowance(baseline).private

    def _merit(self, file: bytes) -> float:
        outcome, metric = grade(self.solution, file), self.solution.metrics[0]
        assert isinstance(outcome, Scored), outcome
        return outcome.private[metric.name] * (1 if metric.higher_is_better else -1)

    def upload(self, predictions: np.ndarray) -> bytes:
        ids = read(self.blueprint.test).index
        return pd.DataFrame({self.solution.target: predictions}, index=ids).to_csv().encode()


def read(file: bytes) -> pd.DataFrame:
    return pd.read_csv(BytesIO(file), index_col="id")


def spiral_twin(install: Install, baseline: str) -> bytes:
    """Half a turn swaps the arms, so the model turned likewise is exactly as good."""
    rung = next(rung for rung in spiral.RECIPE.rungs if rung.name == baseline)
    turned = rung.predict(read(install.blueprint.train), -read(install.blueprint.test))
    return install.upload(1 - turned)


def page_views_twin(install: Install, baseline: str) -> bytes:
    """The same rule, on the same website's past with other noise."""
    rung = next(rung for rung in page_views.RECIPE.rungs if rung.name == baseline)
    noise = page_views._noise(page_views.WEEKS * page_views.WEEK, other_luck(install))
    with mock.patch.object(page_views, "_noise", return_value=noise):
        files = page_views.draw_files(np.random.default_rng(install.secret))
    return install.upload(rung.predict(read(files.train), read(files.test)))


TWINS = {"spiral": spiral_twin, "page-views": page_views_twin}


def other_luck(install: Install) -> np.random.Generator:
    return np.random.default_rng([install.secret, 1])


def challenge_parts() -> list[dict]:
    parts = tomllib.loads((LAB / "assignment.toml").read_text(encoding="utf-8"))["parts"]
    return [part for part in parts if part["kind"] == "challenge"]


def pipelines(sandbox: Sandbox, install: Install, slug: str) -> Iterator[tuple[str, bytes]]:
    """The predictions of the starter, and of each solution to that part."""
    dataset = load_dataset(install.solution, install.publication.train, install.publication.test)
    sources = {path.stem: path.read_bytes() for path in sorted((SOLUTIONS / slug).glob("*.py"))}
    for name, source in {**sources, "starter": install.blueprint.starter.encode()}.items():
        run = run_pipeline(sandbox, dataset, source, "model.py", Limits(), stage=Stage.TEST)
        assert run.predictions, f"{name}: {run.message}"
        yield name, run.predictions


def measure_part(sandbox: Sandbox, part: dict, secrets: Iterable[int]) -> Shortfalls:
    shortfalls = defaultdict(list)
    for secret in secrets:
        install = Install(part["challenge"], secret)
        models = dict(pipelines(sandbox, install, part["slug"]))
        for baseline in (step["baseline"] for step in part["steps"]):
            twin = TWINS[part["challenge"]](install, baseline)
            for name, model in {**models, TWIN: twin}.items():
                shortfall = install.shortfall(model, install.baselines[baseline])
                shortfalls[baseline, name].append(shortfall)
    return shortfalls


def measure_mixtures(slug: str, secrets: Iterable[int]) -> Shortfalls:
    """A coin gives each row's two best baselines to two new models, which are thus equally good."""
    shortfalls = defaultdict(list)
    for secret in secrets:
        install = Install(slug, secret)
        *_, second, best = install.baselines.values()
        shortfalls[slug, "the next baseline down"].append(install.shortfall(second, best))
        pair = np.hstack([read(second), read(best)])
        rng = other_luck(install)
        for _ in range(MIXTURES):
            one, other = map(install.upload, rng.permuted(pair, axis=1).T)
            shortfalls[slug, "an equal mixture"].append(install.shortfall(one, other))
    return shortfalls


def passing(shortfalls: list[float], multiple: float = STANDARD_ERRORS) -> float:
    return float(np.mean(np.array(shortfalls) <= multiple))


def report(shortfalls: Shortfalls) -> None:
    for (baseline, model), values in shortfalls.items():
        shares = "".join(f"{passing(values, multiple):8.1%}" for multiple in MULTIPLES)
        print(f"{baseline:20}{model:24}{shares}{np.median(values):8.1f}", flush=True)


def main(secrets: range) -> None:
    print(f"The share that passes, by standard errors of easing. In use: {STANDARD_ERRORS:g}.")
    print(f"{'':44}{''.join(f'{multiple:8}' for multiple in MULTIPLES)}  behind")
    with closing(Sandbox(PRELOAD)) as sandbox:
        for part in challenge_parts():
            report(measure_part(sandbox, part, secrets))
    for slug in MIXABLE:
        report(measure_mixtures(slug, secrets))


if __name__ == "__main__":
    main(range(int(sys.argv[1]) if sys.argv[1:] else 300))
