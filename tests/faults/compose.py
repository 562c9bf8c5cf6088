"""docker-compose.yml's services as ordinary processes. Only hosts, ports and paths are mapped."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from graphlib import TopologicalSorter
from pathlib import Path

from tests.running_site import COMMAND, RunningSite, free_port, wait_for
from tests.servers import UNPRIVILEGED, program

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def services():
    """As Compose itself reads the file. It needs no Docker engine for that."""
    command = [program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    read = subprocess.run(command, cwd=ROOT, env={}, capture_output=True, text=True)
    assert (read.returncode, read.stderr) == (0, "")
    return json.loads(read.stdout)["services"]


class ComposedSite(RunningSite):
    def __init__(self, folder):
        super().__init__(folder)
        self.services, self._started = services(), ExitStack()
        programs = [COMMAND, program("postgres"), program("redis-server")]
        self._path = os.pathsep.join([*(str(Path(each).parent) for each in programs), os.defpath])
        # Not under pytest's folder, which only its owner can enter.
        self._volumes = Path(tempfile.mkdtemp(prefix="heldout-compose-"))
        self._volumes.chmod(0o755)
        self._started.callback(shutil.rmtree, self._volumes)
        self.data = self._volumes / "data"
        self._ports = {"8000": self.port, "5432": free_port(), "6379": free_port()}
        self._mapping = {str(inner): str(outer) for inner, outer in self._ports.items()}
        self._mapping |= {"0.0.0.0": "127.0.0.1", "@postgres:": "@127.0.0.1:"}
        self._mapping |= {"//redis:": "//127.0.0.1:", "/tmp/": f"{self.folder}/", "$$": "$"}
        for service in self.services.values():
            for mount in service["volumes"]:
                (self._volumes / mount["source"]).mkdir(exist_ok=True)
                self._mapping[mount["target"]] = str(self._volumes / mount["source"])
        self.data.chmod(0o700)
        self.environment = self._environment("site")

    @property
    def output(self):
        return (self.folder / "site.log").read_text()

    def start(self):
        needs = {name: each.get("depends_on", {}) for name, each in self.services.items()}
        with self._started:
            for name in TopologicalSorter(needs).static_order():
                self._up(name)
            self._started = self._started.pop_all()
        wait_for(lambda: "Ctrl+C" in self.output)

    def stop(self):
        self._started.close()

    def _up(self, name):
        service, log = self.services[name], self.folder / f"{name}.log"
        command = [self._mapped(word) for word in service["command"]]
        if "build" in service:
            command = json.loads(re.search("^ENTRYPOINT (.*)", DOCKERFILE, re.M)[1]) + command
        elif name == "postgres":
            self._make_database()
        else:  # a container has a network of its own
            command += ["--bind", "127.0.0.1"]
        with log.open("w") as file:
            process = subprocess.Popen(command, stdout=file, stderr=file, **self._within(name))
        if "healthcheck" not in service:
            assert process.wait() == 0, log.read_text()
            return
        self._started.callback(process.wait, timeout=30)
        self._started.callback(process.terminate)
        wait_for(lambda: process.poll() is not None or self._is_healthy(name), pause=0.5)
        assert process.poll() is None, log.read_text()

    def _is_healthy(self, name):
        kind, *words = map(self._mapped, self.services[name]["healthcheck"]["test"])
        command = {"CMD": words, "CMD-SHELL": ["sh", "-c", *words]}[kind]
        return subprocess.run(command, capture_output=True, **self._within(name)).returncode == 0

    def _make_database(self):
        """What the official image does with its variables, at its first start."""
        within = self._within("postgres")
        variables, folder = within["env"], Path(within["env"]["PGDATA"])
        if UNPRIVILEGED:
            os.chown(folder, UNPRIVILEGED["user"], UNPRIVILEGED["group"])
        options = ["--username", variables["POSTGRES_USER"], "--auth", "scram-sha-256"]
        options += ["--pwfile", variables["POSTGRES_PASSWORD_FILE"], "--encoding", "UTF8"]
        subprocess.run(["initdb", "--no-sync", *options], check=True, **within)
        creation = f"CREATE DATABASE {variables['POSTGRES_DB']}".encode()
        subprocess.run(["postgres", "--single", "postgres"], input=creation, check=True, **within)
        with (folder / "postgresql.conf").open("a") as file:
            file.write(f"port = {self._ports['5432']}\nunix_socket_directories = ''\n")

    def _within(self, name):
        # This Python may be out of another user's reach.
        user = {} if "build" in self.services[name] else UNPRIVILEGED
        return {"env": self._environment(name), "cwd": self._volumes, **user}

    def _environment(self, name):
        image = {"PGDATA": "/var/lib/postgresql/data"} if name == "postgres" else {}
        if "build" in self.services[name]:
            image = dict(re.findall(r"(\w+)=(\S+)", re.search("^ENV (.*)", DOCKERFILE, re.M)[1]))
        variables = image | self.services[name].get("environment", {})
        return {key: self._mapped(value) for key, value in variables.items()} | {"PATH": self._path}

    def _mapped(self, text):
        inner = "|".join(map(re.escape, self._mapping))
        return re.sub(inner, lambda found: self._mapping[found[0]], text)
