"""A challenge as a folder or a zip. docs/bundles.md describes the format."""

from grader.bundles.archives import pack, unpack, unpack_file
from grader.bundles.bundle import Bundle
from grader.bundles.exporting import to_files
from grader.bundles.folders import read_folder, write_folder
from grader.bundles.importing import from_files
from grader.bundles.names import SIZE_LIMIT

__all__ = [
    "SIZE_LIMIT",
    "Bundle",
    "from_files",
    "pack",
    "read_folder",
    "to_files",
    "unpack",
    "unpack_file",
    "write_folder",
]
