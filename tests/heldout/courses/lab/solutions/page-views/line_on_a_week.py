"""The spikes mislead it, which leaves it a little worse than repeating the last week."""

from sklearn.linear_model import LinearRegression

WIDTH = 168


def build_model():
    return LinearRegression()
