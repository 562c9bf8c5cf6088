"""API tokens. Only a digest is stored, so a token can be shown just once."""

import hashlib
import secrets

from django.db.models import QuerySet

from challenges.prepared import Slot, prepared
from heldout.accounts.models import Token, User


def issue_token(user: User, name: str) -> str:
    token = f"heldout_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=_digest(token))
    return token


def token_owner(token: str) -> User | None:
    return _owner(_digest(token.strip())).first()


@prepared
def _owner(digest: Slot) -> QuerySet[User]:
    return User.objects.filter(tokens__digest=digest, is_active=True)


def _digest(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
