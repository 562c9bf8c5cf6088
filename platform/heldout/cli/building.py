"""What the commands that make a challenge share. They do a worker's job themselves."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from heldout.cli.site import Refused, refusing, say

if TYPE_CHECKING:
    from challenges.models import Build


_OPTIONS = [
    click.option("--slug", help="Its name in addresses, such as /c/SLUG/."),
    click.option("--title"),
    click.option("--task", help="classification, regression, forecasting or clustering."),
    click.option("--metric", help="The metric that ranks, such as f1_macro or rmse."),
    click.option("--draft", is_flag=True, help="Show it to its instructors only, for now."),
    click.option("--owner", metavar="NAME", help="The instructor who runs it. Default: admins."),
]


def challenge_options[Command: Callable[..., Any]](command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def settings_of(slug: str | None, title: str | None, draft: bool) -> dict[str, Any]:
    given = {"slug": slug, "title": title, "published": not draft}
    return {name: value for name, value in given.items() if value is not None}


def build_now(order: Callable[[], Build], read: Callable[[], bytes], owner: str | None) -> Build:
    from challenges.authoring.building import carry_out
    from heldout.accounts.models import User

    with refusing():
        build = order()
        if owner:
            build.owner = User.objects.filter(username__iexact=owner, is_staff=True).first()
            if build.owner is None:
                raise Refused(f"There is no instructor “{owner}”. `heldout adduser` makes one.")
        carry_out(build, read(), lambda step: click.echo(f"{step}…", err=True))
    for note in build.report.notes:
        say(note)
    return build


def announce(build: Build) -> None:
    assert build.challenge is not None
    verb = "Published" if build.challenge.published else "Drafted"
    say(f"{verb} “{build.challenge}” at {build.challenge.get_absolute_url()}")
