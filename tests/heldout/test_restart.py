"""SIGKILL while submissions wait: after a restart each accepted one is scored, once."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx

from tests.running_site import RunningSite, outcome, upload, wait_for


def count(site, query):
    with closing(sqlite3.connect(site.data / "heldout.sqlite3")) as database:
        return database.execute(query).fetchone()[0]


def test_no_accepted_submission_is_lost_or_scored_twice(tmp_path):
    with RunningSite(tmp_path) as site, site.api("admin", "--admin") as api:
        api.patch("/challenges/clustering", json={"daily_limit": None})
        # The silhouette makes these slow enough to queue up.
        content = api.get("/challenges/clustering/files/sample_submission.csv").content
        accepted = []

        def keep_uploading(_):
            try:
                for _ in range(6):
                    accepted.append(upload(api, "clustering", content))
            except httpx.TransportError:
                pass

        with ThreadPoolExecutor(4) as pool:
            uploads = pool.map(keep_uploading, range(4))
            wait_for(lambda: len(accepted) >= 12, pause=0.001)
            site.process.kill()
            list(uploads)
        site.process.wait()
        assert count(site, "SELECT count(*) FROM challenges_job WHERE tries = 0") > 0
        assert count(site, "SELECT count(*) FROM challenges_job WHERE tries > 0") > 0

        site.start()

        assert "Added" not in site.output
        assert {outcome(api, submission)["status"] for submission in accepted} == {"scored"}
        wait_for(lambda: count(site, "SELECT count(*) FROM challenges_job") == 0)
        submissions = count(site, "SELECT count(*) FROM challenges_submission")
        assert count(site, "SELECT count(*) FROM challenges_score") == submissions
        [own] = [
            r for r in api.get("/challenges/clustering/leaderboard").json()["items"] if r["rank"]
        ]
        assert own["entries"] == api.get("/challenges/clustering/submissions").json()["count"]


def test_no_accepted_exercise_is_lost(tmp_path):
    address = "/assignments/evaluating-models/parts/regression-metrics/submissions"
    slow = b"import time\ndef mae(a, b):\n    time.sleep(0.05)\n    return abs(a - b).mean()\n"
    with RunningSite(tmp_path) as site, site.api("student") as api:
        accepted = [api.post(address, files={"file": ("m.py", slow)}).json() for _ in range(8)]
        site.process.kill()
        site.process.wait()
        assert count(site, "SELECT count(*) FROM challenges_job WHERE kind = 'exercise'") > 0

        site.start()

        assert [outcome(api, each["id"])["points"] for each in accepted] == [1] * 8
