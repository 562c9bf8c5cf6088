"""What can be known of docker-compose.yml without a Docker engine."""

import subprocess

import pytest

from tests.faults.compose import DOCKERFILE, ComposedSite, services
from tests.heldout.test_main_job import *  # noqa: F403  (its tests, on the site below)
from tests.running_site import COMMAND

HARMLESS = {"image", "build", "command", "entrypoint", "environment", "volumes", "networks"}
HARMLESS |= {"user", "cap_drop", "security_opt", "init", "restart", "stop_grace_period"}
HARMLESS |= {"healthcheck", "depends_on", "ports"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ComposedSite(tmp_path_factory.mktemp("compose")) as running:
        running.first_output = running.output
        yield running


def test_no_service_is_root_or_privileged_or_mounts_anything_of_the_host():
    assert "\nUSER heldout\n" in DOCKERFILE
    for service in services().values():
        assert set(service) <= HARMLESS
        assert service["user"] in ("heldout", "postgres", "redis")
        assert service["cap_drop"] == ["ALL"]
        assert service["security_opt"] == ["no-new-privileges:true"]
        assert {mount["type"] for mount in service["volumes"]} == {"volume"}


def test_only_the_site_publishes_a_port():
    ports = [(name, p["target"]) for name, s in services().items() for p in s.get("ports", [])]
    assert ports == [("site", 8000)]


def test_no_log_holds_a_password(site):
    logs = "".join(log.read_text() for log in site.folder.glob("*.log"))
    assert "Ctrl+C" in logs
    for name in ("postgres", "redis"):
        assert (site.data.parent / "passwords" / name).read_text() not in logs


def test_the_passwords_are_made_once(tmp_path):
    def made():
        subprocess.run([COMMAND, "passwords", tmp_path], check=True)
        return {file.name: file.read_text() for file in tmp_path.iterdir()}

    first = made()
    assert first["postgres"] != first["redis"]
    assert made() == first
