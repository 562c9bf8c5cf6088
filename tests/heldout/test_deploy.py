"""What a site behind HTTPS tells browsers, and what Django's own checks make of it."""

import httpx
import pytest

from tests.running_site import RunningSite

PUBLIC = "https://ml.example.edu"
CHECK = ["manage", "check", "--deploy", "--fail-level", "WARNING"]


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    checked = RunningSite(tmp_path, HELDOUT_URL=PUBLIC).run(*CHECK)
    assert checked.returncode == 0, checked.stderr
    assert "no issues (0 silenced)" in checked.stdout


def test_the_same_check_fails_over_plain_http(tmp_path):
    checked = RunningSite(tmp_path, HELDOUT_URL="http://ml.example.edu").run(*CHECK)
    assert (checked.returncode, "SESSION_COOKIE_SECURE" in checked.stderr) == (1, True)


def test_a_site_behind_https_keeps_browsers_on_it(tmp_path, own_database):
    site = RunningSite(tmp_path, HELDOUT_URL=PUBLIC, **own_database())
    with site, httpx.Client(base_url=site.url, trust_env=False) as client:
        proxied = client.get("/accounts/login/", headers={"X-Forwarded-For": "192.0.2.1"})
        assert "max-age=31536000" in proxied.headers["Strict-Transport-Security"]
        assert "Secure" in proxied.headers["Set-Cookie"]
        assert client.get("/accounts/login/").headers["Location"] == f"{PUBLIC}/accounts/login/"
        assert client.get("/healthz").status_code == 200


@pytest.mark.django_db
@pytest.mark.parametrize("path", ["/", "/admin/", "/api/v1/docs", "/c/none/", "/nowhere"])
def test_the_content_security_policy_admits_only_the_sites_own_files(client, path):
    assert set(client.get(path)["Content-Security-Policy"].split("; ")) == {
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self' data:",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    }
