"""Tables as JSON, which either database can load. Django's own serialisers drop microseconds."""

import base64
import json
import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import AutoField, Field, FileField, Model

from heldout.backups.schema import Models

BATCH = 500
_NUL = re.compile(rb"(?<!\\)((?:\\\\)*)\\u0000")


def fields_of(model: type[Model]) -> dict[str, Field[Any, Any]]:
    return {field.attname: field for field in model._meta.fields}


def dump(model: type[Model]) -> Iterator[tuple[int, bytes]]:
    """In batches, each with its number of rows."""
    rows = model._base_manager.order_by().values_list(*fields_of(model)).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        yield len(batch), json.dumps(batch, default=_as_text).encode()


def load(model: type[Model], columns: list[str], batch: bytes) -> None:
    """In plain SQL, since saving a model would stamp it with the present time."""
    database = connections[DEFAULT_DB_ALIAS]  # the proxy would be looked up for every value
    if database.features.prohibits_null_characters_in_text_exception:
        batch = _NUL.sub(rb"\1\\ufffd", batch)
    fields = [fields_of(model)[column] for column in columns]
    rows = [
        [f.get_db_prep_save(f.to_python(v), database) for f, v in zip(fields, row, strict=True)]
        for row in json.loads(batch)
    ]
    quote = database.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    with database.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})", rows
        )


def file_names(models: Models) -> Iterator[str]:
    """Of the stored files that rows name. One may come twice."""
    for model in models.values():
        if columns := [name for name, f in fields_of(model).items() if isinstance(f, FileField)]:
            for row in model._base_manager.order_by().values_list(*columns).iterator(BATCH):
                yield from filter(None, row)


def last_id(model: type[Model]) -> int | None:
    if not isinstance(key := model._meta.pk, AutoField):
        return None
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, key.column]
            )
        return cursor.fetchone()[0] or None


def set_last_id(model: type[Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [table, model._meta.pk.column, last],
            )


def _as_text(value: object) -> str:
    if isinstance(value, date | timedelta | Decimal | UUID):
        return str(value)
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()  # as BinaryField.to_python reads it
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")
