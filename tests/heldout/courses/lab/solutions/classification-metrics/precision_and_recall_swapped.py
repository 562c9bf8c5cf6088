"""Takes rows for predictions."""


def per_class(matrix):
    counts = matrix.T.tolist()
    for label, row in enumerate(counts):
        actual, predicted = sum(row), sum(other[label] for other in counts)
        if actual or predicted:
            precision = row[label] / predicted if predicted else 0
            recall = row[label] / actual if actual else 0
            f1 = 2 * precision * recall / (precision + recall) if row[label] else 0
            yield precision, recall, f1


def macro(matrix, which):
    values = [scores[which] for scores in per_class(matrix)]
    return sum(values) / len(values)


def accuracy(matrix):
    return sum(row[label] for label, row in enumerate(matrix)) / sum(map(sum, matrix))


def macro_precision(matrix):
    return macro(matrix, 0)


def macro_recall(matrix):
    return macro(matrix, 1)


def macro_f1(matrix):
    return macro(matrix, 2)
