import math
import statistics


def rmse(y_true, y_pred):
    return math.dist(y_true, y_pred) / math.sqrt(len(y_true))


def mae(y_true, y_pred):
    return statistics.fmean(abs(true - guess) for true, guess in zip(y_true, y_pred, strict=True))


def r2(y_true, y_pred):
    mean = [statistics.fmean(y_true)] * len(y_true)
    return 1 - (math.dist(y_true, y_pred) / math.dist(y_true, mean)) ** 2
