"""The file that the editor starts from. Each works on any table of its task."""

_FOR_ANY_TABLE = """\
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.{module} import {model}
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def build_model():
    numbers = make_column_selector(dtype_include="number")
    text = make_column_selector(dtype_exclude="number")
    fill_and_scale = make_pipeline(SimpleImputer(), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=20)
    columns = ColumnTransformer([
        ("numbers", fill_and_scale, numbers),
        ("text", one_hot, text),
    ])
    last_step = {model}({arguments})
    return make_pipeline(columns, last_step)
"""

CLASSIFICATION_STARTER = _FOR_ANY_TABLE.format(
    module="linear_model", model="LogisticRegression", arguments="max_iter=1000"
)
# A tree stays within the target's range, where a line could give RMSLE a negative value.
REGRESSION_STARTER = _FOR_ANY_TABLE.format(
    module="tree", model="DecisionTreeRegressor", arguments="max_depth=5"
)
CLUSTERING_STARTER = _FOR_ANY_TABLE.format(
    module="cluster", model="KMeans", arguments="n_clusters=2"
)
FORECASTING_STARTER = """\
from sklearn.tree import DecisionTreeRegressor

# The model sees this many past values, and predicts the next one.
# Try a window long enough to hold a pattern that repeats.
WIDTH = 7


def build_model():
    return DecisionTreeRegressor(max_depth=5)
"""
