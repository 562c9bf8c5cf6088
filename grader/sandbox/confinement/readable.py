"""Which files a job may read: libraries, without the data that comes with them."""

import os
import platform
import re
import sys
import sysconfig
import zoneinfo
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

_SYSTEM = (
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/sys/devices/system/cpu",
    *zoneinfo.TZPATH,
)
PROC_FILES = ("/proc/cpuinfo", "/proc/meminfo", "/proc/self/maps", "/proc/self/status")
"""threadpoolctl, for one, finds the loaded libraries in `maps`."""
_OWN_PACKAGES = ("challenges", "grader", "heldout")
_PACKAGE_FOLDERS = ("site-packages", "dist-packages")

_DATA_FOLDER = re.compile(r".*datasets?|(sample|example|test|toy)_?data|examples|tests?", re.I)
_TABLE = re.compile(r"\.(csv|tsv|arff|parquet|feather|xlsx?|dta|rda|rdata)(\.(gz|bz2|xz|zip))?$")
_CODE = re.compile(r"\.(pyc?|pyi|so[.0-9]*)$")


def python_folders() -> list[Path]:
    """Not all of `sys.path`: that also has the checkout, and whatever folder the site ran in."""
    # By name, since `uv run --with` layers environments that `site` does not know of.
    packages = [entry for entry in sys.path if Path(entry).name in _PACKAGE_FOLDERS]
    return sorted({Path(folder).resolve() for folder in (sysconfig.get_path("stdlib"), *packages)})


def roots() -> list[Path]:
    """A few paths that cover everything readable."""
    return [*python_folders(), *_shared_object_folders(), *map(Path, _SYSTEM)]


def files_and_folders(hidden: Sequence[Path]) -> Iterator[str]:
    """Landlock can only allow, so a folder with anything to hide is listed piece by piece."""
    left_out = {str(path.resolve()) for path in hidden}
    left_out |= {str(folder / name) for folder in python_folders() for name in _OWN_PACKAGES}
    for folder in python_folders():
        yield from _readable_parts(str(folder), left_out, code_only=False)
    for folder in _shared_object_folders():
        yield from (str(file) for file in folder.glob("*.so*") if not file.is_dir())
    yield from _SYSTEM


def _readable_parts(folder: str, left_out: Collection[str], *, code_only: bool) -> list[str]:
    """Just `[folder]`, if all of it is readable."""
    try:
        with os.scandir(folder) as listing:
            entries = list(listing)
    except OSError:
        return []
    parts = []
    # A folder to hide may not have been made yet.
    whole = not any(path.startswith(folder + os.sep) for path in left_out)
    for entry in entries:
        if entry.is_symlink():
            continue  # what it points to is judged where that lies
        if entry.path in left_out or entry.name in _PACKAGE_FOLDERS:
            found = []
        elif entry.is_dir():
            holds_data = code_only or bool(_DATA_FOLDER.fullmatch(entry.name))
            found = _readable_parts(entry.path, left_out, code_only=holds_data)
        elif _CODE.search(entry.name) or not (code_only or _TABLE.search(entry.name.lower())):
            found = [entry.path]
        else:
            found = []
        parts += found
        whole &= found == [entry.path]
    return [folder] if whole else parts


def _shared_object_folders() -> list[Path]:
    prefixes = ("/", "/usr", "/usr/local", sys.base_prefix)
    names = ("lib", "lib64", f"lib/{platform.machine()}-linux-gnu")
    folders = {Path(prefix, name).resolve() for prefix in prefixes for name in names}
    return sorted(folder for folder in folders if folder.is_dir())
