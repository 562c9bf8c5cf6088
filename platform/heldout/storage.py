import os
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """Puts a file on disk before the database row that names it can be committed."""

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        name = self.get_available_name(name or content.name, max_length)
        try:
            saved = super().save(name, content, max_length)
        except OSError:
            self.delete(name)  # what there was room for
            raise
        path = Path(self.path(saved))
        _flush(path, os.O_RDWR)
        if os.name == "posix":  # Windows cannot open a folder
            _flush(path.parent, os.O_RDONLY)
        return saved


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
