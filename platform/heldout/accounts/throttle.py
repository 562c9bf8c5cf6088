"""Limits on guessing codes and on joining, sized for a class that shares one address.

allauth's public limiter cannot hand a turn back, so these count in Django's cache.
"""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network, ip_address

from allauth.account.adapter import get_adapter
from django.core.cache import cache
from django.http import HttpRequest

from challenges.refusals import OverLimit


@dataclass(frozen=True)
class Rate:
    most: int
    minutes: int


# Sixty people may each mistype twice. A wait is short, since one prankster imposes it on the room.
WRONG_PER_ADDRESS = {"join_code": Rate(150, minutes=1), "personal_code": Rate(150, minutes=5)}
WRONG_PER_SUBJECT = Rate(10, minutes=5)
# For a guesser with many addresses, or one who forges them through a careless proxy.
WRONG_PER_SITE = {"join_code": Rate(600, minutes=1), "personal_code": Rate(600, minutes=5)}
CALLS_PER_ADDRESS = {"join": Rate(900, minutes=1), "sso": Rate(900, minutes=1)}


@contextmanager
def guessing(request: HttpRequest, what: str, subject: str = "") -> Iterator[None]:
    """Refuses after too many wrong guesses. A guess is wrong if the block raises."""
    counters = {f"{what}:address:{_client(request)}": WRONG_PER_ADDRESS[what]}
    if subject:
        digest = hashlib.sha256(subject.encode(errors="surrogatepass")).hexdigest()
        counters[f"{what}:subject:{digest}"] = WRONG_PER_SUBJECT
    counters[f"{what}:site"] = WRONG_PER_SITE[what]
    # A guess counts until it proves right, or many sent at once would all get through.
    with ExitStack() as taken:
        for counter, rate in counters.items():
            _take(counter, rate, "Too many wrong codes have been tried.")
            taken.callback(_give_back, counter)
        refund = taken.pop_all()
    yield
    refund.close()


def limit(request: HttpRequest, what: str) -> None:
    """Counts this call, and refuses it if its address has made too many."""
    counter = f"{what}:address:{_client(request)}"
    _take(counter, CALLS_PER_ADDRESS[what], "Too many requests have come from your network.")


def _take(counter: str, rate: Rate, cause: str) -> None:
    if _count(counter, rate) > rate.most:
        _give_back(counter)
        wait = "a minute" if rate.minutes == 1 else f"{rate.minutes} minutes"
        raise OverLimit(f"{cause} Wait {wait}, then try again.")


def _count(counter: str, rate: Rate) -> int:
    while not cache.add(counter, 1, timeout=60 * rate.minutes):
        with suppress(ValueError):  # it has just expired
            return cache.incr(counter)
    return 1


def _give_back(counter: str) -> None:
    with suppress(ValueError):
        cache.decr(counter)


def _client(request: HttpRequest) -> str:
    """As for passwords: one IPv6 client holds a whole /64."""
    address = ip_address(get_adapter().get_client_ip(request))
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
