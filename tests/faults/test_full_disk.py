"""The data folder is on a small file system, which only this test's processes can see."""

import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.faults.classroom import Classroom
from tests.faults.deployment import Laptop, Server
from tests.running_site import COMMAND, wait_for
from tests.servers import missing, program


@pytest.fixture
def disk(tmp_path):
    """The id of a process in whose namespace it is mounted."""
    (tmp_path / "data").mkdir()
    script = "mount -t tmpfs -o size=40m,mode=700 tmpfs data && echo mounted && exec cat"
    with subprocess.Popen(
        [program("unshare"), "--map-root-user", "--mount", "sh", "-c", script],
        cwd=tmp_path,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as holder:
        if not holder.stdout.readline():
            missing("this machine lets no user mount a file system in a namespace")
        yield holder.pid


def fill(file):
    with file.open("ab", buffering=0) as filling, suppress(OSError):
        while filling.write(bytes(2**20)):
            pass


@pytest.mark.parametrize("kind", [Laptop, Server])
def test_a_full_disk_refuses_uploads_and_loses_none(kind, disk, tmp_path):
    data = Path(f"/proc/{disk}/root{tmp_path}/data")
    with kind(tmp_path) as deployment:
        entering = [f"--target={disk}", "--user", "--mount", "--preserve-credentials"]
        deployment.site.program = (program("nsenter"), *entering, COMMAND)
        deployment.start()
        room = deployment.enter_context(Classroom(deployment))
        with room.uploading():
            held = room.hold_pipeline()
            fill(data / "filling")
            room.await_refusals()
            room.release_pipelines()
            wait_for(lambda: f"Handing submission {held} back" in deployment.output)
            assert room.board()["items"]
            (data / "filling").unlink()
        room.check(refusals=[503])
        assert all(path.stat().st_size for path in (data / "files").glob("*/*"))
