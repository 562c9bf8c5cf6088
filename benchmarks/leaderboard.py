"""Requests per second of a large leaderboard, beside those of an empty view on the same server."""

import http.client
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median

import django

from benchmarks.population import SUBMISSIONS_EACH, Headers, populate
from tests.running_site import RunningSite

TEAMS, FEW_TEAMS = 2_000, 20
VIEWERS, CONNECTIONS = 200, 4
ROUNDS, SECONDS = 5, 1.5
TARGET = 0.5
SETTINGS = "benchmarks.empty_site.settings"
PATHS = {
    "page": ("/empty/", "/c/{}/leaderboard/"),
    "API": ("/api/v1/empty", "/api/v1/challenges/{}/leaderboard"),
}


def requests_per_second(port: int, path: str, viewers: list[Headers]) -> float:
    end = time.perf_counter() + SECONDS

    def keep_asking(first: int) -> int:
        connection, count = http.client.HTTPConnection("127.0.0.1", port), 0
        turns = cycle(viewers[first::CONNECTIONS])
        while time.perf_counter() < end:
            connection.request("GET", path, headers=next(turns))
            response = connection.getresponse()
            response.read()
            assert response.status == 200, f"{path} gave {response.status}"
            count += 1
        connection.close()
        return count

    with ThreadPoolExecutor(CONNECTIONS) as pool:
        return sum(pool.map(keep_asking, range(CONNECTIONS))) / SECONDS


def queries(path: str, viewer: Headers) -> str:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from challenges.models.board import derived

    derived.cache_clear()
    counts = []
    for _ in range(2):
        with CaptureQueriesContext(connection) as captured:
            assert Client(SERVER_NAME="localhost").get(path, headers=viewer).status_code == 200
        counts.append(len(captured))
    return f"{counts[0]} after a change, then {counts[1]}"


def main() -> None:
    root = str(Path(__file__).parents[1])
    with (
        tempfile.TemporaryDirectory() as folder,
        RunningSite(folder, DJANGO_SETTINGS_MODULE=SETTINGS, PYTHONPATH=root) as site,
    ):
        os.environ.update(DJANGO_SETTINGS_MODULE=SETTINGS, HELDOUT_DATA=str(site.data))
        django.setup()
        sizes = {"diabetes": TEAMS, "spiral": FEW_TEAMS}
        viewers = populate(sizes, VIEWERS)
        print(f"The leaderboard at {TEAMS:,} teams × {SUBMISSIONS_EACH}, read by {VIEWERS} of them")
        for name, (empty, board) in PATHS.items():
            pair = (empty, board.format("diabetes"))
            rounds = [
                [requests_per_second(site.port, path, viewers) for path in pair]
                for _ in range(ROUNDS)
            ]
            limit, ours = (median(column) for column in zip(*rounds, strict=True))
            print(
                f"  {name:4}  {ours:5.0f} requests/s, empty view {limit:5.0f}: "
                f"{ours / limit:.2f} of it  (target {TARGET})"
            )
            for slug, size in sizes.items():
                print(
                    f"        queries at {size:,} teams: {queries(board.format(slug), viewers[0])}"
                )


if __name__ == "__main__":
    main()
