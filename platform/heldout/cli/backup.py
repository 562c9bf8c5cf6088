"""`heldout backup` and `heldout restore`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from heldout.cli.site import Refused, choose_site, data_option, refusing, say, starting_django


@click.command()
@click.argument("path", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite PATH if it exists.")
@data_option
def backup(path: Path, replace: bool, data: Path | None) -> None:
    """Copy the whole site into one file. The site may keep running."""
    if path.exists() and not replace:
        raise Refused(f"{path} exists. Choose another name, or add --replace.")
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise Refused(f"{path} must be a plain file, in a folder that exists.")
    choose_site(data, must_exist=True)  # with a new secret, the backup would be of no use
    with starting_django(), _stopping_cleanly():
        from heldout.backups.saving import back_up

        manifest = back_up(path)
    for name in manifest.lost_files:
        say(f"Warning: the site has lost the file {name}, so the backup lacks it.", err=True)
    say(f"Wrote {path}. It holds the solutions and the site's secret, so keep it safe.")


@click.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Delete the site that is there.")
@data_option
def restore(path: Path, replace: bool, data: Path | None) -> None:
    """Bring a site back from a backup, into either database. The site must be stopped."""
    folder = choose_site(data, moving=True)
    if folder.is_served_by_another():
        raise Refused(f"{folder.path} is being served. Stop that site first.")
    with folder.lock("serve"), folder.lock("migrate"), starting_django(), _stopping_cleanly():
        from heldout.backups import restoring

        manifest = restoring.restore(path, folder, replace=replace)
    say(f"Restored the site as it was at {manifest.made_at}. `heldout serve` runs it.")


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    # As an exception, so that what is half done is cleared away.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        with refusing():
            yield
    except Exception as error:
        # By name, since only a server installs boto3.
        if type(error).__module__.startswith(("boto3.", "botocore.")):
            raise Refused(f"The file store failed: {error}") from error
        raise
