from functools import cache
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from challenges.builtin import BUILTINS
from challenges.builtin.recipe import fitting
from grader.grading import grade
from grader.metrics import METRICS
from grader.outcomes import Scored
from grader.publishing import prepare

SECRETS = range(4)


class Install:
    """A built-in challenge as one install publishes it."""

    def __init__(self, slug, secret):
        self.blueprint = blueprint = BUILTINS[slug](np.random.default_rng(secret))
        files = blueprint.train, blueprint.test, blueprint.solution
        self.publication = prepare(*files, blueprint.rules)
        self.train, self.test, self.solution = (
            pd.read_csv(BytesIO(file), index_col="id") for file in files
        )
        self.target = self.solution.columns[0]
        self.ranking = METRICS[blueprint.rules.metrics[0]]
        self.rungs = [baseline.predictions for baseline in blueprint.baselines]
        self.grade = cache(self._grade)

    def upload(self, predictions):
        return pd.DataFrame({self.target: predictions}, index=self.test.index).to_csv().encode()

    def fit(self, model, *columns):
        """The file that the model predicts, from the named columns or else from all."""
        return self.upload(fitting(model, *columns)(self.train, self.test))

    def _grade(self, file):
        outcome = grade(self.publication.loaded, file)
        assert isinstance(outcome, Scored), outcome
        return outcome

    def scores(self, file, metric=None):
        """The public and the private one."""
        outcome, name = self.grade(file), metric or self.ranking.name
        return np.array([outcome.public[name], outcome.private[name]])

    def gains(self, file, over):
        difference = self.scores(file) - self.scores(over)
        return difference if self.ranking.higher_is_better else -difference


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On a busy machine, OpenMP's waiting threads make small fits many times slower."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def installs():
    return cache(lambda slug: [Install(slug, secret) for secret in SECRETS])


@pytest.fixture(params=list(BUILTINS))
def slug(request):
    return request.param
