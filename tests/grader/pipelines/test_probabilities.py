import pytest

from tests.grader.pipelines.building import building, builtin, error, score, source

MEASURES = "make_column_transformer((SimpleImputer(), ['bill_length_mm', 'bill_depth_mm']))"


def on_diabetes(model):
    return building(f"make_pipeline(SimpleImputer(), StandardScaler(), {model})")


def test_predict_proba_serves_both_metrics(run):
    result = run(builtin("diabetes", "roc_auc", "log_loss"), on_diabetes("LogisticRegression()"))
    assert score(result) > 0.75
    assert result.outcome.public["log_loss"] == pytest.approx(result.training["log_loss"], abs=0.05)


def test_decision_function_serves_auc(run):
    result = run(builtin("diabetes", "roc_auc", "log_loss"), on_diabetes("LinearSVC()"))
    assert score(result) > 0.75
    assert result.outcome.public["log_loss"] is result.training["log_loss"] is None
    assert "decision_function" in result.notes[0]


def test_decision_function_serves_auc_for_three_classes(run):
    model = building(f"make_pipeline({MEASURES}, RidgeClassifier())")
    assert score(run(builtin("penguins", "roc_auc"), model)) > 0.9


def test_log_loss_needs_probabilities(run):
    message = error(run(builtin("diabetes", "log_loss"), on_diabetes("LinearSVC()")))
    assert "Log loss needs probabilities" in message


def test_columns_are_matched_to_classes_through_the_model(run):
    rotated = source(f"""
        class Rotated:
            def fit(self, X, y):
                self.inner = make_pipeline({MEASURES}, GaussianNB()).fit(X, y)
                self.classes_ = np.roll(self.inner.classes_, 1)

            def predict_proba(self, X):
                return np.roll(self.inner.predict_proba(X), 1, axis=1)

        model = Rotated()
    """)
    dataset = builtin("penguins", "log_loss")
    plain = run(dataset, building(f"make_pipeline({MEASURES}, GaussianNB())"))
    assert score(run(dataset, rotated)) == score(plain) < 0.4


def test_a_column_is_needed_for_each_class(run):
    one_column = source("""
        class Half(DummyClassifier):
            def predict_proba(self, X):
                return np.full(len(X), 0.5)

        model = Half()
    """)
    assert "each of the 2 classes" in error(run(builtin("diabetes", "roc_auc"), one_column))
