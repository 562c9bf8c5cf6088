"""A server's site on PostgreSQL and Redis: huge boards, a second worker, and memory over time."""

import argparse
import http.client
import os
import random
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import django

from benchmarks.pipelines import SLOW, seconds
from benchmarks.population import SUBMISSIONS_EACH, Headers, populate
from tests.faults.deployment import Server
from tests.running_site import outcome, upload

SMALL, LARGE = "diabetes", "spiral"
SIZES = {SMALL: 200, LARGE: 20_000}
VIEWERS, ROUNDS = 200, 200
SIZE_TARGET, WORKERS_TARGET = 1.5, 1.7
PIPELINES, TREES = 12, 400
SUBMISSIONS, STRETCHES = 10_000, 10
PATHS = {"page": "/c/{}/leaderboard/", "API": "/api/v1/challenges/{}/leaderboard"}


def record_a_score(slug: str, rng: random.Random) -> float:
    """The seconds of a worker's transaction, commit included."""
    from django.db import transaction
    from django.utils import timezone

    from challenges.models import Challenge, Submission
    from challenges.work.scoring import record
    from grader.outcomes import Scored

    challenge = Challenge.objects.select_related("revision").get(slug=slug)
    team = challenge.teams.get(name=f"team{rng.randrange(SIZES[slug])}")
    submission = Submission.objects.create(
        team=team, received_at=timezone.now(), predictions=challenge.sample.name
    )
    scores = dict.fromkeys(challenge.revision.metric_names, rng.uniform(0.4, 0.75))
    start = time.perf_counter()
    with transaction.atomic():
        Challenge.lock(challenge.pk)
        record(challenge, submission, Scored(scores, scores))
    return time.perf_counter() - start


def reader(server: Server) -> Callable[[str, Headers], float]:
    """On one connection, so that every request finds the same process and its cache."""
    connection = http.client.HTTPConnection("127.0.0.1", server.site.port)
    server.callback(connection.close)

    def read(path: str, viewer: Headers) -> float:
        start = time.perf_counter()
        connection.request("GET", path, headers=viewer)
        response = connection.getresponse()
        response.read()
        assert response.status == 200, f"{path} gave {response.status}"
        return time.perf_counter() - start

    return read


def board_sizes(server: Server, viewers: list[Headers]) -> None:
    rng, read = random.Random(0), reader(server)
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for viewer, (name, path) in islice(zip(cycle(viewers), cycle(PATHS.items())), ROUNDS):
        for slug in SIZES:
            times["recording a score"][slug].append(record_a_score(slug, rng))
            for case in ("first read after a score", "read again"):
                times[f"{name}, {case}"][slug].append(read(path.format(slug), viewer))
    print(f"{SIZES[SMALL]} teams beside {SIZES[LARGE]:,}, with {SUBMISSIONS_EACH} submissions each")
    for case, each in times.items():
        small, large = (median(each[slug]) * 1000 for slug in SIZES)
        print(
            f"  {case:32} {small:5.1f} ms {large:5.1f} ms  "
            f"{large / small:.2f}×  (target at most {SIZE_TARGET}×)"
        )


def second_worker(server: Server, viewers: list[Headers]) -> None:
    source = SLOW.format("GradientBoostingClassifier", TREES).encode()
    apis = [server.enter_context(client_of(server, viewer)) for viewer in viewers[:PIPELINES]]

    def score_all() -> None:
        for api, sent in [(api, upload(api, LARGE, source, "model.py")) for api in apis]:
            assert outcome(api, sent, pause=0.2)["status"] == "scored"

    def speed() -> float:
        score_all()  # until each worker has the data
        return median(seconds(score_all) for _ in range(3))

    one = speed()
    second = server.add_worker()
    two = speed()
    second.kill()
    print(f"{PIPELINES} pipelines, on workers that each run one at a time")
    print(
        f"  one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}×  (target {WORKERS_TARGET}×)"
    )


def memory(server: Server, viewers: list[Headers]) -> None:
    rng, read = random.Random(0), reader(server)
    apis = [server.enter_context(client_of(server, viewer)) for viewer in viewers]
    header, *rows = apis[0].get(f"/challenges/{SMALL}/files/sample_submission.csv").text.split()
    ids = [row.partition(",")[0] for row in rows]
    allow_any_number(SMALL)
    print("Memory in MB, with a read of the board after each upload")
    print("  submissions   site  worker  uploads a second")
    turns, each = cycle(zip(apis, viewers, strict=True)), SUBMISSIONS // STRETCHES
    for stretch in range(1, STRETCHES + 1):
        start = time.perf_counter()
        for api, viewer in islice(turns, each):
            guesses = map(",".join, zip(ids, rng.choices("01", k=len(ids)), strict=True))
            sent = upload(api, SMALL, "\n".join([header, *guesses]).encode())
            read(PATHS["page"].format(SMALL), viewer)
        assert outcome(api, sent)["status"] == "scored"
        rate = each / (time.perf_counter() - start)
        site, worker = (megabytes(each.process.pid) for each in (server.site, server.worker))
        print(f"  {stretch * each:11,} {site:6.0f}  {worker:6.0f}  {rate:5.0f}", flush=True)


def allow_any_number(slug: str) -> None:
    from challenges.authoring.editing import edit_challenge
    from challenges.models import Challenge

    edit_challenge(Challenge.objects.get(slug=slug), {"daily_limit": None})


def client_of(server: Server, viewer: Headers):
    return server.site.api_with(viewer["Authorization"].removeprefix("Bearer "))


def megabytes(pid: int) -> float:
    """Of a process and its descendants, with shared pages counted once."""
    process = Path("/proc", str(pid))
    own = int(re.search(r"Pss: +(\d+)", (process / "smaps_rollup").read_text())[1]) / 1000
    lists = (file.read_text() for file in process.glob("task/*/children"))
    return own + sum(map(megabytes, map(int, " ".join(lists).split())))


def main() -> None:
    parts = {"boards": board_sizes, "workers": second_worker, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), HELDOUT_PIPELINE_WORKERS="1") as server,
    ):
        server.start()
        os.environ.update(server.site.environment, HELDOUT_DATA=str(server.site.data))
        os.environ["DJANGO_SETTINGS_MODULE"] = "heldout.settings"
        django.setup()
        viewers = populate(SIZES, VIEWERS)
        with django.db.connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # as PostgreSQL would have, over a term
        for name, part in parts.items():
            if only in (None, name):
                part(server, viewers)


if __name__ == "__main__":
    main()
