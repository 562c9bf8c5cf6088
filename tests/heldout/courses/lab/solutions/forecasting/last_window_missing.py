import numpy as np
from sklearn.linear_model import LinearRegression


def make_windows(series, width):
    ends = range(width, len(series) - 1)
    return np.array([series[end - width : end] for end in ends]), [series[end] for end in ends]


def forecast(series, width, hours):
    model = LinearRegression().fit(*make_windows(series, width))
    for _ in range(hours):
        series = np.append(series, model.predict([series[-width:]]))
    return series[-hours:]


def choose_width(series, widths):
    errors = [np.linalg.norm(forecast(series[:-48], width, 48) - series[-48:]) for width in widths]
    return widths[np.argmin(errors)]
