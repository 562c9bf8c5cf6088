"""A real `heldout serve`, for tests and benchmarks that talk to it over HTTP."""

import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

COMMAND = os.environ.get("HELDOUT_COMMAND") or str(Path(sys.executable).with_name("heldout"))


def wait_for(condition, seconds=180, pause=0.02):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "gave up waiting"
        time.sleep(pause)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class RunningSite:
    program = (COMMAND,)

    def __init__(self, folder, *options, **environment):
        self.folder = Path(folder)
        self.data = self.folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.options = options
        self.process = None
        inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | environment

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    @property
    def setup_link(self):
        return re.search(r"https?://\S+/setup/\S+", self.output)[0]

    def start(self):
        options = ["--data", self.data, *self.options]
        with (self.folder / "serve.log").open("w") as log:
            self.process = subprocess.Popen(
                [*self.program, "serve", "--port", str(self.port), *options],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: "Ctrl+C" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output

    def stop(self):
        self.process.terminate()
        self.process.wait(timeout=20)

    def run(self, command, *arguments):
        return subprocess.run(
            [*self.program, command, "--data", self.data, *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def api(self, name, *roles):
        """A client for a new account."""
        made = self.run("adduser", name, "--token", *roles)
        assert made.returncode == 0, made.stderr
        return self.api_with(made.stdout.splitlines()[-1])

    def api_with(self, token):
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.Client(
            base_url=f"{self.url}/api/v1", headers=headers, trust_env=False, timeout=60
        )


def upload(api, slug, content, name="mine.csv"):
    response = api.post(f"/challenges/{slug}/submissions", files={"file": (name, content)})
    assert response.status_code == 202, response.text
    return response.json()["id"]


def outcome(api, submission_id, pause=0.02, seconds=180):
    def finished():
        submission = api.get(f"/submissions/{submission_id}").json()
        return submission["status"] not in ("queued", "running") and submission

    return wait_for(finished, seconds, pause)
