"""One simulated team, which gets better with each try."""

from collections import Counter
from io import BytesIO
from random import Random

import pandas as pd
from django.urls import reverse

from heldout.demo.browser import Browser
from heldout.demo.modelling import predict

NICKNAMES = (
    *["Gradient Descendants", "The Overfitters", "Random Florists", "Naive Baes", "Kernel Panic"],
    *["Mean Squared Terror", "Lasso Wranglers", "Nearest Neighbours", "Lost in Latent Space"],
    *["The Outliers", "Epoch Fail", "Confusion Matrix", "Softmax Snacks", "Bias & Variance"],
    *["Tree Huggers", "Dropout Club", "Local Minimum", "Support Vectors", "Null Hypothesis"],
    *["Early Stoppers", "Sigmoid Squad", "Feature Creatures", "One Hot Mess", "Bagging Rights"],
)
TRIES_TO_LEARN = 4


class SimulatedTeam:
    def __init__(self, site_url: str, nickname: str) -> None:
        self._browser = Browser(site_url)
        self._nickname = nickname
        self._luck = Random()
        self._talent = self._luck.uniform(0.25, 1.3)
        self._tries: Counter[str] = Counter()

    def join(self, join_token: str) -> None:
        self._browser.fill_in(
            reverse("join_workshop", args=[join_token]), {"nickname": self._nickname}
        )

    def submit(self, slug: str) -> None:
        train, test = self._download(slug, "train.csv"), self._download(slug, "test.csv")
        skill = min(1, self._talent * (self._tries[slug] + 0.5) / TRIES_TO_LEARN)
        content = predict(train, test, skill, self._luck).to_csv().encode()
        self._browser.upload(reverse("upload", args=[slug]), "simulated.csv", content)
        self._tries[slug] += 1

    def _download(self, slug: str, name: str) -> pd.DataFrame:
        content = self._browser.get(reverse("download", args=[slug, name]))
        return pd.read_csv(BytesIO(content), index_col="id")
