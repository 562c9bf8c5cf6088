import numpy as np
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.metrics import root_mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from challenges.builtin.recipes.noisy_sine import NOISE, polynomial


def tuned_ridge(degree):
    return make_pipeline(PolynomialFeatures(degree), RidgeCV(alphas=np.geomspace(0.01, 1, 9)))


def test_the_high_degree_learns_the_noise_and_fails_on_new_rows(installs):
    for install in installs("noisy-sine"):
        train = install.train
        recalled = polynomial(LinearRegression())(train, train[["x"]])
        assert root_mean_squared_error(train["y"], recalled) < 0.8 * NOISE
        assert install.scores(install.rungs[0]).min() > 3 * NOISE


def test_the_hinted_lower_degree_and_tuned_penalty_beat_the_top_rung(installs):
    for install in installs("noisy-sine"):
        assert install.gains(install.fit(tuned_ridge(7)), over=install.rungs[-1]).min() > 0
