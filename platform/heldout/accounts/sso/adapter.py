"""allauth, fitted to one provider. Its libraries are slow to import, so this loads at first use."""

import logging
from typing import Any, NoReturn

from allauth.account.adapter import get_adapter as account_adapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from requests import RequestException

from challenges.refusals import Conflict
from heldout.accounts.models import User
from heldout.accounts.sso.identities import identities

log = logging.getLogger(__name__)

_ENDPOINTS = ("issuer", "authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")


def begin(request: HttpRequest, next_url: str | None) -> HttpResponse:
    process = AuthProcess.CONNECT if request.user.is_authenticated else AuthProcess.LOGIN
    response: HttpResponse = _provider(request).redirect(request, process, next_url)
    return response


def finish(request: HttpRequest) -> HttpResponse:
    view = OAuth2CallbackView.adapter_view(_provider(request).get_oauth2_adapter(request))
    response: HttpResponse = view(request)
    return response


class _Protocol(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    @property
    def openid_config(self) -> dict[str, Any]:
        config: dict[str, Any] = super().openid_config
        if missing := [name for name in _ENDPOINTS if not config.get(name)]:
            raise OAuth2Error(f"Its configuration lacks {', '.join(missing)}")
        return config

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        path = reverse("sso_callback")
        return (
            settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
        )


class _Provider(OpenIDConnectProvider):  # type: ignore[misc]
    oauth2_adapter_class = _Protocol

    def extract_uid(self, data: dict[str, Any]) -> str:
        # The standard demands this of a client, and allauth leaves it out.
        if data.get("id_token", {}).get("sub") != data["userinfo"].get("sub"):
            raise OAuth2Error("There is no ID token for the user that it described")
        return str(super().extract_uid(data))

    def extract_extra_data(self, data: dict[str, Any]) -> dict[str, Any]:
        """Only what rosters are matched by. Providers put it in either place."""
        assert settings.SSO is not None
        token, info = data["id_token"], data["userinfo"]
        # Whether an email is verified must come from where that email does.
        source = info if info.get("email") else token
        kept = {name: source.get(name) for name in ("email", "email_verified")}
        if claim := settings.SSO.login_claim:
            kept[claim] = (token | info).get(claim)
        return kept


def _provider(request: HttpRequest) -> _Provider:
    sso = settings.SSO
    assert sso is not None
    app = SocialApp(
        provider=_Provider.id,
        provider_id=sso.issuer,
        client_id=sso.client_id,
        secret=sso.secret,
        settings={"server_url": sso.issuer, "oauth_pkce_enabled": True},
    )
    return _Provider(request, app=app)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, *args: Any, **kwargs: Any) -> _Provider:
        return _provider(request)

    def populate_user(
        self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]
    ) -> User:
        """A username that is taken gets a number."""
        sociallogin.email_addresses = []  # so that allauth compares none with a local account's
        wishes = [data.get(name) for name in ("username", "email", "name")]
        user: User = sociallogin.user
        user.username = account_adapter().generate_unique_username([*wishes, "user"])
        return user

    @transaction.atomic
    def save_user(self, *args: Any, **kwargs: Any) -> Any:
        return super().save_user(*args, **kwargs)

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if sociallogin.state["process"] != AuthProcess.CONNECT:
            return
        if sociallogin.is_existing and sociallogin.user != request.user:
            raise Conflict(
                f"That sign-on belongs to the account “{sociallogin.user}”. "
                "Sign out, and use it to sign in there."
            )
        if not sociallogin.is_existing and identities().filter(user=request.user.pk).exists():
            raise Conflict("Your account is connected to another sign-on already.")

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: object) -> str:
        return reverse("account")

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: _Provider,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: dict[str, Any] | None = None,
    ) -> NoReturn:
        state = (extra_context or {}).get("state")
        if error == AuthError.CANCELLED:
            cause, status = "cancelled", 403
        elif exception is None and state is None:
            cause, status = "stale", 400
        else:
            cause = "down" if isinstance(exception, RequestException) else "refused"
            status = 502
            reason = exception or request.GET.get("error", "It sent no code")
            log.warning("Single sign-on failed at the provider: %.300r", reason)
        context = {"cause": cause, "next": (state or {}).get("next") or request.POST.get("next")}
        raise ImmediateHttpResponse(
            render(request, "account/sso/failed.html", context, status=status)
        )
