import os
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import click

from heldout.cli.serve import serve_site
from heldout.cli.site import choose_site, say


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets phones on this network join in.",
)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--share", is_flag=True, help="Get a public address from an installed cloudflared.")
@click.option(
    "--minutes",
    default=5,
    show_default=True,
    type=click.IntRange(1, 600),
    help="How long the countdown runs.",
)
def demo(host: str, port: int, share: bool, minutes: int) -> None:
    """Rehearse a workshop with a simulated class, on a scratch site."""
    # Until the server takes this signal over, it would leave the scratch folder behind.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    # Its rows, jobs and files must stay out of any real site that the environment names.
    for service in ("DATABASE", "REDIS", "FILES"):
        os.environ.pop(f"{service}_URL", None)
    with ExitStack() as cleanup:
        scratch = cleanup.enter_context(TemporaryDirectory(prefix="heldout-demo-"))

        def begin(site_url: str) -> None:
            stop = Event()
            simulation = Thread(target=_simulate, args=(site_url, minutes, stop))
            simulation.start()
            cleanup.callback(simulation.join)
            cleanup.callback(stop.set)

        serve_site(choose_site(Path(scratch)), host, port, share, when_ready=begin)


def _simulate(site_url: str, minutes: int, stop: Event) -> None:
    from heldout.demo.browser import Browser

    try:
        # The port opens before the site has loaded.
        Browser(site_url).get("/healthz")
        from heldout.demo.rehearsal import LOBBY_SECONDS, Rehearsal

        rehearsal = Rehearsal(site_url, minutes, stop)
        address = site_url + rehearsal.workshop.get_absolute_url()
        click.echo(
            f"\nA simulated class is joining. It starts in {LOBBY_SECONDS} seconds, "
            "or when you press Start.\n"
            f"  Projector: {address}projector/\n"
            f"  Controls:  {address}controls/\n"
            "For the controls, first open the instructor's link above.\n"
            "This is a scratch site, and stopping it deletes it."
        )
        rehearsal.run()
    except OSError as error:
        if not stop.wait(1):  # the server stops first
            say(f"The simulated class has lost the site: {error}", err=True)
