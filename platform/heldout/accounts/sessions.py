"""Who is signed in. Every poll asks, and the database always answers, so signing out, removal and
deactivation hold at once."""

from allauth.account import auth_backends
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from challenges.prepared import Slot, prepared
from heldout.accounts.models import User


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, object]:
        data = _session_data(self.session_key, timezone.now()).first()
        if data is None:
            self._session_key = None
            return {}
        return self.decode(data)


class AuthenticationBackend(auth_backends.AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return _active_user(user_id).first()


@prepared
def _session_data(key: Slot, now: Slot) -> QuerySet[Session, str]:
    sessions = Session.objects.filter(session_key=key, expire_date__gt=now)
    return sessions.values_list("session_data", flat=True)


@prepared
def _active_user(user_id: Slot) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True)
