"""The API under /api/v1: who is calling, and how a refusal looks."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.security import HttpBearer

from challenges.api import router
from challenges.refusals import Invalid, NotSignedIn, Refusal
from challenges.request_size import check_length
from heldout.accounts.models import User
from heldout.accounts.tokens import token_owner
from heldout.courses import api as course_calls  # noqa: F401 (adds its calls to the router)


class TokenAuth(HttpBearer):
    """Sets `request.user` from the token alone: calls carry no CSRF check, so cookies count for
    nothing. Without a token the caller is a visitor, and each call decides what that allows."""

    def __call__(self, request: HttpRequest) -> User | AnonymousUser:
        user = (
            super().__call__(request) if "HTTP_AUTHORIZATION" in request.META else AnonymousUser()
        )
        if user is None:
            raise NotSignedIn(
                "This token is not valid. Make one on your account page, "
                "and send it as 'Authorization: Bearer TOKEN'."
            )
        request.user = user
        check_length(request)
        return user

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return token_owner(token)


api = NinjaAPI(title="Heldout", version="1", auth=TokenAuth())
api.add_router("", router)


@api.exception_handler(Refusal)
def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return refusal.as_json()


@api.exception_handler(ValidationError)
def refuse_malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return Invalid.from_problems(error.errors).as_json()
