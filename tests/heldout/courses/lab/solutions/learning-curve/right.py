import numpy as np
from sklearn.metrics import root_mean_squared_error


def learning_curve(train, test, sizes):
    scores = np.zeros(len(sizes))
    for place, size in enumerate(sizes):
        rows = train[:size]
        line = np.poly1d(np.polyfit(rows.min_temp, rows.max_temp, 1))
        scores[place] = root_mean_squared_error(test.max_temp, line(test.min_temp))
    return scores
