"""The ways to say no. Each carries a message for whoever asked, on a page or through the API."""

from collections.abc import Iterable, Mapping
from http import HTTPStatus
from typing import Any

from django.http import JsonResponse


class Refusal(Exception):
    status: HTTPStatus

    def as_json(self) -> JsonResponse:
        return JsonResponse({"detail": str(self)}, status=self.status)


class NotSignedIn(Refusal):
    status = HTTPStatus.UNAUTHORIZED


class NotAllowed(Refusal):
    status = HTTPStatus.FORBIDDEN


class NotFound(Refusal):
    status = HTTPStatus.NOT_FOUND


class Conflict(Refusal):
    status = HTTPStatus.CONFLICT


class LengthRequired(Refusal):
    status = HTTPStatus.LENGTH_REQUIRED


class TooLarge(Refusal):
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


class Invalid(Refusal):
    status = HTTPStatus.UNPROCESSABLE_ENTITY

    @classmethod
    def from_problems(cls, problems: Iterable[Mapping[str, Any]]) -> Invalid:
        """As pydantic lists them."""
        return cls(" ".join(f"{problem['loc'][-1]}: {problem['msg']}." for problem in problems))


class OverLimit(Refusal):
    status = HTTPStatus.TOO_MANY_REQUESTS
