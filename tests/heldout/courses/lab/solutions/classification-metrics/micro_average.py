"""Pools all classes' counts, which makes each measure the accuracy."""


def accuracy(matrix):
    return matrix.trace() / matrix.sum()


def macro_precision(matrix):
    return matrix.trace() / matrix.sum(axis=0).sum()


def macro_recall(matrix):
    return matrix.trace() / matrix.sum(axis=1).sum()


def macro_f1(matrix):
    return 2 * matrix.trace() / (matrix + matrix.T).sum()
