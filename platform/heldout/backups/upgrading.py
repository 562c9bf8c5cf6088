"""Bringing a site's database up to this version."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from challenges.refusals import Conflict
from heldout.backups import schema
from heldout.data_folder import DataFolder


def upgrade(folder: DataFolder) -> Path | None:
    """Gives the copy of the database that it took first, if any."""
    with folder.lock("migrate"):
        schema.check_not_newer()
        applied, copy = set(schema.applied()), None
        if applied == schema.known():
            return None
        if applied and folder.is_served_by_another():
            raise Conflict("An older version of Heldout is serving this site. Stop it first.")
        if applied and connection.vendor == "sqlite":
            copy = _copy_database(folder)
        call_command("migrate", verbosity=0, skip_checks=True)
        return copy


def _copy_database(folder: DataFolder) -> Path:
    draft = folder.path / "before-upgrade.part"
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    with closing(sqlite3.connect(draft)) as copy:
        connection.connection.backup(copy)
    return draft.replace(folder.path / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3")
