"""How often the hints miss a planted mistake, and how often they blame a model that made none.

Run: python -m benchmarks.hints [SECRETS]
"""

import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from io import BytesIO

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from challenges.builtin import BUILTINS
from grader.blueprint import Blueprint
from grader.grading import grade
from grader.metrics.metric import Array
from grader.outcomes import Scored
from grader.solution import load_solution

ORDER, SWAP, ONE_CLASS, MEAN = "out of order", "swapped", "one class", "worse than the mean"
_WORDS = {
    "Your rows are probably": ORDER,
    "Your labels look": SWAP,
    "You predict": ONE_CLASS,
    "This scores worse": MEAN,
}
_NUMBER_MODELS = (Ridge(), DecisionTreeRegressor(max_depth=3), KNeighborsRegressor(1))
MODELS: dict[str, tuple[BaseEstimator, ...]] = {
    "classification": (
        LogisticRegression(),
        DecisionTreeClassifier(max_depth=3, random_state=0),
        KNeighborsClassifier(1),
    ),
    "regression": _NUMBER_MODELS,
    "forecasting": _NUMBER_MODELS,
    "clustering": tuple(KMeans(k, n_init=1, random_state=0) for k in (2, 4, 8)),
}


class Trial:
    """One install's draw of a built-in challenge."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.rules = blueprint.rules
        self.solution = load_solution(
            blueprint.solution, self.rules, blueprint.train, blueprint.test
        )
        self.train, self.test, self.truth = (
            pd.read_csv(BytesIO(file), index_col="id")
            for file in (blueprint.train, blueprint.test, blueprint.solution)
        )
        self.target = self.solution.target
        self.rungs = [pd.read_csv(BytesIO(rung.predictions)) for rung in blueprint.baselines]

    def hint(self, predictions: Array) -> str | None:
        """Which one they get. A file that is refused gets none."""
        file = pd.DataFrame({self.target: predictions}, index=self.test.index).to_csv()
        outcome = grade(self.solution, file.encode())
        hints = outcome.hints if isinstance(outcome, Scored) else ()
        return next(
            (kind for start, kind in _WORDS.items() if "".join(hints).startswith(start)), None
        )

    def honest(self) -> Iterator[Array]:
        """The baselines, and simple models on all columns and on single ones, useless ones too."""
        yield from (rung[self.target].to_numpy() for rung in self.rungs)
        numbers = self._numbers()
        known, asked = numbers[: len(self.train)], numbers[len(self.train) :]
        singles = [[place] for place in range(min(numbers.shape[1], 3))]
        for columns in [list(range(numbers.shape[1])), *(singles if len(singles) > 1 else [])]:
            for model in MODELS[self.rules.task]:
                model.fit(known[:, columns], self.train.get(self.target))
                yield model.predict(asked[:, columns])

    def mistakes(self, rng: np.random.Generator) -> Iterator[tuple[str, Array]]:
        """Each planted in the best baseline."""
        best = self.rungs[-1][self.target].to_numpy()
        yield ORDER, rng.permutation(best)
        if self.rules.task == "classification":
            classes, codes = np.unique(best, return_inverse=True)
            yield SWAP, classes[::-1][codes]
            yield ONE_CLASS, np.full(len(best), self.train[self.target].mode()[0])
        elif self.rules.task != "clustering":
            yield MEAN, best + 3 * self.train[self.target].std()

    def is_true(self, hint: str, predictions: Array) -> bool:
        """Of an honest model. Judged on the private rows, which no hint sees."""
        private = (self.truth.Usage == "Private").reindex(self.test.index).to_numpy()
        if hint == ONE_CLASS:
            return bool(pd.Series(predictions[private]).value_counts(normalize=True).max() > 0.98)
        if hint == MEAN:
            truth = self.truth[self.target].reindex(self.test.index).to_numpy()[private]
            power = 1 if self.rules.metrics[0] == "mae" else 2
            own, mean = (
                (abs(truth - guess) ** power).mean()
                for guess in (predictions[private], self.train[self.target].mean())
            )
            return bool(own > mean)
        return False

    def _numbers(self) -> Array:
        """Scaled. Text becomes codes, which keep the order of dates."""
        both = pd.concat([self.train[self.test.columns], self.test])
        text = both.select_dtypes(exclude="number").columns
        both = both.assign(**{name: pd.factorize(both[name], sort=True)[0] for name in text})
        return np.asarray(((both - both.mean()) / both.std()).fillna(0))


def main(secrets: int) -> None:
    totals: Counter[str] = Counter()
    for slug, draw in BUILTINS.items():
        counts: Counter[str] = Counter()
        for secret in range(secrets):
            trial = Trial(draw(rng := np.random.default_rng(secret)))
            for predictions in trial.honest():
                counts["honest models"] += 1
                if hint := trial.hint(predictions):
                    counts[
                        f"{hint}: {'true' if trial.is_true(hint, predictions) else 'FALSE'}"
                    ] += 1
            for mistake, predictions in trial.mistakes(rng):
                counts[
                    f"{mistake}: {'found' if trial.hint(predictions) == mistake else 'MISSED'}"
                ] += 1
        print(slug, dict(sorted(counts.items())))
        totals += counts
    print("all", dict(sorted(totals.items())))


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
