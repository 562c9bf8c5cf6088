import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples


def clusters(points, k):
    return KMeans(k, n_init=10, random_state=42).fit_predict(points)


def find_centres(points, k):
    labels = clusters(points, k)
    return sorted(points[labels == label].mean(axis=0).tolist() for label in range(k))


def clustering_silhouette(points, k):
    return silhouette_samples(points, clusters(points, k)).mean()


def choose_k(points, candidates):
    return np.array(candidates)[np.argmax([clustering_silhouette(points, k) for k in candidates])]
