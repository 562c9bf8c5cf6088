import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.running_site import COMMAND, RunningSite


def test_adduser_prints_a_password_that_signs_in(site):
    made = site.run("adduser", "assistant", "--instructor")
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as browser:
        form = browser.get("/accounts/login/").text
        csrf = re.search(r'csrfmiddlewaretoken" value="(\w+)"', form)[1]
        account = {"login": "assistant", "password": made.stdout.split()[-1]}
        browser.post("/accounts/login/", data=account | {"csrfmiddlewaretoken": csrf})
        assert browser.get("/admin/challenges/challenge/").status_code == 200
        assert browser.get("/admin/accounts/user/").status_code == 403

    again = site.run("adduser", "Assistant")
    assert (again.returncode, again.stdout) == (2, "")
    assert "already exists" in again.stderr


def test_a_folder_is_served_by_one_process_only(site):
    second = site.run("serve", "--port", "1")
    assert second.returncode == 2
    assert "already being served" in second.stderr


def test_a_busy_port_is_refused(tmp_path):
    site = RunningSite(tmp_path)
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        refused = site.run("serve", "--port", str(site.port))
    assert refused.returncode == 2
    assert "--port" in refused.stderr


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"DATABASE_URL": "postgres://ada:hunter2/x@127.0.0.1/site"}, "%2F"),
        ({"REDIS_URL": "redis://:hunter2#x@127.0.0.1/0"}, "%23"),
        ({"DATABASE_URL": "postgres:///site", "DATABASE_PASSWORD_FILE": "gone"}, "No such file"),
    ],
)
def test_a_mistyped_setting_is_named_without_its_password(tmp_path, settings, advice):
    refused = RunningSite(tmp_path, **settings).run("adduser", "ada")
    assert refused.returncode == 2
    assert advice in refused.stderr
    assert "hunter2" not in refused.stderr
    assert "heldout[server]" not in refused.stderr


def test_manage_runs_djangos_commands_on_the_chosen_site(site):
    counted = site.run("manage", "shell", "-v", "0", "-c", "print(Challenge.objects.count())")
    assert int(counted.stdout) >= 5


def test_help_loads_neither_django_nor_numpy():
    command = [sys.executable, "-X", "importtime", COMMAND, "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "adduser" in shown.stdout
    assert not re.search(r"\| +(django|numpy)\b", shown.stderr)


def test_the_platform_folder_does_not_shadow_the_standard_library():
    folder = Path(__file__).parents[2] / "platform"
    assert folder.is_dir()
    assert not (folder / "__init__.py").exists()
