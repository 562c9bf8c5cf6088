"""A cache of one process's own objects, for values that never change under their keys."""

import threading
from collections import OrderedDict, defaultdict
from typing import Any

from django.core.cache.backends.base import BaseCache

# Django makes a backend for each thread.
_stores: defaultdict[str, OrderedDict[str, Any]] = defaultdict(OrderedDict)
_lock = threading.Lock()


class SharedObjects(BaseCache):
    """Unlike Django's own, it pickles nothing, so callers must not change what they get.
    Nothing expires: what was used longest ago makes room."""

    def __init__(self, name: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        with _lock:
            self._store = _stores[name]

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        with _lock:
            if key not in self._store:
                return default
            self._store.move_to_end(key)
            return self._store[key]

    def add(self, key: str, value: Any, timeout: Any = None, version: int | None = None) -> bool:
        with _lock:
            if key in self._store:
                return False
            self._store[key] = value
            if len(self._store) > self._max_entries:
                self._store.popitem(last=False)
            return True

    def clear(self) -> None:
        with _lock:
            self._store.clear()
