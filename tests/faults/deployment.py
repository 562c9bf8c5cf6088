"""A site with all of its processes: as on a laptop, or as on a server."""

import json
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

from tests.running_site import RunningSite, wait_for
from tests.servers import Postgres, Redis

ENVIRONMENT = {"HELDOUT_LEASE_SECONDS": "5", "PYTHONPATH": str(Path(__file__).parents[2])}


class Worker:
    def __init__(self, site, folder, data):
        self._log = folder / "worker.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*site.program, "worker", "--data", data],
                cwd=folder,
                env=site.environment,
                stdout=log,
                stderr=log,
            )

    @property
    def output(self):
        return self._log.read_text()

    @property
    def is_alive(self):
        return self.process.poll() is None

    def kill(self):
        self.process.kill()
        self.process.wait()


class Laptop(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.workers = folder, []
        self.site = RunningSite(folder, **ENVIRONMENT)

    def start(self):
        self.enter_context(self.site)
        code = "from tests.faults import inside; inside.answer()"
        shell = ["manage", "--data", self.site.data, "shell", "--no-imports", "-v0", "-c", code]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._inside = self.enter_context(
            subprocess.Popen([*self.site.program, *shell], env=self.site.environment, **pipes)
        )
        self.callback(self._inside.kill)

    def mend(self):
        """Whatever the last test has done to it."""
        if self.site.process.poll() is not None:
            self.site.start()

    def ask(self, function, *arguments):
        """Calls one of `tests.faults.inside` on this site's database."""
        print(json.dumps([function, *arguments]), file=self._inside.stdin, flush=True)
        return json.loads(self._inside.stdout.readline())

    @property
    def output(self):
        return "".join(each.output for each in [self.site, *self.workers])


class Server(Laptop):
    """Two web processes, and one worker to begin with."""

    def __init__(self, folder, **environment):
        super().__init__(folder)
        self.postgres, self.redis = Postgres(), Redis()
        self.site = RunningSite(folder, "--processes", "2", **ENVIRONMENT, **environment)

    def start(self):
        self.site.environment |= {
            "DATABASE_URL": self.enter_context(self.postgres).new_database(),
            "REDIS_URL": self.enter_context(self.redis).url,
        }
        super().start()
        self.add_worker()

    def mend(self):
        for server in (self.postgres, self.redis):
            if server.process.poll() is not None:
                server.start()
        super().mend()
        for worker in self.living_workers[:-1]:
            worker.kill()
        if self.living_workers:
            self.worker.process.send_signal(signal.SIGCONT)
        else:
            self.add_worker()

    @property
    def living_workers(self):
        return [worker for worker in self.workers if worker.is_alive]

    @property
    def worker(self):
        [only] = self.living_workers
        return only

    def add_worker(self):
        folder = self.folder / f"worker-{len(self.workers)}"
        folder.mkdir()
        shares_files = "FILES_URL" not in self.site.environment
        worker = Worker(self.site, folder, self.site.data if shares_files else folder / "data")
        self.workers.append(worker)
        self.callback(worker.kill)
        wait_for(lambda: "Ctrl+C" in worker.output or not worker.is_alive)
        assert worker.is_alive, worker.output
        return worker
