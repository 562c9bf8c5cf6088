import os
import signal
from queue import SimpleQueue

import pytest

from heldout import tunnel
from heldout.tunnel import TunnelError, quick_tunnel
from tests.heldout import cloudflared
from tests.running_site import RunningSite, free_port


@pytest.fixture
def warnings():
    return SimpleQueue()


@pytest.fixture
def opening(tmp_path, monkeypatch, warnings):
    monkeypatch.setenv("PATH", cloudflared.install(tmp_path))
    return quick_tunnel(f"http://127.0.0.1:{free_port()}", warnings.put)


def test_a_tunnel_lasts_as_long_as_its_block(opening, warnings, tmp_path):
    with opening as address:
        assert address == cloudflared.URL
        assert cloudflared.is_running(tmp_path)
    assert not cloudflared.is_running(tmp_path)
    assert warnings.empty()


def test_a_failure_is_quoted_and_not_mistaken_for_an_address(opening, monkeypatch):
    monkeypatch.setenv("STAND_IN_FAULT", "offline")
    with pytest.raises(TunnelError, match=r"(?s)could not open.*no such host"), opening:
        pass


def test_one_that_never_answers_is_refused_and_ended(opening, monkeypatch, tmp_path):
    monkeypatch.setenv("STAND_IN_FAULT", "silent")
    monkeypatch.setattr(tunnel, "SECONDS_FOR_ADDRESS", 2)
    with pytest.raises(TunnelError, match="no address in 2 seconds"), opening:
        pass
    assert not cloudflared.is_running(tmp_path)


def test_one_that_cannot_connect_is_reported(opening, monkeypatch, warnings):
    monkeypatch.setenv("STAND_IN_FAULT", "blocked")
    monkeypatch.setattr(tunnel, "SECONDS_TO_CONNECT", 0.1)
    with opening:
        assert "has not connected" in warnings.get(timeout=10)


def test_one_that_dies_is_reported(opening, warnings, tmp_path):
    with opening:
        os.kill(cloudflared.started(tmp_path)["pid"], signal.SIGKILL)
        assert f"{cloudflared.URL} no longer works" in warnings.get(timeout=10)


def test_sharing_without_cloudflared_is_refused(tmp_path):
    site = RunningSite(tmp_path, PATH=str(tmp_path))
    refused = site.run("serve", "--share", "--port", str(site.port))
    assert refused.returncode == 2
    assert "needs cloudflared" in refused.stderr
