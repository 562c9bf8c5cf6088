import secrets
from pathlib import Path

import click

from heldout.cli.site import Refused, choose_site, data_option, open_site


@click.command()
@click.argument("name")
@click.option("--instructor", is_flag=True, help="May create challenges and run their own.")
@click.option("--admin", is_flag=True, help="Runs every challenge, and manages accounts.")
@click.option("--token", is_flag=True, help="Also make an API token, printed as the last line.")
@data_option
def adduser(name: str, instructor: bool, admin: bool, token: bool, data: Path | None) -> None:
    """Make an account with a random password."""
    open_site(choose_site(data))
    from django.core.exceptions import ValidationError

    from heldout.accounts.models import User
    from heldout.accounts.tokens import issue_token

    password = secrets.token_urlsafe(12)
    user = User(username=name, is_staff=instructor or admin, is_superuser=admin)
    user.set_password(password)
    try:
        user.full_clean()
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from error
    user.save()
    click.echo(f"Made the account {user.username}, with the password {password}")
    if token:
        click.echo(issue_token(user, "Made with the account"))
