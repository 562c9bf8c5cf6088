# ruff: noqa: E402
import atexit
import os
import shutil
import tempfile

os.environ["HELDOUT_DATA"] = tempfile.mkdtemp(prefix="heldout-tests-")
atexit.register(shutil.rmtree, os.environ["HELDOUT_DATA"], ignore_errors=True)

from heldout.settings import *  # noqa: F403
from heldout.settings import DATA_FOLDER, DATABASES

# On disk, so that threads share it and lock it as they do in a real site.
DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER.path / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
