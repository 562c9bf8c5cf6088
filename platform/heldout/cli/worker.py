import logging
import os
import signal
import socket
import threading
from pathlib import Path

import click

from heldout.cli.site import Refused, choose_site, data_option, starting_django

PATIENCE_SECONDS = 8  # Docker waits ten before it kills


@click.command()
@click.option("--check", is_flag=True, help="Only tell whether a worker lives on this host.")
@data_option
def worker(check: bool, data: Path | None) -> None:
    """Score submissions for a site that has REDIS_URL. Run as many as you like."""
    if not os.environ.get("REDIS_URL"):
        raise Refused("Set REDIS_URL. Without it, `heldout serve` does this work itself.")
    choose_site(data)
    with starting_django():
        _check_version()
    if check:
        _check_alive()
    else:
        _work()


def _check_version() -> None:
    """The site migrates. A worker of another version would misread the rows."""
    from django.db import connection
    from django.db.migrations.loader import MigrationLoader

    migrations = MigrationLoader(connection)
    if set(migrations.applied_migrations) != set(migrations.disk_migrations):
        raise Refused("The database is not of this version. Start `heldout serve` of it first.")


def _check_alive() -> None:
    from challenges.models import Worker

    if not Worker.live().filter(name__startswith=f"{socket.gethostname()}:").exists():
        raise Refused("No worker on this host has been heard from lately.")


def _work() -> None:
    from challenges.work.presence import presence
    from heldout.workers import start_workers, stop_workers

    logging.getLogger("challenges").setLevel(logging.INFO)
    asked_to_stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: asked_to_stop.set())
    start_workers()
    click.echo(f"The worker {presence.name} is running. Press Ctrl+C to stop.")
    asked_to_stop.wait()
    stop_workers(PATIENCE_SECONDS)
