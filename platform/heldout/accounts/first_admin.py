"""The first admin claims the site through a link that only its console shows."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from heldout.accounts.models import User


def setup_path() -> str | None:
    return reverse("setup", args=[_key()]) if _unclaimed() else None


def may_set_up(key: str) -> bool:
    return constant_time_compare(key, _key()) and _unclaimed()


def _unclaimed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def _key() -> str:
    return salted_hmac("heldout.first_admin", "", algorithm="sha256").hexdigest()[:32]
