"""Files that are written as they are sent, so that a download starts at once."""

import codecs
import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

# A spreadsheet that splits at semicolons starts a cell after one, too.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]{0,64}[-+=@＝＋－＠])')
_CHUNK = 1 << 16


def attachment(chunks: Iterable[bytes], filename: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chunks,
        content_type="application/zip" if filename.endswith(".zip") else "text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


def as_csv(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # or Excel would guess another encoding
    pipe = _Pipe()
    writer = csv.writer(codecs.getwriter("utf-8")(pipe))
    for row in rows:
        writer.writerow(map(_cell, row))
        if len(pipe.waiting) > _CHUNK:
            yield pipe.drain()
    yield pipe.drain()


def as_zip(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)
            yield pipe.drain()
    yield pipe.drain()


def safe_name(name: str) -> str:
    """As a name in any system's folders. The end stays, since it tells the type."""
    return re.sub(r"[^\w.-]+", "_", name)[-60:].rstrip(".")


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="seconds")
    return _FORMULA.sub(r"\1'", str(value))


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, data: Any) -> int:
        self.waiting += data
        return memoryview(data).nbytes

    def drain(self) -> bytes:
        drained, self.waiting = self.waiting, bytearray()
        return bytes(drained)
