import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier


def likelier_arm(points):
    """The best that any model can do: it knows the curve and the noise."""
    radius = np.linspace(0.1, 1.5, 200)[:, None]
    arm = radius * np.hstack([np.cos(2 * np.pi * radius), np.sin(2 * np.pi * radius)])
    densities = [rbf_kernel(points, side * arm, gamma=0.5 / 0.2**2).sum(axis=1) for side in (1, -1)]
    return np.argmax(densities, axis=0)


def test_a_line_a_forest_and_the_ceiling_score_as_documented(installs):
    scores = []
    for install in installs("spiral"):
        ceiling = install.upload(likelier_arm(install.test))
        scores.append([install.scores(f) for f in (install.rungs[0], install.rungs[-1], ceiling)])
    assert np.mean(scores, axis=(0, 2)) == pytest.approx([0.60, 0.77, 0.81], abs=0.015)


def test_the_hinted_dozens_of_neighbours_beat_the_forest(installs):
    for install in installs("spiral"):
        smooth = install.fit(KNeighborsClassifier(36))
        assert install.gains(smooth, over=install.rungs[-1]).min() > 0
