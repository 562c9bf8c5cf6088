import json
import shutil

import pytest

from tests.heldout.backups.sites import SEED, shell, site_in, succeed


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """A stopped site on SQLite, and its backup. No test changes either."""
    site = site_in(tmp_path_factory.mktemp("original"))
    site.facts = json.loads(shell(site, SEED))
    site.backup = site.folder / "site.tar.gz"
    succeed(site, "backup", site.backup)
    return site


@pytest.fixture
def twin(original, tmp_path):
    site = site_in(tmp_path / "twin")
    shutil.copytree(original.data, site.data)
    site.database = site.data / "heldout.sqlite3"
    return site
