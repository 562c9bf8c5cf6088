import numpy as np
from sklearn.metrics import accuracy_score


def accuracy(matrix):
    true, predicted = np.indices(matrix.shape).reshape(2, -1)
    return accuracy_score(true, predicted, sample_weight=matrix.ravel())
