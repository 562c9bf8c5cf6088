"""Makes a request that came through the reverse proxy look as its client sent it.

This is decided for each request, so that the site still works at its own plain address.
"""

from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]


def behind_proxy(get_response: View) -> View:
    if not settings.PUBLIC_URL:
        raise MiddlewareNotUsed
    public = urlsplit(settings.PUBLIC_URL)

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        if client := _forwarded_client(request):
            meta["REMOTE_ADDR"] = client
        if (
            client
            or meta.get("HTTP_HOST") == public.netloc
            or meta.get("HTTP_ORIGIN") == settings.PUBLIC_URL
        ):
            meta["HTTP_HOST"], meta["wsgi.url_scheme"] = public.netloc, public.scheme
        response = get_response(request)
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware


def _forwarded_client(request: HttpRequest) -> str | None:
    with suppress(KeyError, ValueError):
        if _may_be_proxy(_address(request.META["REMOTE_ADDR"])):
            # The proxy adds the last entry. Any before it are the client's own claims.
            return str(_address(request.META["HTTP_X_FORWARDED_FOR"].rpartition(",")[2]))
    return None


def _may_be_proxy(peer: IPv4Address | IPv6Address) -> bool:
    on_this_machine = peer.is_loopback or str(peer) == urlsplit(settings.LISTENING_URL).hostname
    return on_this_machine or (settings.PROXY_MAY_BE_REMOTE and peer.is_private)


def _address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text.strip())
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
