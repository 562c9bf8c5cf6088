import pytest
from allauth.account.adapter import get_adapter
from django.test import Client

from heldout.reach import BadAddress, Reach

PUBLIC = "https://ml.example.edu"
PROXIED = Reach("http://127.0.0.1:8000", proxy_url=PUBLIC)
PROXIED_FROM_AFAR = Reach("http://0.0.0.0:8000", proxy_url=PUBLIC)
ONLY_NAMED = Reach("http://0.0.0.0:8000", proxy_url="http://laptop.local:8000")
SHARED = Reach("http://0.0.0.0:8000", tunnel_url=PUBLIC)
SHARED_ON_ONE_ADDRESS = Reach("http://10.0.0.2:8000", tunnel_url=PUBLIC)


@pytest.fixture
def browser_for(settings, db):
    def build(reach, **meta):
        settings.ALLOWED_HOSTS = reach.allowed_hosts
        settings.LISTENING_URL = reach.listening_url
        settings.PUBLIC_URL = reach.public_url
        settings.PROXY_MAY_BE_REMOTE = reach.is_https_only
        return Client(enforce_csrf_checks=True, **{"HTTP_HOST": "127.0.0.1:8000"} | meta)

    return build


def sign_up(browser, origin):
    csrf = browser.get("/accounts/signup/").cookies["heldout_csrf"].value
    form = {"username": "ada", "password1": "a long phrase", "password2": "a long phrase"}
    return browser.post("/accounts/signup/", form, HTTP_X_CSRFTOKEN=csrf, HTTP_ORIGIN=origin)


@pytest.mark.parametrize(
    ("reach", "peer", "forwarded", "client"),
    [
        (Reach("http://0.0.0.0:8000"), "127.0.0.1", "1.2.3.4", "127.0.0.1"),
        (Reach("http://0.0.0.0:8000"), "10.0.0.7", "1.2.3.4", "10.0.0.7"),
        (ONLY_NAMED, "10.0.0.7", "1.2.3.4", "10.0.0.7"),
        (SHARED, "10.0.0.7", "1.2.3.4", "10.0.0.7"),
        (SHARED, "127.0.0.1", "9.9.9.9,1.2.3.4", "1.2.3.4"),
        (SHARED_ON_ONE_ADDRESS, "10.0.0.2", "1.2.3.4", "1.2.3.4"),
        (PROXIED, "::ffff:127.0.0.1", "forged, 2001:db8::1", "2001:db8::1"),
        (PROXIED, "127.0.0.1", "unknown", "127.0.0.1"),
        (PROXIED_FROM_AFAR, "172.18.0.3", "1.2.3.4", "1.2.3.4"),
        (PROXIED_FROM_AFAR, "5.6.7.8", "1.2.3.4", "5.6.7.8"),
    ],
)
def test_only_the_proxy_may_name_the_client(browser_for, reach, peer, forwarded, client):
    browser = browser_for(reach, REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    assert get_adapter().get_client_ip(browser.get("/healthz").wsgi_request) == client


@pytest.mark.parametrize(
    "meta",
    [
        {"HTTP_HOST": "ml.example.edu"},
        {"HTTP_HOST": "upstream", "HTTP_X_FORWARDED_FOR": "1.2.3.4"},
        {"HTTP_HOST": "127.0.0.1:8000"},
    ],
    ids=["host kept", "host rewritten", "nothing forwarded"],
)
def test_one_setting_lets_a_browser_sign_up_through_any_proxy(browser_for, meta):
    response = sign_up(browser_for(PROXIED, **meta), PUBLIC)
    assert response.cookies["heldout_session"]["secure"]
    assert response.wsgi_request.build_absolute_uri("/") == f"{PUBLIC}/"


def test_other_origins_and_hosts_are_still_refused(browser_for):
    browser = browser_for(PROXIED, HTTP_X_FORWARDED_FOR="1.2.3.4")
    assert sign_up(browser, "https://other.example").status_code == 403
    assert browser_for(PROXIED, HTTP_HOST="other.example").get("/").status_code == 400


@pytest.mark.parametrize("typed", [PUBLIC, "HTTPS://ML.example.edu/", f"{PUBLIC}:443"])
def test_the_setting_is_spelled_as_browsers_spell_it(monkeypatch, typed):
    monkeypatch.setenv("HELDOUT_URL", typed)
    assert Reach.from_environment().public_url == PUBLIC


@pytest.mark.parametrize("typed", ["ml.example.edu", "https://", f"{PUBLIC}/a", "ftp://a.edu"])
def test_a_setting_that_is_no_origin_is_refused(monkeypatch, typed):
    monkeypatch.setenv("HELDOUT_URL", typed)
    with pytest.raises(BadAddress, match="HELDOUT_URL"):
        Reach.from_environment()
