import os
from ipaddress import ip_address
from pathlib import Path

import click
from filelock import Timeout

from heldout.cli.site import Refused, add_builtins, choose_site, data_option, open_site


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@data_option
def serve(host: str, port: int, data: Path | None) -> None:
    """Set up what is missing, then run the site and its worker."""
    folder = choose_site(data)
    serving = folder.lock("serve")
    try:
        serving.acquire(timeout=1)
    except Timeout as error:
        raise Refused(
            f"{folder.path} is already being served. Stop that site, or choose another --data."
        ) from error

    from heldout import server

    try:
        address = server.claim_address(host, port)
    except OSError as error:
        raise Refused(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another --host or --port."
        ) from error
    if not ip_address(address).is_loopback:
        # Others may know this machine by any name, and the site mails no links to be poisoned.
        os.environ.setdefault("HELDOUT_HOSTS", "*")

    open_site(folder)
    add_builtins(folder)

    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    welcome = _welcome(url, folder.path)
    server.run(address, port, when_ready=lambda: click.echo(welcome))


def _welcome(url: str, folder: Path) -> str:
    from heldout.accounts.first_admin import setup_path

    lines = ["", f"Heldout is running at {url}/", f"Its data is in {folder}"]
    if path := setup_path():
        lines += [
            "",
            "Instructor: open this link to choose your name and password. It works once.",
            f"  {url}{path}",
        ]
    return "\n".join([*lines, "", "Press Ctrl+C to stop."])
