"""An empty database beside the site's own, which takes its place only if the block succeeds."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from django.db import connection, transaction

from heldout.backups import schema

_SCHEMA = "heldout_restoring"


def new_database() -> AbstractContextManager[None]:
    return _new_file() if connection.vendor == "sqlite" else _new_schema()


@contextmanager
def _new_file() -> Iterator[None]:
    own = Path(connection.settings_dict["NAME"])
    new = own.with_name("restoring.sqlite3")
    _remove(new, "", "-wal", "-shm")
    new.touch(mode=0o600)
    try:
        _connect_to(new)
        yield
        connection.close()  # which moves its log into the file
        _remove(own, "-wal", "-shm")
        new.replace(own)
    finally:
        _connect_to(own)
        _remove(new, "", "-wal", "-shm")


def _connect_to(file: Path) -> None:
    connection.close()
    connection.settings_dict["NAME"] = file


def _remove(file: Path, *suffixes: str) -> None:
    for suffix in suffixes:
        file.with_name(file.name + suffix).unlink(missing_ok=True)


@contextmanager
def _new_schema() -> Iterator[None]:
    quote = connection.ops.quote_name
    # Any other table in this database is not the site's.
    prefixes = ("django_", *(f"{app}_" for app, _ in schema.applied()))
    old = [name for name in connection.introspection.table_names() if name.startswith(prefixes)]
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_schema()")
        own = quote(cursor.fetchone()[0])
        cursor.execute(f"DROP SCHEMA IF EXISTS {_SCHEMA} CASCADE")
        cursor.execute(f"CREATE SCHEMA {_SCHEMA}")
        try:
            cursor.execute(f"SET search_path = {_SCHEMA}")
            cursor.execute("SET idle_in_transaction_session_timeout = 0")
            yield
            with transaction.atomic():
                for table in old:
                    cursor.execute(f"DROP TABLE {own}.{quote(table)} CASCADE")
                for table in connection.introspection.table_names():
                    cursor.execute(f"ALTER TABLE {quote(table)} SET SCHEMA {own}")
        finally:
            cursor.execute("RESET search_path")
            cursor.execute(f"DROP SCHEMA {_SCHEMA} CASCADE")
