"""The one folder that holds a site: its database, its files and its secret."""

import os
import secrets
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

VARIABLE = "HELDOUT_DATA"


def named_stores() -> set[str]:
    """The variables that now keep rows or files outside the folder."""
    return {name for name in ("DATABASE_URL", "FILES_URL") if os.environ.get(name)}


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def from_environment(cls) -> DataFolder:
        chosen = os.environ.get(VARIABLE) or user_data_path("heldout", appauthor=False)
        return cls(Path(chosen).expanduser().resolve())

    @property
    def database(self) -> Path:
        return self.path / "heldout.sqlite3"

    @property
    def files(self) -> Path:
        return self.path / "files"

    @property
    def secret(self) -> Path:
        return self.path / "secret"

    def stores(self) -> set[str] | None:
        """The `named_stores` that its site lives in. None until there is a site."""
        with self.lock("create"):
            file = self.path / "stores"
            return set(file.read_text().split()) if file.exists() else None

    def remember_stores(self) -> None:
        with self.lock("create"):
            (self.path / "stores").write_text(" ".join(sorted(named_stores())))

    def lock(self, purpose: str) -> BaseFileLock:
        """Whoever holds it can take it again."""
        return FileLock(self.path / f"{purpose}.lock", is_singleton=True)

    def is_served_by_another(self) -> bool:
        try:
            with self.lock("serve").acquire(timeout=1):
                return False
        except Timeout:
            return True

    def is_in_use(self) -> bool:
        """Whether it holds a site's tables or files. Any command makes an empty database."""
        if any(path.is_file() for path in self.files.rglob("*")):
            return True
        try:
            with closing(sqlite3.connect(self.database)) as database:
                return bool(database.execute("SELECT 1 FROM sqlite_master").fetchone())
        except sqlite3.DatabaseError:
            return True

    def create(self) -> None:
        """Make what is missing, readable by its owner alone."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.lock("create"):
            for file in (self.database, self.secret):
                if not file.exists():
                    file.touch(mode=0o600)
            if not self.secret.stat().st_size:
                self.secret.write_text(secrets.token_urlsafe(48))
