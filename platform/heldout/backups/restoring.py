"""Bringing a backup back. Nothing of the present site changes until all of it has been loaded."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import SuspiciousOperation, ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction

from challenges import files
from challenges.models import Worker
from challenges.refusals import Conflict
from heldout.backups import archive, rows, schema, staging
from heldout.backups.archive import Damaged, Manifest
from heldout.backups.name_set import NameSet
from heldout.data_folder import DataFolder, named_stores


def restore(path: Path, folder: DataFolder, *, replace: bool) -> Manifest:
    """Callers hold the folder's locks."""
    manifest = archive.read_manifest(path)
    if not schema.known().issuperset(manifest.migrations):
        raise archive.TooNew
    _check_target(folder, manifest, replace)
    with closing(NameSet()) as old, closing(NameSet()) as new:
        with suppress(DatabaseError):  # the site may be damaged, and then its files stay
            old.update(rows.file_names(schema.models_at(schema.known() & set(schema.applied()))))
        with closing(NameSet()) as added, archive.replacing(folder.secret) as secret:
            secret.write(manifest.secret.encode())
            secret.flush()
            with staging.new_database():
                try:
                    with _distrusting():
                        _load_rows(path, manifest)
                        new.update(rows.file_names(schema.models_at(manifest.migrations)))
                        _load_files(path, manifest, new, added)
                    settings.SECRET_KEY = manifest.secret  # for a migration that needs it
                    call_command("migrate", verbosity=0, skip_checks=True)
                    Worker.objects.all().delete()
                except BaseException:
                    for name in added:
                        default_storage.delete(name)
                    raise
        folder.remember_stores()
        for name in old:
            if name not in new:
                default_storage.delete(name)
    return manifest


def _check_target(folder: DataFolder, manifest: Manifest, replace: bool) -> None:
    # A site that keeps its rows in another database would still lose its secret.
    loses_secret = manifest.secret != settings.SECRET_KEY and folder.is_in_use()
    lives_elsewhere = (folder.stores() or set()) - named_stores()
    is_taken = loses_secret or lives_elsewhere or _has_tables()
    if is_taken and not replace:
        raise Conflict("There is a site here already. To delete it for the backup, add --replace.")
    if is_taken and settings.REDIS_URL:
        with suppress(DatabaseError):
            if Worker.live().exists():
                raise Conflict("This site's workers are running. Stop them first.")


def _has_tables() -> bool:
    try:
        return bool(schema.applied())
    except DatabaseError:
        if connection.vendor == "sqlite":  # a damaged site is a site all the same
            return True
        raise


@contextmanager
def _distrusting() -> Iterator[None]:
    """A checksum says nothing about an archive that was edited and packed again."""
    try:
        yield
    except (KeyError, TypeError, ValueError, ValidationError, SuspiciousOperation) as error:
        raise Damaged(f"it holds an entry that cannot be loaded ({error!r})") from error


def _load_rows(path: Path, manifest: Manifest) -> None:
    schema.migrate_to(manifest.migrations)
    models = schema.models_at(manifest.migrations)
    if _columns(models) != {name: set(table.columns) for name, table in manifest.tables.items()}:
        raise Damaged("its tables are not those of its migrations")
    with connection.constraint_checks_disabled(), transaction.atomic():
        with connection.cursor() as cursor:
            for name in models:  # a migration may have made rows, which the backup has too
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
        for entry, batch in archive.entries(path, archive.ROWS):
            name = entry.partition("/")[0]
            rows.load(models[name], manifest.tables[name].columns, batch)
        connection.check_constraints()
        for name, table in manifest.tables.items():
            if models[name]._base_manager.count() != table.rows:
                raise Damaged(f"rows of {name} are missing")
            if table.last_id:
                rows.set_last_id(models[name], table.last_id)


def _columns(models: schema.Models) -> dict[str, set[str]]:
    return {name: set(rows.fields_of(model)) for name, model in models.items()}


def _load_files(path: Path, manifest: Manifest, wanted: NameSet, added: NameSet) -> None:
    with closing(NameSet()) as found:
        found.update(manifest.lost_files)
        for name, content in archive.entries(path, archive.FILES):
            if name not in wanted:  # deleted while the backup ran
                continue
            found.add(name)
            if not default_storage.exists(name):
                added.add(name)
            elif files.read(name) == content:
                continue
            else:  # names are random and files never change, so this one is damaged
                default_storage.delete(name)
            default_storage.save(name, ContentFile(content))
        if missing := next((name for name in wanted if name not in found), None):
            raise Damaged(f"the file {missing} is missing")
