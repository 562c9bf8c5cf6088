from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path

from challenges.access import may_teach
from challenges.pages import student_view

LATEST = 3


class TeachingSite(admin.AdminSite):
    site_header = site_title = "Heldout"
    index_title = "Teaching"
    index_template = "admin/front_page.html"
    enable_nav_sidebar = False

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        # Coming back to admin is the way out of the student view.
        student_view.leave(request)
        return super().each_context(request)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        from challenges.admin.status import status

        # That one would redirect to anyone's draft, and so tell its address.
        stock = [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]
        return [path("status/", self.admin_view(status), name="status"), *stock]

    def has_permission(self, request: HttpRequest) -> bool:
        return may_teach(request.user)

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        # Importing challenges.admin registers its pages, which needs this site to exist.
        from challenges.admin.front_page import front_page
        from heldout.courses.access import led_courses
        from heldout.courses.admin.concerns import concerns_of
        from heldout.workshops.admin import led_workshops

        context, courses = front_page(request.user), led_courses(request.user)
        context["concerns"] += concerns_of(courses)
        latest = {"workshops": led_workshops(request.user)[:LATEST], "courses": courses[:LATEST]}
        return super().index(request, context | latest)
