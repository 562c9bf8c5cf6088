from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier


def build_model():
    return GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [5, 15, 45, 100]}, cv=3)
