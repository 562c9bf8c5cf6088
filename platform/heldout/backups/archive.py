"""A backup's file: a gzipped tar. Unlike a zip, it needs no list of its entries in memory."""

import gzip
import io
import json
import os
import tarfile
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pydantic import TypeAdapter

from challenges.refusals import Invalid

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "files/"
ROWS = "rows/"

Add = Callable[[str, bytes], None]


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    last_id: int | None
    """The highest ever given out, so that a deleted row's address never leads to a new one."""


@dataclass(frozen=True)
class Manifest:
    made_at: str
    version: str
    secret: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    lost_files: list[str]
    """Those that the site had already lost."""
    format: int = FORMAT

    def as_json(self) -> bytes:
        return TypeAdapter(Manifest).dump_json(self, indent=1)


class Damaged(Invalid):
    def __init__(self, why: object) -> None:
        super().__init__(f"This is no backup of Heldout, or it is damaged: {why}.")


class TooNew(Invalid):
    def __init__(self) -> None:
        super().__init__("This backup is from a newer version of Heldout. Upgrade, then restore.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file for its owner alone, which gets this name only once it is whole and on disk."""
    descriptor, draft = tempfile.mkstemp(prefix=f".{path.name}.", suffix=".part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[Add]:
    with (
        replacing(path) as file,
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed,
        tarfile.open(fileobj=packed, mode="w") as tar,
    ):

        def add(name: str, content: bytes) -> None:
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(content), 0o600, int(time.time())
            tar.addfile(entry, io.BytesIO(content))
            _forget_entries(tar)

        yield add


def entries(path: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    """Those whose names start so, each with the rest of its name."""
    try:
        with gzip.open(path) as packed, tarfile.open(fileobj=packed, mode="r|") as tar:
            while entry := tar.next():
                if entry.name.startswith(prefix) and (file := tar.extractfile(entry)):
                    yield entry.name.removeprefix(prefix), file.read()
                _forget_entries(tar)
            while packed.read(1 << 20):  # the checksum comes last
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise Damaged(error) from error


def read_manifest(path: Path) -> Manifest:
    """Reads the whole file, and so proves it intact."""
    if not (text := dict(entries(path, MANIFEST)).get("")):
        raise Damaged(f"it has no {MANIFEST}")
    try:
        fields = json.loads(text)
        if fields["format"] > FORMAT:
            raise TooNew
        return TypeAdapter(Manifest).validate_python(fields)
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged(f"its {MANIFEST} cannot be read") from error


def _forget_entries(tar: tarfile.TarFile) -> None:
    tar.members.clear()  # type: ignore[attr-defined]
