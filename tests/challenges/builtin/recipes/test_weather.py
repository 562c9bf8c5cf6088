from sklearn.ensemble import HistGradientBoostingRegressor


def test_a_year_is_wholly_training_public_or_private(installs):
    for install in installs("weather"):
        usages = install.solution["Usage"].groupby(install.test["year"])
        assert set(usages.nunique()) == {1}
        assert set(install.train["year"]).isdisjoint(install.test["year"])


def test_the_hinted_boosting_beats_the_top_rung(installs):
    for install in installs("weather"):
        model = HistGradientBoostingRegressor(random_state=0)
        boosted = install.fit(model, "min_temp", "day_of_year")
        assert install.gains(boosted, over=install.rungs[-1]).min() > 0
