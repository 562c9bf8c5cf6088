"""The counts behind the rate limits. While Redis is down, each process counts for itself."""

from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

from challenges.work.breaker import Breaker

_breaker = Breaker("Redis as a cache", RedisError)


def _forgiving(method: str) -> Any:
    def call(self: "ForgivingRedisCache", *args: Any, **kwargs: Any) -> Any:
        return _breaker.call(
            lambda: getattr(self.shared, method)(*args, **kwargs),
            lambda: getattr(self.own, method)(*args, **kwargs),
        )

    return call


class ForgivingRedisCache(BaseCache):
    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__({})
        self.shared = RedisCache(location, params)
        self.own = LocMemCache("without Redis", {"OPTIONS": {"MAX_ENTRIES": 100_000}})

    add, get, set, touch, delete, incr, clear = map(
        _forgiving, ("add", "get", "set", "touch", "delete", "incr", "clear")
    )
