"""What the commands that touch a site share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from heldout import data_folder
from heldout.data_folder import DataFolder

if TYPE_CHECKING:
    from challenges.models import Challenge

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The site's folder. Default: ${data_folder.VARIABLE}, else your user data folder.",
)


class Refused(click.ClickException):
    exit_code = 2


@contextmanager
def refusing() -> Iterator[None]:
    from challenges.refusals import Refusal
    from grader.outcomes import InputError, MetricFault

    try:
        yield
    except (InputError, MetricFault, Refusal) as refusal:
        raise Refused(harmless(str(refusal))) from refusal
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise Refused(f"{where}{error.strerror or error}.") from error


def say(text: str, err: bool = False) -> None:
    click.echo(harmless(text), err=err)


def harmless(text: str) -> str:
    """A terminal would obey the control codes in a user's text."""
    return "".join(c for c in text.rstrip() if c.isprintable() or c in "\n\t")


def find_challenge(slug: str) -> Challenge:
    from challenges.models import Challenge

    if challenge := Challenge.objects.filter(slug=slug).first():
        return challenge
    slugs = ", ".join(Challenge.objects.values_list("slug", flat=True))
    raise Refused(f"There is no challenge “{slug}”. This site has: {slugs}.")


def choose_site(data: Path | None, *, must_exist: bool = False, moving: bool = False) -> DataFolder:
    """Through the environment, so that child processes find the same site."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "heldout.settings")
    if data:
        os.environ[data_folder.VARIABLE] = str(data.expanduser().resolve())
    folder = DataFolder.from_environment()
    try:
        if must_exist and not folder.secret.exists():
            raise Refused(f"There is no site in {folder.path}. Name it with --data.")
        folder.create()
        if not moving:
            _check_stores(folder)
    except OSError as error:
        raise Refused(f"Cannot keep a site in {folder.path}: {error.strerror}.") from error
    return folder


def _check_stores(folder: DataFolder) -> None:
    """In a shell that lacks the server's settings, a command would work on an empty site."""
    used, named = folder.stores(), data_folder.named_stores()
    if used is None:
        return
    if missing := " and ".join(sorted(used - named)):
        raise Refused(f"The site in {folder.path} needs {missing}. Use the server's settings.")
    if new := " and ".join(sorted(named - used)):
        raise Refused(
            f"The site in {folder.path} was made without {new}. "
            "To move it, back it up with its old settings and restore it with the new ones."
        )


def open_site(folder: DataFolder) -> None:
    """Start Django, on a database that is up to date."""
    with starting_django(), refusing():
        from heldout.backups.upgrading import upgrade

        if copy := upgrade(folder):
            say(f"Upgraded the database. {copy} is a copy from before.", err=True)
        if folder.stores() is None:
            folder.remember_stores()
            say(f"Made a new site in {folder.path}", err=True)


@contextmanager
def starting_django() -> Iterator[None]:
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, OperationalError

    try:
        django.setup()
        yield
    except ImproperlyConfigured as error:
        lacks_library = isinstance(error.__cause__ or error.__context__, ImportError)
        advice = " A server needs the extra `heldout[server]`." if lacks_library else ""
        raise Refused(f"{error}{advice}") from error
    except OperationalError as error:
        raise Refused(f"The database does not answer: {error}") from error
    except DatabaseError as error:
        raise Refused(f"The database failed: {error}") from error


def add_builtins(folder: DataFolder) -> None:
    from challenges.authoring.builtins import install_builtins
    from heldout.courses.authoring.lab import install_lab
    from heldout.courses.authoring.parts import prepare_failed_again

    with folder.lock("migrate"):
        for title in install_builtins():
            click.echo(f"Added the challenge “{title}”", err=True)
        if lab := install_lab():
            click.echo(f"Added the lab “{lab}”", err=True)
        prepare_failed_again()
