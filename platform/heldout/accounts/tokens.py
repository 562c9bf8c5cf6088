"""API tokens. Only a digest is stored, so a token can be shown just once."""

import hashlib
import secrets

from heldout.accounts.models import Token, User


def issue_token(user: User, name: str) -> str:
    token = f"heldout_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=_digest(token))
    return token


def token_owner(token: str) -> User | None:
    try:
        return User.objects.get(tokens__digest=_digest(token.strip()), is_active=True)
    except User.DoesNotExist:
        return None


def _digest(token: str) -> str:
    # A token is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
