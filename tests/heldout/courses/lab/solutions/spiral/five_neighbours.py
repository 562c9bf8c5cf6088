"""Untuned, and about as good as the forest."""

from sklearn.neighbors import KNeighborsClassifier


def build_model():
    return KNeighborsClassifier()
