"""A bundle's files as a zip."""

import posixpath
import stat
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from typing import IO

from grader.bundles.names import check_names, check_sizes, is_clutter, refuse_link, too_many_files
from grader.outcomes import InputError

_DIRECTORY_ENTRY = b"PK\x01\x02"
# Far above the limit of files, since a zipped .git counts here.
_MOST_ENTRIES = 50_000
_UTF8_NAME = 0x800


def pack(files: Mapping[str, bytes], compress: bool = True) -> bytes:
    """The same files always give the same bytes."""
    check_names(files)
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, files[name], method)
    return buffer.getvalue()


def unpack(raw: bytes) -> dict[str, bytes]:
    """The files, without clutter and without any folder that holds them all."""
    check_sizes([len(raw)])
    # zipfile builds an object for every entry before it can be asked how many there are.
    if raw.count(_DIRECTORY_ENTRY) > _MOST_ENTRIES:
        raise too_many_files()
    try:
        with zipfile.ZipFile(BytesIO(raw)) as archive:
            members = _members(archive, len(raw))
            files = {name: _read(archive, member) for name, member in members.items()}
    except InputError:
        raise
    # A damaged archive is reported with exceptions of every type.
    except Exception as error:
        raise _unreadable() from error
    folder = posixpath.commonpath(list(map(posixpath.dirname, files))) if files else ""
    return {name.removeprefix(f"{folder}/"): content for name, content in files.items()}


def unpack_file(archive: IO[bytes], size: int) -> dict[str, bytes]:
    """One that is too large is refused before it is read."""
    check_sizes([size])
    return unpack(archive.read())


def _members(archive: zipfile.ZipFile, packed_size: int) -> dict[str, zipfile.ZipInfo]:
    named = [(_name(member), member) for member in archive.infolist()]
    kept = [(name, m) for name, m in named if not (name.endswith("/") or is_clutter(name))]
    check_sizes([member.file_size for _, member in kept])
    check_names(name for name, _ in kept)
    # Members that overlap would have the same bytes inflated again and again.
    if sum(member.compress_size for _, member in kept) > packed_size:
        raise _unreadable()
    for name, member in kept:
        if stat.S_ISLNK(member.external_attr >> 16):
            raise refuse_link(name)
        # zipfile inflates only these in bounded steps.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The zip archive has an unusual compression. Make an ordinary one.")
    return dict(kept)


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./")


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        # Without a size, zipfile inflates all there is before it cuts that to the stated size.
        return stream.read(member.file_size + 1)


def _unreadable() -> InputError:
    return InputError(
        "The file is no zip archive, or it is damaged or locked with a password. Zip the "
        "folder again."
    )
