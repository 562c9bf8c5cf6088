# ruff: noqa: E402
import atexit
import os
import shutil
import tempfile

from tests.servers import PASSWORD

os.environ["HELDOUT_DATA"] = tempfile.mkdtemp(prefix="heldout-tests-")
atexit.register(shutil.rmtree, os.environ["HELDOUT_DATA"], ignore_errors=True)

# No test may reach the servers of whoever runs it.
for service in ("DATABASE", "REDIS", "FILES"):
    os.environ.pop(f"{service}_URL", None)
    os.environ.pop(f"{service}_PASSWORD_FILE", None)
for name in [name for name in os.environ if name.startswith("OIDC_")]:
    del os.environ[name]

ON_POSTGRES = os.environ.get("TEST_DATABASE") == "postgres"
if ON_POSTGRES:  # conftest.py starts the server, and fills in its port
    os.environ["DATABASE_URL"] = f"postgres://heldout:{PASSWORD}@127.0.0.1:1/heldout"

from heldout.settings import *  # noqa: F403
from heldout.settings import DATA_FOLDER, DATABASES

if ON_POSTGRES:
    del os.environ["DATABASE_URL"]
else:  # on disk, so that threads share it and lock it as they do in a real site
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER.path / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
