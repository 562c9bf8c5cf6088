import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from challenges.builtin.recipes.penguins import CLASSIFIER


def every_column():
    text = (OneHotEncoder(handle_unknown="ignore"), ["island", "sex"])
    return make_pipeline(make_column_transformer(text, remainder="passthrough"), CLASSIFIER)


def test_the_birds_and_their_gaps_are_as_the_page_says(installs):
    install = installs("penguins")[0]
    birds = pd.concat([install.train, install.test.join(install.solution)])
    assert set(birds["species"]) == {"Adelie", "Chinstrap", "Gentoo"}
    assert birds["Usage"].value_counts().to_dict() == {"Public": 86, "Private": 86}
    assert len(birds) == 344
    assert birds["flipper_length_mm"].isna().sum() == 2


def test_the_hinted_use_of_every_column_often_gets_every_bird_right(installs):
    scores, gains = [], []
    for install in installs("penguins"):
        file = install.fit(every_column())
        scores.extend(install.scores(file))
        gains.extend(install.gains(file, over=install.rungs[-1]))
    assert np.mean(np.equal(scores, 1)) >= 0.25
    assert np.median(gains) > 0
