import ifaddr
import pytest

from challenges.address import is_local_only, network_urls, site_address

LOOPBACK = ifaddr.Adapter("lo", "lo", [ifaddr.IP("127.0.0.1", 8, "lo")])


@pytest.fixture(autouse=True)
def adapters(monkeypatch, settings):
    def adapter(name, *addresses):
        return ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name) for address in addresses])

    found = [
        LOOPBACK,
        adapter("docker0", "172.17.0.1"),
        adapter("eth0", "169.254.3.4"),
        adapter("wlan0", ("fe80::1", 0, 3), ("fd00::5", 0, 0), "192.168.1.5"),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    settings.ALLOWED_HOSTS = ["*"]
    return found


@pytest.mark.parametrize(
    ("listening", "host", "address", "local_only"),
    [
        ("", "localhost:8000", "http://localhost:8000", True),
        ("http://127.0.0.1:8000", "127.0.0.1:8000", "http://127.0.0.1:8000", True),
        ("http://0.0.0.0:8000", "localhost:8000", "http://192.168.1.5:8000", False),
        ("http://0.0.0.0:8000", "0.0.0.0:8000", "http://192.168.1.5:8000", False),
        ("http://[::]:8000", "[::1]:8000", "http://192.168.1.5:8000", False),
        ("http://0.0.0.0:8000", "laptop.local:8000", "http://laptop.local:8000", False),
    ],
)
def test_the_address_is_one_that_others_can_use(settings, rf, listening, host, address, local_only):
    settings.LISTENING_URL = listening
    request = rf.get("/c/spiral/", HTTP_HOST=host)
    assert (site_address(request), is_local_only(request)) == (address, local_only)


def test_a_public_address_comes_first(settings, rf):
    settings.LISTENING_URL, settings.PUBLIC_URL = "http://0.0.0.0:8000", "https://ml.example.edu"
    assert site_address(rf.get("/", HTTP_HOST="127.0.0.1:8000")) == "https://ml.example.edu"


def test_a_machine_on_no_network_is_local_only(settings, rf, adapters):
    settings.LISTENING_URL = "http://0.0.0.0:8000"
    adapters[:] = [LOOPBACK]
    assert is_local_only(rf.get("/", HTTP_HOST="127.0.0.1:8000"))


def test_the_likeliest_network_comes_first():
    hosts = ["192.168.1.5", "[fd00::5]", "169.254.3.4", "172.17.0.1"]
    assert network_urls("http://[::]:81") == [f"http://{host}:81" for host in hosts]
    assert "http://[fd00::5]:81" not in network_urls("http://0.0.0.0:81")
