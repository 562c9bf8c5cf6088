"""What the commands that touch a site share."""

import os
from pathlib import Path

import click

from heldout import data_folder
from heldout.data_folder import DataFolder

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The site's folder. Default: ${data_folder.VARIABLE}, else your user data folder.",
)


class Refused(click.ClickException):
    exit_code = 2


def choose_site(data: Path | None) -> DataFolder:
    """Through the environment, so that child processes find the same site."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "heldout.settings")
    if data:
        os.environ[data_folder.VARIABLE] = str(data.expanduser().resolve())
    folder = DataFolder.from_environment()
    try:
        folder.create()
    except OSError as error:
        raise Refused(f"Cannot keep a site in {folder.path}: {error.strerror}.") from error
    return folder


def open_site(folder: DataFolder) -> None:
    """Start Django, on a database that is up to date."""
    import django
    from django.core.management import call_command

    django.setup()
    with folder.lock("migrate"):
        call_command("migrate", verbosity=0, skip_checks=True)


def add_builtins(folder: DataFolder) -> None:
    from challenges.authoring.builtins import install_builtins

    with folder.lock("migrate"):
        for title in install_builtins():
            click.echo(f"Added the challenge “{title}”", err=True)
