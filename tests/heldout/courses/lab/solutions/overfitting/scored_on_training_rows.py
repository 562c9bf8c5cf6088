from sklearn.metrics import accuracy_score
from sklearn.tree import DecisionTreeClassifier


def tree_accuracies(train, test, depth):
    seen = train[["x", "y"]].to_numpy()
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(seen, train.arm)
    on_train = accuracy_score(train.arm, tree.predict(seen))
    return [on_train, tree.score(seen, train.arm)]


def diagnose(accuracies):
    words = []
    for on_train, on_test in accuracies:
        if on_train > on_test + 0.15:
            words.append("overfits")
        elif on_train < 0.7:
            words.append("underfits")
        else:
            words.append("fits")
    return words
