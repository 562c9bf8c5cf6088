"""The provider, as the environment names it. The settings import this, so it knows no models."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

_REQUIRED = ("OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET")
_OPTIONAL = ("OIDC_CLIENT_SECRET_FILE", "OIDC_LABEL", "OIDC_LOGIN_CLAIM", "OIDC_TRUST_EMAIL")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_LONGEST_ISSUER = 200  # allauth's column
_SWITCH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class SingleSignOn:
    issuer: str
    client_id: str
    secret: str = field(repr=False)
    label: str = "Sign in through your university"
    login_claim: str = ""
    """None by default, since some providers let people choose their `preferred_username`."""
    trusts_email: bool = False


def single_sign_on() -> SingleSignOn | None:
    """An empty variable counts as unset, since that is how compose passes one on."""
    values = {name: os.environ.get(name, "").strip() for name in (*_REQUIRED, *_OPTIONAL)}
    if not (given := [name for name, value in values.items() if value]):
        return None
    if file := values["OIDC_CLIENT_SECRET_FILE"]:
        if values["OIDC_CLIENT_SECRET"]:
            raise ImproperlyConfigured("Set OIDC_CLIENT_SECRET or its _FILE, and not both.")
        values["OIDC_CLIENT_SECRET"] = _secret_in(file)
    if missing := [name for name in _REQUIRED if not values[name]]:
        raise ImproperlyConfigured(
            f"Single sign-on needs {' and '.join(missing)} too, since {given[0]} is set."
        )
    if (trust := values["OIDC_TRUST_EMAIL"].lower() or "false") not in _SWITCH:
        raise ImproperlyConfigured("OIDC_TRUST_EMAIL must be true or false.")
    return SingleSignOn(
        issuer=_issuer(values["OIDC_ISSUER"]),
        client_id=values["OIDC_CLIENT_ID"],
        secret=values["OIDC_CLIENT_SECRET"],
        label=values["OIDC_LABEL"] or SingleSignOn.label,
        login_claim=values["OIDC_LOGIN_CLAIM"],
        trusts_email=_SWITCH[trust],
    )


def _secret_in(file: str) -> str:
    try:
        secret = Path(file).read_text().strip()
    except (OSError, ValueError) as error:
        raise ImproperlyConfigured(f"OIDC_CLIENT_SECRET_FILE: {error}.") from error
    if not secret:
        raise ImproperlyConfigured(f"OIDC_CLIENT_SECRET_FILE: {file} is empty.")
    return secret


def _issuer(url: str) -> str:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError as error:
        raise ImproperlyConfigured(f"OIDC_ISSUER is not a valid address: {error}.") from error
    # Only TLS proves that the answers are the provider's: allauth checks no signature on them.
    is_safe = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)
    if not is_safe or not parts.hostname:
        raise ImproperlyConfigured("OIDC_ISSUER must start with https:// and a host name.")
    if len(url) > _LONGEST_ISSUER:
        raise ImproperlyConfigured(f"OIDC_ISSUER is longer than {_LONGEST_ISSUER} characters.")
    return url.removesuffix("/.well-known/openid-configuration").rstrip("/")
