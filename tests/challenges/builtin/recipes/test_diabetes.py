import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler


def submit(install, *steps, threshold=0.5):
    model = make_pipeline(SimpleImputer(), StandardScaler(), *steps)
    return install.fit(FixedThresholdClassifier(model, threshold=threshold))


def test_saying_no_is_as_accurate_as_the_page_says(installs):
    install = installs("diabetes")[0]
    assert install.scores(install.rungs[0], "accuracy") == pytest.approx(0.84, abs=0.005)


def test_the_hinted_class_weights_help(installs):
    for install in installs("diabetes"):
        weighted = submit(install, LogisticRegression(class_weight={0: 1, 1: 3}))
        assert install.gains(weighted, over=install.rungs[1]).min() > 0


def test_the_hinted_threshold_draws_level_and_splines_usually_gain_more(installs):
    level, further = [], []
    for install in installs("diabetes"):
        straight = submit(install, LogisticRegression(), threshold=0.3)
        curved = submit(install, SplineTransformer(), LogisticRegression(), threshold=0.3)
        level.extend(install.gains(straight, over=install.rungs[-1]))
        further.extend(install.gains(curved, over=install.rungs[-1]))
    assert np.mean(level) == pytest.approx(0, abs=0.01)
    assert np.median(further) > 0


def test_gaps_stay_gaps_and_whole_numbers_stay_whole(installs):
    install = installs("diabetes")[0]
    pressures = {line.split(b",")[5] for line in install.publication.train.splitlines()[1:]}
    assert {pressure for pressure in pressures if not pressure.isdigit()} == {b""}
