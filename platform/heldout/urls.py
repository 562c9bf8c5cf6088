from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path, re_path

from heldout.accounts.join_codes import join_by_code
from heldout.api import api
from heldout.health import healthz

# Django's own admin sign-in would bypass the limits on guessing passwords.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

urlpatterns = [
    path("", include("challenges.pages.urls")),
    # Typed from a projector, so in any case and with or without the last slash.
    re_path(r"^[jJ]/?$", join_by_code),
    path("join/", join_by_code, name="join_by_code"),
    re_path(r"^[jJ]/(?P<code>[^/]+)/?$", join_by_code),
    path("", include("heldout.workshops.urls")),
    path("", include("heldout.courses.urls")),
    path("api/v1/", api.urls),
    path("accounts/", include("heldout.accounts.urls")),
    path("admin/", admin.site.urls),
    path("healthz", healthz),
]
