"""A bundle's files as a folder."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from grader.bundles.manifest import read_manifest
from grader.bundles.names import (
    MANIFEST,
    MAX_FILES,
    check_names,
    check_sizes,
    is_clutter,
    refuse_link,
)
from grader.outcomes import InputError
from grader.wording import quote

# What a new repository comes with.
_BOILERPLATE = re.compile(r"(?i)(readme|licen[cs]e)(\.\w+)?")


def read_folder(path: Path | str) -> dict[str, bytes]:
    folder = Path(path)
    with _naming_failures():
        paths = list(islice(_files_in(folder), MAX_FILES + 1))
        files = {file.relative_to(folder).as_posix(): file for file in paths}
        check_sizes([file.lstat().st_size for file in paths])
        check_names(files)
        for name, file in files.items():
            if file.is_symlink() or not file.is_file():
                raise refuse_link(name)
        return {name: file.read_bytes() for name, file in files.items()}


def _of_a_challenge(folder: Path) -> set[str]:
    return read_manifest((folder / MANIFEST).read_bytes()).own_files()


def write_folder(
    path: Path | str,
    files: Mapping[str, bytes],
    manifest: str = MANIFEST,
    own_files: Callable[[Path], set[str]] = _of_a_challenge,
) -> None:
    """Replaces an earlier export's files and no others. A refusal comes before any writing."""
    folder = Path(path)
    check_names(files)
    with _naming_failures():
        if (folder / manifest).is_file():
            earlier = own_files(folder)
        else:
            _check_empty(folder)
            earlier = set()
        for name in sorted({*files, *earlier}):
            _check_way(folder, name)
            file = folder / name
            if name not in earlier and file.exists() and file.read_bytes() != files[name]:
                raise InputError(
                    f"{quote(name)} in {folder} is no part of an earlier export, and would be "
                    "overwritten. Move it away, or choose another folder."
                )
        for name in earlier - files.keys():
            (folder / name).unlink(missing_ok=True)
        # Manifests first, so that an export that breaks off can be repeated.
        for name in sorted(files, key=lambda name: (name != manifest, Path(name).name != MANIFEST)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(files[name])


def _files_in(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if is_clutter(entry.name):
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _files_in(entry)
        else:
            yield entry


def _check_empty(folder: Path) -> None:
    for entry in sorted(folder.iterdir()) if folder.exists() else ():
        if not (is_clutter(entry.name) or _BOILERPLATE.fullmatch(entry.name)):
            raise InputError(
                f"{folder} holds {quote(entry.name)} and no earlier export. Choose a new or an "
                "empty folder."
            )


def _check_way(folder: Path, name: str) -> None:
    """Through a link, a write would land outside the folder."""
    for step in (Path(name), *Path(name).parents[:-1]):
        if (folder / step).is_symlink():
            raise refuse_link(step.as_posix())


@contextmanager
def _naming_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{error.filename or 'The folder'} cannot be used: {error.strerror}. Check the path "
            "and its permissions."
        ) from error
