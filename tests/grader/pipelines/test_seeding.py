import pytest

from tests.grader.pipelines.building import building, score, source


def test_whatever_is_unseeded_gives_the_same_predictions_twice(run):
    unseeded = source("""
        import random
        from scipy.stats import uniform

        def shake(X):
            generators = np.random, np.random.default_rng(), np.random.RandomState(), random
            return X + sum(generator.random() for generator in generators) + hash("x") % 100

        forest = RandomForestRegressor(3, n_jobs=-1)
        steps = Pipeline([("shake", FunctionTransformer(shake)), ("forest", forest)])
        rival = ExtraTreesRegressor(3, bootstrap=True)
        space = {"forest": [forest, rival], "forest__max_samples": uniform(0.2, 0.7)}
        model = RandomizedSearchCV(steps, space, n_iter=3, cv=KFold(2, shuffle=True), n_jobs=-1)
    """)
    first, second = run("cpu-load", unseeded), run("cpu-load", unseeded)
    assert score(first) == score(second)
    assert first.predictions == second.predictions


def test_unseeded_twins_still_differ_from_each_other(run):
    twins = source("""
        print(np.random.default_rng().random() != np.random.default_rng().random())
        X, y = np.arange(50)[:, None], np.arange(50)
        one, other = (ExtraTreesRegressor(1, max_depth=2).fit(X, y).predict(X) for _ in "ab")
        print((one != other).any())
        model = Ridge()
    """)
    assert run("cpu-load", twins).output == "True\nTrue\n"


@pytest.mark.parametrize(
    "model",
    ["ExtraTreesRegressor(2, random_state={})", "np.random.seed({}) or ExtraTreesRegressor(2)"],
)
def test_a_seed_of_ones_own_counts(run, model):
    one, other = (score(run("cpu-load", building(model.format(seed)))) for seed in (1, 2))
    assert one != other
