"""A room of 300 on a default site: all join, then all upload while they watch the board."""

import argparse
import asyncio
import json
import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from math import inf
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.browsers import Browser, Failed, Response, Tally
from benchmarks.upload import score_in_new_process
from tests.running_site import RunningSite

STUDENTS, RUNS, SPREAD_SECONDS = 300, 5, 10
PROJECTOR_SECONDS = 0.5
# Two seconds, less half a second for the projector's page.
PROJECTOR_TARGET = 1.5
PATIENCE = 120
WORKSHOP, SLUG = "room", "room-diabetes"


@dataclass
class Student:
    name: str
    browser: Browser
    file: str = ""
    shown_score: float | None = None
    waited: float = inf
    filling_in: asyncio.Task[Response] | None = None
    """Their card goes on asking, for its interval."""


@dataclass
class Room:
    site: RunningSite
    tally: Tally = field(default_factory=Tally)
    students: list[Student] = field(default_factory=list)
    projected_at: dict[str, float] = field(default_factory=dict)

    def browser(self) -> Browser:
        return Browser(self.site.port, self.tally)


async def start_workshop(site: RunningSite, instructor: Browser) -> None:
    setup = await instructor.ask(site.setup_link.removeprefix(site.url))
    password = "a room of three hundred"
    await instructor.send_form(setup, username="instructor", password1=password, password2=password)
    form = await instructor.ask("/admin/workshops/workshop/add/")
    [(diabetes,)] = query(site, "SELECT id FROM challenges_challenge WHERE slug = 'diabetes'")
    await instructor.send_form(form, name=WORKSHOP, challenges=diabetes, minutes=45, team_size=3)
    while query(site, "SELECT id FROM challenges_job"):
        await asyncio.sleep(0.1)
    await instructor.send_form(await instructor.ask(f"/w/{WORKSHOP}/controls/"), action="start")


async def join(student: Student, code: str) -> bool:
    with suppress(Failed):
        form = await student.browser.ask(f"/j/{code}")
        landing = await student.browser.send_form(form, nickname=student.name)
        return landing.path == f"/w/{WORKSHOP}/"
    return False


async def upload(student: Student, page: Response, at: float) -> None:
    """Timed from when it was due, so that a load generator that lags hides nothing."""
    await asyncio.sleep(at - time.monotonic())
    with suppress(Failed):
        card = await student.browser.drop_file(page, student.file)
        card = await student.browser.follow(card, until="public-score")
        student.shown_score = float(card.find(r'public-score">([\d.]+)<'))
        student.waited = time.monotonic() - at
        student.filling_in = asyncio.create_task(student.browser.follow(card))


async def project(room: Room, browser: Browser) -> None:
    known: dict[str, str] = {}
    while True:
        answer = await browser.ask(f"/w/{WORKSHOP}/projector/?json", known)
        if answer.status == 200:
            known, now = {"If-None-Match": answer.headers["etag"]}, time.time()
            for line in json.loads(answer.text)["slides"][0]["lines"]:
                if line["rank"]:
                    room.projected_at.setdefault(line["team"], now)
        await asyncio.sleep(PROJECTOR_SECONDS)


async def rush(room: Room, projector: Browser, spread: float, rng: random.Random) -> float:
    """Everyone has two pages open: the board, and the upload form with its status strip.

    Gives the requests a second.
    """
    pages = [
        (
            each,
            await each.browser.ask(f"/c/{SLUG}/"),
            await each.browser.ask(f"/c/{SLUG}/leaderboard/"),
        )
        for each in room.students
    ]
    polling = [asyncio.create_task(project(room, projector))] + [
        asyncio.create_task(student.browser.follow(page, head_start=rng.random()))
        for student, *both in pages
        for page in both
    ]
    await asyncio.sleep(2)
    start, before, rate = time.monotonic(), room.tally.requests, 0.0
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(
                *(upload(each, form, start + rng.uniform(0, spread)) for each, form, _ in pages)
            )
            rate = (room.tally.requests - before) / (time.monotonic() - start)
            while len(room.projected_at) < len(pages) and not room.tally.failures:
                await asyncio.sleep(0.1)
            cards = [each.filling_in for each in room.students if each.filling_in]
            await asyncio.gather(*cards, return_exceptions=True)
    stopped = [task for task in polling if not task.cancel()]
    room.tally.failures += [f"a page stopped polling: {task.exception()!r}" for task in stopped]
    await asyncio.gather(*polling, return_exceptions=True)
    return rate


async def run(site: RunningSite, spread: float, rng: random.Random) -> bool:
    """Whether everyone got in, every request was answered and every upload was scored."""
    room = Room(site)
    instructor = room.browser()
    await start_workshop(site, instructor)
    sample = (await instructor.ask(f"/c/{SLUG}/files/sample_submission.csv")).text
    header, *rows = sample.splitlines()
    for number in range(STUDENTS):
        guesses = (f"{row.partition(',')[0]},{rng.randrange(2)}" for row in rows)
        file = "\n".join([header, *guesses])
        room.students.append(Student(f"Student {number}", room.browser(), file))

    [(code,)] = query(site, "SELECT join_code FROM challenges_cohort")
    start = time.monotonic()
    joined = sum(await asyncio.gather(*(join(student, code) for student in room.students)))
    print(f"  joining           {joined} of {STUDENTS} in {time.monotonic() - start:.1f} s")
    rate = await rush(room, instructor, spread, rng) if joined == STUDENTS else 0
    for browser in [instructor, *(student.browser for student in room.students)]:
        browser.close()
    return report(room, rate, has_targets=spread > 0)


def report(room: Room, rate: float, has_targets: bool) -> bool:
    stored = {
        team: (score, datetime.fromisoformat(f"{at}Z").timestamp())
        for team, score, at in query(
            room.site,
            """SELECT t.name, s.public, u.scored_at FROM challenges_score s
               JOIN challenges_submission u ON u.id = s.submission_id
               JOIN challenges_team t ON t.id = u.team_id WHERE NOT t.is_baseline""",
        )
    }
    lost = [
        each
        for each in room.students
        if each.name not in stored
        or each.name not in room.projected_at
        or each.shown_score != float(f"{stored[each.name][0]:.4g}")
    ]
    failures = room.tally.failures
    print(f"  requests          {rate:.0f} a second, {len(failures)} failed")
    print(f"  uploads           {len(lost)} lost")
    if failures or lost:
        print(*failures[:10], room.site.output, sep="\n", file=sys.stderr)
        return False

    file = room.site.folder / "submission.csv"
    file.write_text(room.students[0].file)
    new_process = median(score_in_new_process(room.site, SLUG, file)[1] for _ in range(3))
    p50, p95, longest = np.percentile([each.waited for each in room.students], [50, 95, 100])
    delay = max(room.projected_at[team] - scored_at for team, (_, scored_at) in stored.items())

    def verdict(seconds: float, limit: float, target: str) -> str:
        return f"  ({'met' if seconds < limit else 'MISSED'}: {target})" if has_targets else ""

    print(
        f"  upload to score   median {p50:.2f} s, 95th percentile {p95:.2f} s, "
        f"at most {longest:.2f} s"
        + verdict(p95, new_process, f"a new process takes {new_process:.2f} s")
    )
    print(
        f"  to the projector  at most {delay:.2f} s"
        + verdict(delay, PROJECTOR_TARGET, f"target {PROJECTOR_TARGET} s")
    )
    return True


def query(site: RunningSite, sql: str) -> list[sqlite3.Row]:
    with closing(sqlite3.connect(Path(site.data, "heldout.sqlite3"))) as database:
        return database.execute(sql).fetchall()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=RUNS)
    passed = []
    for number, spread in enumerate([*[SPREAD_SECONDS] * parser.parse_args().runs, 0]):
        print(f"{STUDENTS} uploads", f"over {spread} s" if spread else "in the same instant")
        with tempfile.TemporaryDirectory() as folder, RunningSite(folder) as site:
            passed.append(asyncio.run(run(site, spread, random.Random(number))))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
