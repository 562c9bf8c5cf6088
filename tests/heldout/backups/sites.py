"""A small site in a folder, and ways to look into one and to tamper with its backup."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from heldout.backups import archive
from tests.running_site import RunningSite

# One submission is scored, one waits, and one with a higher id has been deleted.
SEED = r"""
import json
from datetime import timedelta
from django.core.management import call_command
from django.test.utils import setup_test_environment
from challenges.builtin import BUILTINS
from heldout.courses.authoring.lab import SLUG as LAB
from heldout.courses.handing_in import answer
from tests.courses import make_course
from tests.people import Person
from tests.toy import make_toy

setup_test_environment()
call_command("migrate", verbosity=0)
InstalledBuiltin.objects.bulk_create(InstalledBuiltin(slug=slug) for slug in [*BUILTINS, LAB])
toy = make_toy(daily_limit=None)
make_toy("stopped", time_left=timedelta(days=2, microseconds=7))
ada = Person("ada")
ada.score(10, 20)
course = make_course(ada)
lab = course.assignments.create(slug="lab", title="Lab")
essay = lab.parts.create(slug="essay", kind="written", points="0.75")
answer(ada.user, essay, "It overfits.", [])
seat = course.enrolments.create(name="On the roster")
essay.marks.create(enrolment=seat, points="0.1", handin=essay.handins.get())
waiting = ada.upload().json()["id"]
deleted = ada.upload().json()["id"]
Job.objects.filter(subject_id=deleted).delete()
Submission.objects.filter(pk=deleted).delete()
Score.objects.update(private=0.1 + 0.2)
Build.objects.create(kind="table", name="Zoë \\u0000 🦉", status="failed")
session = ada.browser.session.session_key
print(json.dumps({"token": ada.token, "session": session, "waiting": waiting, "deleted": deleted}))
"""
EVERY_ROW = """
from pprint import pprint
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    pprint(list(model.objects.order_by("pk").values()))
"""


def site_in(folder, **environment):
    folder.mkdir(exist_ok=True)
    return RunningSite(folder, PYTHONPATH=str(Path(__file__).parents[3]), **environment)


def succeed(site, *command):
    done = site.run(*command)
    assert done.returncode == 0, done.stderr
    return done


def refusal(site, *command):
    done = site.run(*command)
    assert done.returncode == 2, done.stderr
    return done.stderr


def shell(site, script):
    return succeed(site, "manage", "shell", "-v", "0", "-c", script).stdout


def sql(database, query):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(query).fetchall()


def files_of(site):
    kept = [site.data / "secret", *(site.data / "files").rglob("*")]
    return {path.relative_to(site.data): path.read_bytes() for path in kept if path.is_file()}


def altered(backup, path, without=None, swap=(b"", b""), **manifest):
    """An intact archive that lacks some entries, or whose rows or manifest say something else."""
    with archive.writing(path) as add:
        for name, content in archive.entries(backup, ""):
            if name == archive.MANIFEST:
                content = json.dumps(json.loads(content) | manifest).encode()
            if not (without and name.startswith(without)):
                add(name, content.replace(*swap) if name.startswith(archive.ROWS) else content)
    return path
