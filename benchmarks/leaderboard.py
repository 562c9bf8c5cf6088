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
import numpy as np

from tests.running_site import RunningSite

TEAMS, FEW_TEAMS, SUBMISSIONS_EACH = 2_000, 20, 10
VIEWERS, CONNECTIONS = 200, 4
ROUNDS, SECONDS = 5, 1.5
TARGET = 0.5
SETTINGS = "benchmarks.empty_site.settings"
PATHS = {
    "page": ("/empty/", "/c/{}/leaderboard/"),
    "API": ("/api/v1/empty", "/api/v1/challenges/{}/leaderboard"),
}

Headers = dict[str, str]


def populate(sizes: dict[str, int]) -> list[Headers]:
    """Fill the boards with made-up scores, and give the headers of some who stand on them."""
    from django.db import transaction
    from django.test import Client
    from django.utils import timezone

    from challenges.models import Challenge, Member, Score, Submission, Team
    from challenges.standings import update_standings
    from challenges.teams.naming import named
    from challenges.work.scoring import as_score
    from grader.outcomes import Scored
    from heldout.accounts.models import User
    from heldout.accounts.tokens import issue_token

    rng, now = np.random.default_rng(0), timezone.now()
    with transaction.atomic():
        users = User.objects.bulk_create(User(username=f"team{n}") for n in range(TEAMS))
        for slug, size in sizes.items():
            challenge = Challenge.objects.get(slug=slug)
            names = challenge.revision.metric_names
            teams = Team.objects.bulk_create(
                Team(challenge=challenge, **named(user.username)) for user in users[:size]
            )
            Member.objects.bulk_create(
                Member(team=team, user=user, challenge=challenge)
                for team, user in zip(teams, users, strict=False)
            )
            submissions = Submission.objects.bulk_create(
                Submission(team=team, received_at=now, scored_at=now, status="scored")
                for team in teams * SUBMISSIONS_EACH
            )
            draws = rng.uniform(0.4, 0.7, (len(submissions), 2, len(names))).tolist()
            Score.objects.bulk_create(
                as_score(
                    challenge.revision,
                    submission,
                    Scored(*(dict(zip(names, part, strict=True)) for part in parts)),
                )
                for submission, parts in zip(submissions, draws, strict=True)
            )
            update_standings(challenge)

        viewers = []
        for user in users[:VIEWERS]:
            browser = Client()
            browser.force_login(user)
            viewers.append(
                {
                    "Cookie": f"heldout_session={browser.session.session_key}",
                    "Authorization": f"Bearer {issue_token(user, 'benchmark')}",
                }
            )
    return viewers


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
    from django.core.cache import caches
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    caches["derived"].clear()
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
        viewers = populate(sizes)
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
