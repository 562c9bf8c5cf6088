"""How the site is reached. It is kept in the environment, where the server's process finds it."""

import os
import re
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

_PUBLIC = "HELDOUT_URL"
_CONTAINED = "HELDOUT_IN_CONTAINER"
# Only `heldout serve` sets these two.
_LISTENING = "_HELDOUT_LISTENING"
_TUNNEL = "_HELDOUT_TUNNEL"

_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?")


class BadAddress(ValueError):
    pass


@dataclass(frozen=True)
class Reach:
    listening_url: str = ""
    proxy_url: str = ""
    tunnel_url: str = ""
    is_contained: bool = False
    """Then nobody else can use this machine's own addresses."""

    @classmethod
    def from_environment(cls) -> Reach:
        return cls(
            listening_url=os.environ.get(_LISTENING, ""),
            proxy_url=_origin(os.environ.get(_PUBLIC, "")),
            tunnel_url=os.environ.get(_TUNNEL, ""),
            is_contained=bool(os.environ.get(_CONTAINED)),
        )

    def export(self) -> None:
        os.environ.update({_LISTENING: self.listening_url, _TUNNEL: self.tunnel_url})

    @property
    def public_url(self) -> str:
        return self.tunnel_url or self.proxy_url

    @property
    def is_https_only(self) -> bool:
        """Beside a tunnel, the site also answers at its own plain address."""
        return self.proxy_url.startswith("https:") and not self.tunnel_url

    @property
    def is_open(self) -> bool:
        """Whether the site listens beyond this machine."""
        return not ip_address(urlsplit(self.listening_url).hostname or "127.0.0.1").is_loopback

    @property
    def allowed_hosts(self) -> list[str]:
        if self.is_open:
            # Others may know this machine by any name, and the site mails no links to be poisoned.
            return ["*"]
        named = [_ORIGIN.match(url) for url in (self.listening_url, self.public_url)]
        return [".localhost", "127.0.0.1", "[::1]", *(origin[1] for origin in named if origin)]


def _origin(typed: str) -> str:
    """Spelled as a browser's Origin header is."""
    url = typed.strip().lower().removesuffix("/")
    if url and not _ORIGIN.fullmatch(url):
        raise BadAddress(
            f"{_PUBLIC} is “{typed}”. Give a scheme and a host with no path, "
            "such as https://heldout.example.edu."
        )
    return url.removesuffix(":443" if url.startswith("https:") else ":80")
