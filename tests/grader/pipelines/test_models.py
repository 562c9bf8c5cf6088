"""The models that a course uses, each on a built-in challenge."""

import pytest

from grader.grading import grade
from grader.pipelines import Stage, Verdict
from tests.grader.pipelines.building import building, builtin, error, score, source

PENGUIN_COLUMNS = """ColumnTransformer([
    ("numbers", make_pipeline(SimpleImputer(), StandardScaler()),
     ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]),
    ("text", make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()),
     ["island", "sex"]),
])"""
TWO = "[('near', KNeighborsClassifier(25)), ('tree', DecisionTreeClassifier(max_depth=8))]"
NEIGHBOURS = "KNeighborsClassifier(), {'n_neighbors': [1, 25, 40]}, cv=3, n_jobs=-1"


@pytest.mark.parametrize(
    "model",
    [
        "LogisticRegression()",
        "BernoulliNB()",
        "SVC()",
        "MLPClassifier([16], solver='lbfgs')",
        "GradientBoostingClassifier(n_estimators=10)",
    ],
)
def test_columns_are_chosen_by_name_filled_scaled_and_encoded(run, model):
    steps = f"Pipeline([('columns', {PENGUIN_COLUMNS}), ('model', {model})])"
    assert score(run("penguins", building(steps))) > 0.85


@pytest.mark.parametrize(
    "model",
    [
        "DecisionTreeClassifier(max_depth=8)",
        "RandomForestClassifier(20, n_jobs=-1)",
        "HistGradientBoostingClassifier(max_iter=20)",
        "KNeighborsClassifier(25, n_jobs=-1)",
        f"VotingClassifier({TWO}, voting='soft', n_jobs=-1)",
        f"StackingClassifier({TWO}, cv=2, n_jobs=-1)",
        f"GridSearchCV({NEIGHBOURS})",
        f"RandomizedSearchCV({NEIGHBOURS}, n_iter=2)",
    ],
)
def test_models_that_bend_beat_a_line_on_the_spiral(run, model):
    result = run("spiral", building(model))
    assert score(result) > 0.72
    assert result.output == ""


@pytest.mark.parametrize("model", ["RidgeCV(np.logspace(-6, 1))", "LassoCV(max_iter=20_000)"])
def test_a_regularised_polynomial_follows_the_sine(run, model):
    curve = f"make_pipeline(StandardScaler(), PolynomialFeatures(7), StandardScaler(), {model})"
    line = score(run("noisy-sine", building("LinearRegression()")))
    assert score(run("noisy-sine", building(curve))) < 0.7 * line


def test_a_transformer_of_ones_own_is_cloned_and_pickled(run):
    own = source("""
        import pickle

        class Seasons(BaseEstimator, TransformerMixin):
            def __init__(self, year=365.25):
                self.year = year

            def fit(self, X, y=None):
                return self

            def transform(self, X):
                angle = 2 * np.pi * X.pop("day_of_year") / self.year
                return X.assign(sine=np.sin(angle), cosine=np.cos(angle))

        def build_model():
            steps = pickle.loads(pickle.dumps(make_pipeline(Seasons(), LinearRegression())))
            return GridSearchCV(steps, {"seasons__year": [100, 365.25]}, cv=2, n_jobs=-1)
    """)
    assert score(run("weather", own)) < 0.9 * score(run("weather", building("LinearRegression()")))


def test_a_lambda_may_transform_and_change_its_rows_in_place(run):
    steps = "make_pipeline(FunctionTransformer(lambda X: X.pop('min_temp').to_frame()), Ridge())"
    assert score(run("weather", building(steps))) < 4.5


@pytest.mark.parametrize(
    "model",
    [
        "KMeans(k, n_init=5)",
        "GaussianMixture(k, n_init=2)",
        "AgglomerativeClustering(k)",
        "make_pipeline(StandardScaler(), AgglomerativeClustering(k))",
    ],
)
def test_clusterers_find_the_blobs(run, model):
    groups = len(set(builtin("blobs").solution.public.truth.values))
    result = run("blobs", building(model.replace("(k", f"({groups}")))
    assert score(result) > 0.5
    assert result.outcome.public["ari"] > 0.95
    assert result.training == {"silhouette": pytest.approx(score(result), abs=0.05), "ari": None}
    assert any("fit_predict" in note for note in result.notes) == ("Agglomerative" in model)


def test_too_many_clusters_warn_in_a_check_and_fail_on_the_test_rows(run):
    check = run("blobs", building("KMeans(30)"), stage=Stage.CHECK)
    assert check.training["silhouette"] is None
    assert "from 2 to 20 clusters" in check.notes[0]
    assert "cannot be scored. The silhouette needs" in error(run("blobs", building("KMeans(30)")))


def test_a_run_has_its_scores_time_output_and_a_file_that_scores_the_same(run):
    result = run("weather", source("print('héllo')\nmodel = DecisionTreeRegressor()"))
    assert result.training["rmse"] < 0.1 < 3 < score(result)
    assert 0 < result.seconds < 10
    assert result.output == "héllo\n"
    assert grade(builtin("weather").solution, result.predictions) == result.outcome


def test_predictions_keep_every_digit(run):
    result = run("cpu-load", building("DummyRegressor(strategy='constant', constant=1 / 3)"))
    assert float(result.predictions.split(b",")[-1]) == 1 / 3


def test_a_check_stops_after_the_training_rows(run):
    check = run("spiral", building("DecisionTreeClassifier()"), stage=Stage.CHECK)
    assert (check.verdict, check.training) == (Verdict.OK, {"accuracy": 1.0})
    assert check.predictions is check.outcome is None
