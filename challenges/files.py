"""Stored files. Their names are random, so nothing that a user typed reaches the file system."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any
from uuid import uuid4

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import InterfaceError, OperationalError, models, transaction
from django.db.models.fields.files import FieldFile
from django.http import FileResponse

Store = Callable[[bytes | File[bytes]], str]


@contextmanager
def storing(folder: str) -> Iterator[Store]:
    """Gives a function that stores a file and names it. If the block fails, the files go again."""
    names: list[str] = []

    def store(content: bytes | File[bytes]) -> str:
        file = ContentFile(content) if isinstance(content, bytes) else content
        names.append(default_storage.save(f"{folder}/{uuid4().hex}", file))
        return names[-1]

    try:
        yield store
    except OperationalError, InterfaceError:
        raise  # the commit may have gone through, and then rows name these files
    except Exception:
        for name in names:
            default_storage.delete(name)
        raise


def read(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())


@lru_cache(maxsize=4_096)
def size(name: str) -> int:
    """Asked once, since S3 is a call away and a stored file never changes."""
    return default_storage.size(name)


def download(file: FieldFile, filename: str) -> FileResponse:
    # Should a browser show it after all, a page or an SVG picture still runs no script.
    inert = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}
    return FileResponse(file.open(), as_attachment=True, filename=filename, headers=inert)


def delete_files_of(instance: models.Model, **kwargs: Any) -> None:
    for field in instance._meta.fields:
        if isinstance(field, models.FileField) and (name := getattr(instance, field.name).name):
            transaction.on_commit(partial(default_storage.delete, name), robust=True)
