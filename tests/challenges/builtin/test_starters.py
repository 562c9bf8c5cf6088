import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view


def run(starter, install):
    names = {}
    exec(starter, names)
    model = names["build_model"]()
    if "WIDTH" not in names:
        return install.fit(model)
    width, series = names["WIDTH"], list(install.train[install.target])
    model.fit(sliding_window_view(series[:-1], width), series[width:])
    for _ in range(len(install.test)):
        series.extend(model.predict([series[-width:]]))
    return install.upload(series[len(install.train) :])


@pytest.fixture
def starter(slug, installs):
    return installs(slug)[0].blueprint.starter


def test_the_starter_reaches_the_lowest_rung_and_leaves_the_top_one(starter, slug, installs):
    for install in installs(slug):
        predictions = run(starter, install)
        assert install.gains(predictions, over=install.rungs[0]).min() >= 0
        assert np.all(install.gains(install.rungs[-1], over=predictions) > 0)


def test_the_starter_is_short_and_has_one_comment(starter):
    lines = starter.splitlines()
    assert 5 <= len(lines) <= 15
    assert max(map(len, lines)) <= 72
    assert sum("#" in line for line in lines) == 1
