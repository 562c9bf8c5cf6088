import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
from filelock import Timeout

from heldout.cli.site import (
    Refused,
    add_builtins,
    choose_site,
    data_option,
    harmless,
    open_site,
    say,
)
from heldout.data_folder import DataFolder
from heldout.reach import BadAddress, Reach
from heldout.tunnel import TunnelError, quick_tunnel


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets in others on this network.",
)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(1, 65535))
@click.option("--share", is_flag=True, help="Get a public address from an installed cloudflared.")
@click.option("--processes", default=1, type=click.IntRange(1, 64), help="Several need REDIS_URL.")
@data_option
def serve(host: str, port: int, share: bool, processes: int, data: Path | None) -> None:
    """Set up what is missing, then run the site. Without REDIS_URL, also its worker."""
    if processes > 1 and not os.environ.get("REDIS_URL"):
        raise Refused("Several processes need Redis to count and queue together. Set REDIS_URL.")
    serve_site(choose_site(data), host, port, share, processes=processes)


def serve_site(
    folder: DataFolder,
    host: str,
    port: int,
    share: bool,
    when_ready: Callable[[str], None] = lambda url: None,
    processes: int = 1,
) -> None:
    """Runs until it is stopped. Another thread calls `when_ready` with the site's local address."""
    from challenges.address import http_url
    from heldout import server

    with ExitStack() as held:
        try:
            held.enter_context(folder.lock("serve").acquire(timeout=1))
        except Timeout as error:
            raise Refused(
                f"{folder.path} is already being served. Stop that site, or choose another --data."
            ) from error
        try:
            address = server.claim_address(host, port)
        except OSError as error:
            raise Refused(
                f"Cannot listen on {host}, port {port}: {error.strerror}. "
                "Choose another --host or --port."
            ) from error

        local_url = http_url(server.local_address(address), port)
        try:
            reach = replace(Reach.from_environment(), listening_url=http_url(address, port))
            if share:
                tunnel = quick_tunnel(local_url, warn=partial(say, err=True))
                reach = replace(reach, tunnel_url=held.enter_context(tunnel))
        except (BadAddress, TunnelError) as error:
            raise Refused(harmless(str(error))) from error
        reach.export()

        open_site(folder)
        add_builtins(folder)
        welcome = _welcome(local_url, reach, folder.path)

        def announce() -> None:
            click.echo(welcome)
            when_ready(local_url)

        server.run(address, port, processes, when_ready=announce)


def _welcome(local_url: str, reach: Reach, folder: Path) -> str:
    from heldout.accounts.first_admin import setup_path

    lines = ["", f"Heldout is running at {local_url}/", *_for_others(reach)]
    lines.append(f"Its data is in {folder}")
    if path := setup_path():
        lines += [
            "",
            "Instructor: open this link to choose your name and password. It works once.",
            f"  {reach.proxy_url or local_url}{path}",
        ]
    return "\n".join([*lines, "", "Press Ctrl+C to stop."])


def _for_others(reach: Reach) -> list[str]:
    from challenges.address import network_urls

    if reach.public_url:
        return [f"Others reach it at {reach.public_url}/"]
    if reach.is_contained:
        return ["That is within the container. Elsewhere, use the host's name and published port."]
    if urls := network_urls(reach.listening_url):
        first, *rest = urls
        return [f"Others on this network reach it at {first}/", *(f"  or {url}/" for url in rest)]
    if reach.is_open:
        return ["This machine is on no network yet, so nobody else can reach it."]
    return ["Only this machine can reach it. To let others in, add --host 0.0.0.0 or --share."]
