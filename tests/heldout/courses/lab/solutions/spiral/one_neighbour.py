"""It learns the noise, and is about as good as one deep tree."""

from sklearn.neighbors import KNeighborsClassifier


def build_model():
    return KNeighborsClassifier(n_neighbors=1)
