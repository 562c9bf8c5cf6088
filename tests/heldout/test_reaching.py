"""Real sites, reached from this machine's own network address and through a tunnel."""

import re

import httpx
import pytest

from challenges.address import network_urls
from tests.heldout import cloudflared
from tests.running_site import RunningSite, outcome, upload, wait_for

PASSWORD = "a long enough phrase"


class Browser:
    """At `origin`, which may be the public name of `url`."""

    def __init__(self, url, origin=None):
        self.url, self.origin, self.cookies = url, origin or url, {}

    def send(self, method, path, data=None):
        # By hand, since httpx keeps secure cookies from the stand-in's plain http.
        headers = {"Cookie": "; ".join(map("=".join, self.cookies.items()))}
        if method == "POST":
            headers["Origin"] = self.origin
        response = httpx.request(
            method, self.url + path, data=data, headers=headers, trust_env=False, timeout=60
        )
        self.cookies |= {cookie.name: cookie.value for cookie in response.cookies.jar}
        return response

    def fill(self, path, **fields):
        csrf = re.search(r'csrfmiddlewaretoken" value="(\w+)"', self.send("GET", path).text)[1]
        return self.send("POST", path, fields | {"csrfmiddlewaretoken": csrf})

    def sign_up(self, name):
        """Returns the session's cookie."""
        done = self.fill("/accounts/signup/", username=name, password1=PASSWORD, password2=PASSWORD)
        return next(cookie for cookie in done.cookies.jar if cookie.name == "heldout_session")

    def submit_sample(self):
        token = re.search(r"heldout_[\w-]{43}", self.fill("/accounts/", name="laptop").text)[0]
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(
            base_url=f"{self.url}/api/v1", headers=headers, trust_env=False, timeout=60
        ) as api:
            sample = api.get("/challenges/diabetes/files/sample_submission.csv").content
            return outcome(api, upload(api, "diabetes", sample))["status"]


@pytest.mark.skipif(not network_urls("http://0.0.0.0:1"), reason="this machine is on no network")
def test_the_printed_network_address_works_with_no_settings(tmp_path, own_database):
    with RunningSite(tmp_path, "--host", "0.0.0.0", **own_database()) as site:
        address = re.search(r"on this network reach it at (\S+)/", site.output)[1]
        assert not re.search(r"//(127|0)\.", address)
        student = Browser(address)
        assert not student.sign_up("ada").secure
        assert student.submit_sample() == "scored"


def test_a_container_hands_out_none_of_its_own_addresses(tmp_path):
    with RunningSite(tmp_path, "--host", "0.0.0.0", HELDOUT_IN_CONTAINER="1") as site:
        assert "on this network" not in site.output
        published = {"Host": "localhost:9000"}
        page = httpx.get(f"{site.url}/c/diabetes/", headers=published, trust_env=False).text
        assert "http://localhost:9000/" in page
        assert f":{site.port}" not in page


def test_a_shared_site_works_at_both_addresses_and_takes_its_tunnel_with_it(tmp_path):
    with RunningSite(tmp_path, "--share", PATH=cloudflared.install(tmp_path)) as site:
        assert f"Others reach it at {cloudflared.URL}/" in site.output
        edge = f"http://127.0.0.1:{cloudflared.started(tmp_path)['port']}"
        student = Browser(edge, origin=cloudflared.URL)
        assert student.sign_up("ada").secure
        assert student.submit_sample() == "scored"

        assert site.setup_link.startswith(site.url)
        instructor = Browser(site.url)
        assert not instructor.sign_up("grace").secure
        assert instructor.send("GET", "/accounts/").status_code == 200

        site.process.kill()
        wait_for(lambda: not cloudflared.is_running(tmp_path), seconds=10)


def test_a_public_address_with_a_path_is_refused(tmp_path):
    site = RunningSite(tmp_path, HELDOUT_URL="https://example.edu/heldout")
    refused = site.run("serve", "--port", str(site.port))
    assert refused.returncode == 2
    assert "HELDOUT_URL" in refused.stderr
