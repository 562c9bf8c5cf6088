import pandas as pd
import pytest
from sklearn.linear_model import HuberRegressor, LinearRegression, RANSACRegressor


def line(model, rows):
    model.fit(rows[["total_views"]], rows["cpu_percent"])
    fitted = getattr(model, "estimator_", model)
    return fitted.coef_[0], fitted.intercept_


def is_outlier(rows):
    return (rows["cpu_percent"] - (0.11 * rows["total_views"] + 0.72)).abs() > 6


def ransac():
    return RANSACRegressor(residual_threshold=10, random_state=0)


def test_the_total_is_the_sum_of_the_pages(installs):
    train = installs("cpu-load")[0].train
    assert train.loc[:, "home":"checkout"].sum(axis=1).equals(train["total_views"])


def test_outliers_come_at_night_and_in_the_training_rows_alone(installs):
    for install in installs("cpu-load"):
        train, test = install.train, install.test.join(install.solution)
        assert is_outlier(train).equals(train["hour"].isin([2, 3]))
        assert not is_outlier(test).any()
        assert set(test["hour"]) == set(range(24))
        assert pd.concat([train, test])["cpu_percent"].between(0, 100).all()


def test_a_robust_fit_recovers_the_line_and_a_plain_one_does_not(installs):
    for install in installs("cpu-load"):
        slope, intercept = line(ransac(), install.train)
        assert slope == pytest.approx(0.11, abs=0.001)
        assert intercept == pytest.approx(0.72, abs=0.2)
        assert line(HuberRegressor(), install.train)[0] == pytest.approx(0.11, abs=0.003)
        assert line(LinearRegression(), install.train)[0] < 0.09


def test_both_hinted_ways_of_dropping_the_backups_beat_the_top_rung(installs):
    for install in installs("cpu-load"):
        slope, intercept = line(LinearRegression(), install.train.query("hour not in (2, 3)"))
        by_hand = install.upload(slope * install.test["total_views"] + intercept)
        for file in (by_hand, install.fit(ransac(), "total_views")):
            assert install.gains(file, over=install.rungs[-1]).min() > 0
            assert install.scores(file) == pytest.approx(1, abs=0.06)
