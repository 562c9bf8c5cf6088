import pytest

from challenges import files
from challenges.authoring import builtins
from challenges.authoring.builtins import install_builtins, secret_generator
from challenges.authoring.editing import edit_challenge
from challenges.models import Challenge


@pytest.fixture(autouse=True)
def _two_builtins(db, monkeypatch):
    two = {slug: builtins.BUILTINS[slug] for slug in ("weather", "page-views")}
    monkeypatch.setattr(builtins, "BUILTINS", two)


def test_a_builtin_that_was_edited_or_deleted_stays_so():
    assert len(list(install_builtins())) == 2
    Challenge.objects.get(slug="weather").delete()
    kept = edit_challenge(Challenge.objects.get(), {"title": "Mine", "slug": "mine"})
    solution = files.read(kept.revision.solution.name)

    assert list(install_builtins()) == []

    assert [(c.slug, c.title) for c in Challenge.objects.all()] == [("mine", "Mine")]
    assert files.read(Challenge.objects.get().revision.solution.name) == solution


def test_draws_follow_from_the_secret_and_the_purpose(settings):
    first = secret_generator("weather").random()
    assert secret_generator("weather").random() == first
    assert secret_generator("spiral").random() != first
    settings.SECRET_KEY = "another install"
    assert secret_generator("weather").random() != first
