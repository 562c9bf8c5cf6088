from importlib import import_module

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from heldout.api import api


@api.get("/empty")
def empty_call(request: HttpRequest) -> dict[str, str]:
    return {}


def empty_page(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")


# Imported only now, since mounting the API fixes its calls.
urlpatterns = [path("empty/", empty_page), *import_module("heldout.urls").urlpatterns]
