import numpy as np


def rmse(y_true, y_pred):
    return np.sqrt(np.mean((y_true - y_pred) ** 2))


def mae(y_true, y_pred):
    return np.mean(abs(y_true - y_pred))


def r2(y_true, y_pred):
    return np.corrcoef(y_true, y_pred)[0, 1] ** 2
