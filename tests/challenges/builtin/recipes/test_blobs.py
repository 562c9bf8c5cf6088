import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score


def best_k_means(train):
    models = (KMeans(count, n_init=10, random_state=0).fit(train) for count in range(2, 13))
    return max(models, key=lambda model: silhouette_score(train, model.labels_))


def test_the_number_of_blobs_varies_and_is_not_told(installs):
    draws = installs("blobs")
    assert len({install.solution["taste"].nunique() for install in draws}) > 1
    texts = {
        (blueprint.description, blueprint.starter, *(rung.hint for rung in blueprint.baselines))
        for blueprint in (install.blueprint for install in draws)
    }
    assert len(texts) == 1
    assert "taste" not in draws[0].train


def test_the_hinted_search_by_silhouette_finds_the_blobs_and_beats_the_top_rung(installs):
    for install in installs("blobs"):
        found = install.upload(best_k_means(install.train).predict(install.test))
        assert install.scores(found, "ari") == pytest.approx(1)
        assert install.gains(found, over=install.rungs[-1]).min() > 0
