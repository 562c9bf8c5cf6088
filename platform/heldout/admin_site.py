from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse

from challenges.access import may_teach
from challenges.pages import student_view


class TeachingSite(admin.AdminSite):
    site_header = site_title = "Heldout"
    index_title = "Teaching"
    index_template = "admin/front_page.html"
    enable_nav_sidebar = False

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        # Coming back to admin is the way out of the student view.
        student_view.leave(request)
        return super().each_context(request)

    def has_permission(self, request: HttpRequest) -> bool:
        return may_teach(request.user)

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        # Importing challenges.admin registers its pages, which needs this site to exist.
        from challenges.admin.front_page import front_page

        return super().index(request, front_page(request.user))
