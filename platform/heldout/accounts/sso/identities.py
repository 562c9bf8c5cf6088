"""What the provider has said of an account. Nothing here is typed by a user."""

from datetime import timedelta

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

vouched = Signal()
"""The provider has just given these `names` for the `user`."""

# Universities hand the addresses of those who have left to others.
_BELIEVED_FOR = timedelta(days=180)


def identities() -> QuerySet[SocialAccount]:
    """At the present provider. Another may use the same `sub` for someone else."""
    if settings.SSO is None:
        return SocialAccount.objects.none()  # type: ignore[no-any-return]
    return SocialAccount.objects.filter(provider=settings.SSO.issuer)  # type: ignore[no-any-return]


def vouched_names(claims: dict[str, object]) -> set[str]:
    """The email and the login, as far as the operator trusts them."""
    sso = settings.SSO
    assert sso is not None
    names = [claims.get(sso.login_claim)]
    # Some providers send it as text.
    if sso.trusts_email or claims.get("email_verified") in (True, "true"):
        names.append(claims.get("email"))
    return {comparable(name) for name in names if isinstance(name, str)} - {""}


def recently_vouched() -> dict[int, set[str]]:
    """By user id."""
    since = timezone.now() - _BELIEVED_FOR
    recent = identities().filter(last_login__gte=since, user__is_active=True)
    return {pk: vouched_names(claims) for pk, claims in recent.values_list("user", "extra_data")}


def comparable(name: str) -> str:
    """Only ASCII loses its case, or the Kelvin sign would pass for a K."""
    return name.strip().encode(errors="replace").lower().decode()
