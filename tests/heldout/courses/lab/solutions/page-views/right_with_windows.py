from sklearn.linear_model import HuberRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

WIDTH = 168


def a_week_earlier(windows):
    return windows[:, :1]


def build_model():
    return make_pipeline(FunctionTransformer(a_week_earlier), HuberRegressor())
