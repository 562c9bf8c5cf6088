import sqlite3
from collections.abc import Iterable, Iterator


class NameSet:
    """A set of files' names in a temporary file, so that memory does not grow with the site."""

    def __init__(self) -> None:
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE names (name TEXT PRIMARY KEY) WITHOUT ROWID")

    def add(self, name: str) -> None:
        self.update([name])

    def update(self, names: Iterable[str]) -> None:
        self._store.executemany("INSERT OR IGNORE INTO names VALUES (?)", zip(names))

    def close(self) -> None:
        self._store.close()

    def __contains__(self, name: str) -> bool:
        return bool(self._store.execute("SELECT 1 FROM names WHERE name = ?", [name]).fetchone())

    def __iter__(self) -> Iterator[str]:
        return (name for (name,) in self._store.execute("SELECT name FROM names"))
