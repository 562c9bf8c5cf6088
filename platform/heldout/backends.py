"""The database, Redis and the file store, as the environment names them. A laptop names none."""

from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from heldout.data_folder import DataFolder

Config = dict[str, Any]

# Redis only makes things quicker, so nobody waits long for it.
REDIS_TIMEOUTS = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5}
# For the requests that work at once, or for a worker's threads.
_CONNECTIONS = 12

_env = environ.Env()


def database(folder: DataFolder) -> Config:
    if not (url := _url("DATABASE", "postgres", "postgresql")):
        return {
            "ENGINE": "heldout.sqlite",
            "NAME": folder.database,
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A transaction that starts by reading cannot wait for the write lock later.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # FULL: an upload that was answered outlives a power cut.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    config: Config = _env.db_url_config(url)
    options = {
        # Its pauses between tries keep doubling, so it gives up early. The next request tries anew.
        "pool": {"min_size": 1, "max_size": _CONNECTIONS, "timeout": 10, "reconnect_timeout": 5},
        "connect_timeout": 5,
        # A process that stalls within a transaction would hold its challenge's lock for ever.
        "options": "-c idle_in_transaction_session_timeout=30s",
    }
    return config | {"CONN_HEALTH_CHECKS": True, "OPTIONS": options | config.get("OPTIONS", {})}


def redis_url() -> str:
    return _url("REDIS", "redis", "rediss")


def file_store(folder: DataFolder) -> Config:
    if not (url := _url("FILES", "s3")):
        options: Config = {"location": folder.files}
        options |= {"file_permissions_mode": 0o600, "directory_permissions_mode": 0o700}
        return {"BACKEND": "heldout.storage.DurableStorage", "OPTIONS": options}
    try:
        from botocore.config import Config as ClientConfig
    except ImportError as error:
        raise ImproperlyConfigured("FILES_URL needs boto3.") from error

    parts = urlsplit(url)
    options = {"bucket_name": parts.netloc, "location": parts.path.strip("/")}
    # By default it would hold a request's turn for five minutes.
    options["client_config"] = ClientConfig(
        connect_timeout=3, read_timeout=20, retries={"mode": "standard", "total_max_attempts": 2}
    )
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}


def _url(service: str, *schemes: str) -> str:
    """With the password from a file, if one is named, so that it stays out of the environment."""
    if not (url := _env.str(f"{service}_URL", default="")):
        return ""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        # Without its cause, which would quote a part of the password.
        raise ImproperlyConfigured(
            f"{service}_URL is not a valid address. In a password, write / as %2F, ? as %3F, "
            f"# as %23 and [ as %5B, or use {service}_PASSWORD_FILE."
        ) from None
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(f"{service}_URL must start with {schemes[0]}://.")
    if file := _env.str(f"{service}_PASSWORD_FILE", default=""):
        try:
            password = quote(Path(file).read_text().strip(), safe="")
        except OSError as error:
            raise ImproperlyConfigured(f"{service}_PASSWORD_FILE: {error}.") from error
        host = parts.netloc.rpartition("@")[2]
        return str(parts._replace(netloc=f"{parts.username or ''}:{password}@{host}").geturl())
    return str(url)
