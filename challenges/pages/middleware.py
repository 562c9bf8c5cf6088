"""Turns a refusal into a page, and refuses an oversized request before its body is read."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from challenges.outages import is_outage, unavailable
from challenges.refusals import NotSignedIn, Refusal
from challenges.request_size import check_length


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Nothing has such a name, and PostgreSQL would not even look.
        has_null = "%00" in request.get_full_path()
        response = HttpResponseNotFound() if has_null else self.get_response(request)
        refused = _is_api(request) and 400 <= response.status_code < 500
        if refused and "json" not in response.get("Content-Type", ""):
            # Django's own answers: no such path or method, or a body that cannot be parsed.
            detail = f"{response.reason_phrase}. /api/v1/docs describes the calls."
            return JsonResponse({"detail": detail}, status=response.status_code)
        return response

    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if _is_api(request):  # it checks for itself, once it knows whose token it has
            return None
        try:
            check_length(request)
        except Exception as error:  # Django hands only a view's own to `process_exception`
            if answer := self.process_exception(request, error):
                return answer
            raise
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_outage(error):
            return unavailable(request, error)
        return _answer(request, error) if isinstance(error, Refusal) else None


def _answer(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if _is_api(request):
        return refusal.as_json()
    in_place = "HX-Request" in request.headers
    if isinstance(refusal, NotSignedIn):
        return HttpResponseClientRefresh() if in_place else redirect_to_login(request.path)
    template = "challenges/parts/refusal.html" if in_place else "refusal.html"
    return render(request, template, {"refusal": refusal}, status=refusal.status)


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")
