import secrets
from pathlib import Path

import click


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, exists=True, path_type=Path))
def passwords(folder: Path) -> None:
    """Write random passwords for PostgreSQL and Redis into FOLDER, unless they are there."""
    for name in ("postgres", "redis"):
        if not (file := folder / name).exists():
            _write(file, secrets.token_urlsafe(32))
    _write(folder / "redis.conf", f"requirepass {(folder / 'redis').read_text()}\n")


def _write(file: Path, text: str) -> None:
    """Readable by all, since each service has a user of its own. The folder keeps others out."""
    draft = file.with_name(f".{file.name}")
    draft.write_text(text)
    draft.chmod(0o644)
    draft.replace(file)
