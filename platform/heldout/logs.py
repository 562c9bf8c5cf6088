"""Django logs the address of each request that fails, and some addresses let their holder in."""

import logging

_KEYS = ("invite", "token", "code", "key")


class HideKeys(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        if match := getattr(getattr(record, "request", None), "resolver_match", None):
            for name in match.kwargs.keys() & _KEYS:
                record.msg, record.args = record.getMessage().replace(match.kwargs[name], "…"), ()
        return True
