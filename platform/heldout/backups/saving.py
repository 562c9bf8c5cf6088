"""Taking a backup of a site that may be running."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from challenges import files
from challenges.refusals import NotFound
from heldout.backups import archive, rows, schema
from heldout.backups.archive import Add, Manifest, Table
from heldout.backups.name_set import NameSet


def back_up(path: Path) -> Manifest:
    if not schema.applied():
        raise NotFound(f"There is no site in {settings.DATA_FOLDER.path}. Name it with --data.")
    schema.check_not_newer()
    with archive.writing(path) as add, closing(NameSet()) as copied:
        gone: set[str] = set()
        while True:
            with _snapshot():
                migrations = schema.applied()
                models = schema.models_at(migrations)
                missing = _add_files(add, models, copied)
                # A file is deleted after its row. So a later snapshot either no longer names
                # it, or shows that the site has lost it.
                if missing <= gone:
                    manifest = Manifest(
                        made_at=timezone.now().isoformat(timespec="seconds"),
                        version=version("heldout"),
                        secret=settings.SECRET_KEY,
                        migrations=migrations,
                        tables={name: _add_rows(add, model) for name, model in models.items()},
                        lost_files=sorted(missing),
                    )
                    add(archive.MANIFEST, manifest.as_json())
                    return manifest
            gone |= missing


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees the same moment, and no writer waits."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.connection.execute("BEGIN DEFERRED")  # Django would take the write lock
        try:
            yield
        finally:
            connection.rollback()
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield


def _add_files(add: Add, models: schema.Models, copied: NameSet) -> set[str]:
    """Gives the names of those that are not there."""
    missing = set()
    for name in rows.file_names(models):
        if name in copied:
            continue
        try:
            content = files.read(name)
        except FileNotFoundError:
            missing.add(name)
        else:
            add(archive.FILES + name, content)
            copied.add(name)
    return missing


def _add_rows(add: Add, model: type[Model]) -> Table:
    count = 0
    for size, batch in rows.dump(model):
        add(f"{archive.ROWS}{model._meta.db_table}/{count}.json", batch)
        count += size
    return Table(list(rows.fields_of(model)), count, rows.last_id(model))
