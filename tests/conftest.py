from datetime import UTC, datetime, timedelta

import pytest
from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from challenges.models.board import derived
from tests.people import Person
from tests.running_site import RunningSite
from tests.servers import Postgres
from tests.toy import make_toy


@pytest.fixture(autouse=True)
def _empty_caches():
    cache.clear()
    derived.cache_clear()  # a rolled-back database hands out the same ids and versions again


@pytest.fixture
def student(db):
    return Person("student")


@pytest.fixture
def rival(db):
    return Person("rival")


@pytest.fixture
def instructor(db):
    return Person("instructor", is_staff=True)


@pytest.fixture
def stored_files():
    """A function that lists the files stored since the test began."""

    def everything():
        return {path for path in settings.DATA_FOLDER.files.rglob("*") if path.is_file()}

    before = everything()
    return lambda: everything() - before


@pytest.fixture
def wait(monkeypatch):
    """All but stops the clock, and gives a function that moves it on."""
    now = [datetime(2030, 1, 1, 9, tzinfo=UTC)]

    def ticking():
        now[0] += timedelta(microseconds=1)
        return now[0]

    def move_on(**span):
        now[0] += timedelta(**span)

    monkeypatch.setattr(timezone, "now", ticking)
    return move_on


@pytest.fixture
def visitor(db):
    return Person(None)


@pytest.fixture
def toy(instructor):
    return make_toy(owner=instructor.user)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if settings.ON_POSTGRES:
        settings.DATABASES["default"]["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(scope="session")
def own_database(request):
    """A function that gives a real site's environment, for the kind of database under test."""
    if not settings.ON_POSTGRES:
        return dict
    server = request.getfixturevalue("postgres")
    return lambda: {"DATABASE_URL": server.new_database()}


@pytest.fixture(scope="session")
def site(tmp_path_factory, own_database):
    """One real site for all tests that only add to it."""
    with RunningSite(tmp_path_factory.mktemp("site"), **own_database()) as running:
        running.first_output = running.output
        yield running
