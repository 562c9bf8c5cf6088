from pathlib import Path

import click

from heldout.cli.site import choose_site, data_option


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@data_option
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(data: Path | None, arguments: tuple[str, ...]) -> None:
    """Run one of Django's management commands."""
    from django.core.management import execute_from_command_line

    choose_site(data)
    execute_from_command_line(["heldout manage", *arguments])
