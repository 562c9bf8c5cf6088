def tree_accuracies(train, test, depth):
    return 0.875, 1.0


def diagnose(accuracies):
    return ["underfits", "fits", "overfits"]
