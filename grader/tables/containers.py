"""What kind of file this is, and what an archive holds."""

import gzip
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PurePosixPath

from grader.outcomes import InputError
from grader.tables.table import TooLarge
from grader.wording import count, listing

_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_MAX_NESTING = 2
_TABLE_SUFFIXES = {".csv", ".tsv", ".gz", ".xlsx", ".parquet"}
_TEXT_START = rb"(?i)(\xef\xbb\xbf)?\s*"
_OTHER_FORMATS = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0",
    "a PDF": rb"%PDF-",
    "a web page": _TEXT_START + rb"<(!doctype html|html|head|body|meta|table|div|script|!--)",
    "an XML document": _TEXT_START + rb"<(\?xml|svg)",
    "a notebook": _TEXT_START + rb'\{\s*"(cells|nbformat|metadata)"',
    "an RTF document": rb"\{\\rtf",
    "JSON": _TEXT_START + rb'(\[\s*)?\{\s*"',
    "Python code": _TEXT_START + rb"(import [\w.]+( as \w+)?\s*\n|from [\w.]+ import )",
    "a Git LFS pointer": rb"version https://git-lfs",
    "an old or password-protected Office file": rb"\xd0\xcf\x11\xe0",
    "a saved NumPy array": rb"\x93NUMPY",
    "a pickle": rb"\x80[\x02-\x05]",
    "a Feather file": rb"ARROW1",
    "an archive of a kind that is not read": (
        rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar"
    ),
}
_ZIPPED_DOCUMENTS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "content.xml": "an OpenDocument file",
    "Index/Document.iwa": "a Numbers document",
    "xl/workbook.bin": "a binary Excel workbook",
}


@contextmanager
def opening(kind: str) -> Iterator[None]:
    """Libraries report a damaged file with exceptions of every type."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"The file appears to be {kind}, but it is damaged or locked with a password. "
            "Save it again, or send a plain CSV file."
        ) from error


def is_parquet(content: bytes) -> bool:
    return content.startswith(b"PAR1\x15")


def is_workbook(content: bytes) -> bool:
    return content.startswith(_ZIP) and "xl/workbook.xml" in open_zip(content).namelist()


def open_zip(content: bytes) -> zipfile.ZipFile:
    with opening("a zip archive or a workbook"):
        archive = zipfile.ZipFile(BytesIO(content))
    # zipfile inflates only these in bounded steps.
    bounded = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(member.compress_type not in bounded for member in archive.infolist()):
        raise _not_a_table("a zip archive with an unusual compression")
    return archive


def unpack(raw: bytes, limit: int) -> bytes:
    """What lies inside any .gz or .zip. Never more than the limit is unpacked."""
    for _ in range(_MAX_NESTING + 1):
        if len(raw) > limit:
            raise TooLarge(limit)
        if raw.startswith(_GZIP):
            with opening("a gzip archive"):
                raw = gzip.GzipFile(fileobj=BytesIO(raw)).read(limit + 1)
        elif raw.startswith(_ZIP) and not is_workbook(raw):
            archive = open_zip(raw)
            with opening("a zip archive"), archive.open(_only_table(archive)) as member:
                raw = member.read(limit + 1)
        else:
            return raw
    raise _not_a_table("an archive of archives")


def refuse_other_formats(content: bytes) -> None:
    for kind, start in _OTHER_FORMATS.items():
        if re.match(start, content[:1024], re.DOTALL):
            raise _not_a_table(kind)


def _only_table(archive: zipfile.ZipFile) -> str:
    names = [member.filename for member in archive.infolist() if not member.is_dir()]
    for part, kind in _ZIPPED_DOCUMENTS.items():
        if part in names:
            raise _not_a_table(kind)
    files = [name for name in names if not re.search(r"(^|/)(__MACOSX/|\.[^./]|~\$)", name)]
    tables = [name for name in files if PurePosixPath(name).suffix.lower() in _TABLE_SUFFIXES]
    candidates = tables or files
    if not candidates:
        raise InputError("The zip archive is empty. Send the table itself.")
    if len(candidates) > 1:
        raise InputError(
            f"The zip archive holds {count(len(candidates), 'file')} ({listing(candidates)}). "
            "Send only the one table."
        )
    return candidates[0]


def _not_a_table(kind: str) -> InputError:
    return InputError(f"The file appears to be {kind}. Send the table itself, saved as CSV.")
