"""Real PostgreSQL, Redis and S3 processes on loopback, which a test may stop and start again."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import boto3
import psycopg
import pytest
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.running_site import free_port, wait_for

PASSWORD = "only-for-these-tests"
# PostgreSQL refuses to run as root.
UNPRIVILEGED = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([os.environ["PATH"], *map(str, debians)])
    return shutil.which(name, path=path) or missing(f"{name} is not installed: see .ci/run")


class Server:
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.port = free_port()

    def __enter__(self):
        self.command()  # skips before there is anything to clear away
        # Not under pytest's folder, which only its owner can enter.
        self.folder = Path(tempfile.mkdtemp(prefix="heldout-server-"))
        if UNPRIVILEGED:
            os.chown(self.folder, UNPRIVILEGED["user"], UNPRIVILEGED["group"])
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as file:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, env={}, stdout=file, stderr=file, **UNPRIVILEGED
            )
        wait_for(lambda: self.process.poll() is not None or self.answers(), pause=0.1)
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(timeout=60)


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # as a crash: no checkpoint, and no goodbye to its clients
    _numbers = count(1)

    def prepare(self):
        (self.folder / "password").write_text(PASSWORD)
        options = ["--username=heldout", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        # A language's order of text, as the official image has, and not that of bytes.
        options += ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu"]
        subprocess.run(
            [program("initdb"), *options, "--icu-locale=en-US", "data"],
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
            **UNPRIVILEGED,
        )

    def command(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-N", "200"]
        return [program("postgres"), "-D", "data", "-F", *options]

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, database):
        return f"postgres://heldout:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """Its DATABASE_URL."""
        name = f"site_{next(self._numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    """It keeps nothing, so it starts again empty."""

    @property
    def url(self):
        return f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def command(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--requirepass", PASSWORD]
        return [program("redis-server"), *options, "--save", ""]

    def client(self):
        return redis.Redis.from_url(self.url)

    def answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class S3(Server):
    """SeaweedFS, with one bucket."""

    def __init__(self):
        super().__init__()
        self.environment = {
            "FILES_URL": "s3://heldout/files",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "tests",
            "AWS_SECRET_ACCESS_KEY": PASSWORD,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }
        parts = ("master", "volume", "filer")
        names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
        self._ports = {name: free_port() for name in [*names, "s3.port.grpc"]}
        self._ports |= {"s3.port": self.port, "s3.port.iceberg": 0}

    def prepare(self):
        keys = {"accessKey": "tests", "secretKey": PASSWORD}
        identity = {"name": "tests", "credentials": [keys], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))

    def command(self):
        options = ["-dir=.", "-ip=127.0.0.1", "-master.telemetry=false", "-volume.max=20"]
        options += ["-master.volumeSizeLimitMB=20", "-volume.minFreeSpace=10MiB"]
        options += ["-s3", "-s3.config=s3.json"]
        options += [f"-{part}.localSocket={part}.socket" for part in ("filer", "s3")]
        options += [f"-{name}={port}" for name, port in self._ports.items()]
        return [program("weed"), "server", *options]

    def client(self):
        return boto3.client(
            "s3",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            aws_access_key_id="tests",
            aws_secret_access_key=PASSWORD,
            region_name="us-east-1",
            config=Config(proxies={}, retries={"total_max_attempts": 1}),
        )

    def answers(self):
        client = self.client()
        try:
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="heldout")
            return client.put_object(Bucket="heldout", Key="ready", Body=b"yes")
        except BotoCoreError, ClientError:
            return False
