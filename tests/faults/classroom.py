"""Students who keep uploading to a challenge of their own, and what must hold when they stop."""

import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count

import httpx
import pytest

from tests.running_site import outcome, wait_for
from tests.servers import PASSWORD
from tests.toy import PIPELINE, ROWS, predictions

STUDENTS = 12
UPLOADERS = 3
PAUSE = 0.5  # keeps each student below the guard against floods
_rooms = count()


class Classroom(ExitStack):
    def __init__(self, deployment):
        super().__init__()
        self.deployment, self.slug = deployment, f"toy-{next(_rooms)}"
        self.path = f"/challenges/{self.slug}"
        self._tokens = deployment.ask("prepare", self.slug, STUDENTS, 1_000)
        clients = [self.enter_context(deployment.site.api_with(token)) for token in self._tokens]
        self.instructor, *self.students = clients
        self.accepted = {}
        """The accuracy that each must get, by id."""
        self.refusals = []
        """Each one's status, or None where no answer came."""
        self.slowest = 0
        self._numbers = count()
        self._gate = deployment.folder / f"{self.slug}.gate"
        self.callback(self.release_pipelines)

    def upload(self, student=None):
        number = next(self._numbers)
        right = number * 7 % ROWS
        student = student or self.students[number % STUDENTS]
        return self._send(student, f"{number}.csv", predictions(right, ROWS - right), right / ROWS)

    def hold_pipeline(self, student=0):
        """The id of a perfect pipeline, which is running and will until it is released."""
        waiting = f"import os, time\nwhile not os.path.exists({str(self._gate)!r}): time.sleep(0.1)"
        name = f"{next(self._numbers)}.py"
        held = self._send(self.students[student], name, waiting.encode() + PIPELINE, 1)
        assert held, self.refusals
        wait_for(lambda: self.status(held) == "running", pause=0.1)
        return held

    def release_pipelines(self):
        self._gate.touch()

    def status(self, submission_id):
        return self.instructor.get(f"/submissions/{submission_id}").json().get("status")

    def board(self, kind="public"):
        response = self.instructor.get(f"{self.path}/leaderboard?board={kind}")
        assert response.status_code == 200
        return response.json()

    @contextmanager
    def uploading(self):
        done = threading.Event()

        def keep_on():
            while not done.wait(PAUSE):
                self.upload()

        with ThreadPoolExecutor(UPLOADERS) as pool:
            uploaders = [pool.submit(keep_on) for _ in range(UPLOADERS)]
            try:
                self.await_uploads()
                yield
                self.await_uploads()
            finally:
                done.set()
        for uploader in uploaders:
            uploader.result()

    def await_uploads(self):
        """Gives the last of a few more."""
        enough = len(self.accepted) + 6
        wait_for(lambda: len(self.accepted) >= enough)
        return max(self.accepted.copy())

    def await_refusals(self):
        enough = len(self.refusals) + UPLOADERS
        wait_for(lambda: len(self.refusals) >= enough)

    def check(self, refusals=()):
        """Nothing is lost, doubled or told, and uploads were refused only in the ways given."""
        assert set(self.refusals) <= set(refusals), self.deployment.output
        self.release_pipelines()
        for submission_id in self.accepted:
            assert outcome(self.instructor, submission_id, pause=0.2)["status"] == "scored"
        found = wait_for(self._audit_at_rest, pause=0.2)
        submissions = {int(pk): each for pk, each in found["submissions"].items()}

        for submission_id, accuracy in self.accepted.items():
            assert submissions[submission_id]["accuracies"] == [pytest.approx(accuracy)]
        # An upload whose answer was cut off may have arrived. Then it has its score too.
        assert len(submissions) - len(self.accepted) <= sum(s != 429 for s in self.refusals)
        assert {(s["status"], len(s["accuracies"])) for s in submissions.values()} == {
            ("scored", 1)
        }
        assert len({each["filename"] for each in submissions.values()}) == len(submissions)
        assert found["attempts_used"] == len(submissions)
        assert found["stored"] == found["rebuilt"] != []

        output = self.deployment.output
        assert [secret for secret in [PASSWORD, *self._tokens] if secret in output] == []
        return Counter(map(int, re.findall(r"Finished submission (\d+)", output)))

    def _audit_at_rest(self):
        found = self.deployment.ask("audit", self.slug)
        return found["jobs"] == 0 and found

    def _send(self, student, name, content, accuracy):
        try:
            response = student.post(f"{self.path}/submissions", files={"file": (name, content)})
        except httpx.TransportError:
            self.refusals.append(None)
            return None
        self.slowest = max(self.slowest, response.elapsed.total_seconds())
        if response.status_code != 202:
            self.refusals.append(response.status_code)
            return None
        self.accepted[response.json()["id"]] = accuracy
        return response.json()["id"]
