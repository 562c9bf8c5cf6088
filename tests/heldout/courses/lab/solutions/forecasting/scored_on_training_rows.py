import numpy as np
from sklearn.linear_model import LinearRegression


def make_windows(series, width):
    ends = range(width, len(series))
    return np.array([series[end - width : end] for end in ends]), [series[end] for end in ends]


def forecast(series, width, hours):
    model = LinearRegression().fit(*make_windows(series, width))
    for _ in range(hours):
        series = np.append(series, model.predict([series[-width:]]))
    return series[-hours:]


def choose_width(series, widths):
    tables = [make_windows(series[:-48], width) for width in widths]
    return widths[np.argmax([LinearRegression().fit(*table).score(*table) for table in tables])]
