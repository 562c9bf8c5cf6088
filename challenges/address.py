"""The address at which other people's devices reach the site."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

# How the adapters of containers, virtual machines and VPNs are named. The room is not on those.
_VIRTUAL = (
    *("docker", "podman", "cni", "lxc", "lxd", "br-", "bridge", "veth"),
    *("virbr", "vmnet", "vmware", "vbox", "virtualbox", "hyper-v"),
    *("tun", "utun", "tap", "wg", "ppp", "cscotun", "tailscale", "zt"),
)


def site_address(request: HttpRequest) -> str:
    """An origin with no trailing slash, for QR codes, invite links and code snippets."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    asked = f"{request.scheme}://{request.get_host()}"
    if _is_local(asked) and settings.LISTENING_URL:
        # Looked up each time, since a laptop may join the room's network after the site starts.
        return next(iter(network_urls(settings.LISTENING_URL)), asked)
    return asked


def is_local_only(request: HttpRequest) -> bool:
    return _is_local(site_address(request))


def network_urls(listening_url: str) -> list[str]:
    """Where other machines find a site that listens there, the likeliest first."""
    listening = urlsplit(listening_url)
    bound = ip_address(listening.hostname or "")
    if not bound.is_unspecified:
        return [] if bound.is_loopback else [listening_url]
    # A socket on :: takes IPv4 too, whose addresses are easier to type.
    usable = [own for own in _own_addresses() if own.version <= bound.version]
    return [http_url(str(own), listening.port or 80) for own in usable]


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _own_addresses() -> list[IPv4Address | IPv6Address]:
    """From the adapters, since a classroom's network may have no route out to go by."""
    found = [
        (
            adapter.nice_name.lower().startswith(_VIRTUAL),
            ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0]),
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    found.sort(key=lambda pair: (pair[0], pair[1].is_link_local, pair[1].version))
    # Browsers cannot open a link-local IPv6 address.
    return [
        own for _, own in found if not (own.is_loopback or (own.version == 6 and own.is_link_local))
    ]


def _is_local(url: str) -> bool:
    host = (urlsplit(url).hostname or "").removesuffix(".")
    with suppress(ValueError):
        address = ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")
