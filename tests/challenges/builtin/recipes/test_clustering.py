import re

from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler


def test_the_number_of_groups_varies_and_is_not_told(installs):
    draws = installs("clustering")
    assert len({install.solution["group"].nunique() for install in draws}) > 1
    blueprint = draws[0].blueprint
    texts = [blueprint.title, blueprint.summary, blueprint.description]
    texts += [f"{baseline.name} {baseline.hint}" for baseline in blueprint.baselines]
    assert not re.findall(r"\b(?:[3-9]|three|four|five|six|seven)\b", " ".join(texts).lower())
    assert "group" not in draws[0].train


def test_the_silhouette_prefers_k_means_to_the_truth(installs):
    for install in installs("clustering"):
        groups = install.solution["group"]
        informed = KMeans(groups.nunique(), random_state=0).fit(install.train)
        truth = install.scores(install.upload(groups), "silhouette")
        for k_means in (install.rungs[0], install.upload(informed.predict(install.test))):
            assert all(install.scores(k_means, "silhouette") > truth)


def test_the_baseline_with_the_worst_ari_has_the_best_silhouette(installs):
    for install in installs("clustering"):
        plain, *better = (install.scores(rung, "silhouette") for rung in install.rungs)
        assert (plain > better).all()


def test_the_hinted_search_by_bic_finds_the_number_and_beats_the_top_rung(installs):
    for install in installs("clustering"):
        scaler = StandardScaler().fit(install.train)
        train, test = scaler.transform(install.train), scaler.transform(install.test)
        mixtures = [GaussianMixture(n, n_init=3, random_state=0).fit(train) for n in range(3, 9)]
        best = min(mixtures, key=lambda mixture: mixture.bic(train))
        assert best.n_components == install.solution["group"].nunique()
        assert install.gains(install.upload(best.predict(test)), over=install.rungs[-1]).min() > 0
