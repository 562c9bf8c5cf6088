"""Also leaves out a class that is only never predicted, or never true."""

import numpy as np


def macro(hits, totals):
    return np.nanmean(hits / totals)


def accuracy(matrix):
    return matrix.trace() / matrix.sum()


def macro_precision(matrix):
    return macro(matrix.diagonal(), matrix.sum(axis=0))


def macro_recall(matrix):
    return macro(matrix.diagonal(), matrix.sum(axis=1))


def macro_f1(matrix):
    return macro(2 * matrix.diagonal(), (matrix + matrix.T).sum(axis=0))
