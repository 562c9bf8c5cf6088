import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def calendar(rows):
    times = pd.to_datetime(rows["timestamp"])
    weeks = (times - pd.Timestamp("2025-01-01")) / pd.Timedelta(weeks=1)
    hour_of_week = 24 * times.dt.dayofweek + times.dt.hour
    return np.column_stack([weeks, np.eye(168)[hour_of_week]])


def build_model():
    line = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    return make_pipeline(FunctionTransformer(calendar), line)
