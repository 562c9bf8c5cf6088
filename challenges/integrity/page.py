"""The flags' tab in admin."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from challenges.admin.rendering import page
from challenges.integrity.flags import INSPECTOR, inspection
from challenges.models import Challenge


def flags(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    if request.method == "POST":
        INSPECTOR.failures(challenge).delete()
        return redirect(request.path)
    return page(request, "flags", "Flags", challenge=challenge, inspection=inspection(challenge))
