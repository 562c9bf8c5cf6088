"""The counts behind the rate limits. While Redis is down, each process counts for itself."""

from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import RedisError

from challenges.work.breaker import Breaker

_breaker = Breaker("Redis as a cache", RedisError)
_ADD = "return redis.call('exists', KEYS[1]) == 1 and redis.call('incrby', KEYS[1], ARGV[1])"


class _Client(RedisCacheClient):
    def incr(self, key: Any, delta: int) -> Any:
        """In one step. Between Django's two a count can expire, and then starts anew for good."""
        if (count := self.get_client(key, write=True).eval(_ADD, 1, key, delta)) is None:
            raise ValueError(f"There is no count {key}.")
        return count


class _Shared(RedisCache):
    _class: type[RedisCacheClient]

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(location, params)
        self._class = _Client


def _forgiving(method: str) -> Any:
    def call(self: ForgivingRedisCache, *args: Any, **kwargs: Any) -> Any:
        return _breaker.call(
            lambda: getattr(self.shared, method)(*args, **kwargs),
            lambda: getattr(self.own, method)(*args, **kwargs),
        )

    return call


class ForgivingRedisCache(BaseCache):
    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__({})
        self.shared = _Shared(location, params)
        self.own = LocMemCache("without Redis", {"OPTIONS": {"MAX_ENTRIES": 100_000}})

    add, get, set, touch, delete, incr, clear = map(
        _forgiving, ("add", "get", "set", "touch", "delete", "incr", "clear")
    )
