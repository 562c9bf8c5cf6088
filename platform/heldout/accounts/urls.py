from allauth.account import views as allauth
from django.urls import path, reverse_lazy

from heldout.accounts import views
from heldout.accounts.sso import views as sso

# Of allauth's pages, only those that need no mail server.
urlpatterns = [
    path("", views.account, name="account"),
    path("signup/", allauth.signup, name="account_signup"),
    path("login/", allauth.login, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path(
        "password/",
        allauth.PasswordChangeView.as_view(success_url=reverse_lazy("account")),
        name="account_change_password",
    ),
    path(
        "password/set/",
        allauth.PasswordSetView.as_view(success_url=reverse_lazy("account")),
        name="account_set_password",
    ),
    path("sso/", sso.start, name="sso_start"),
    path("sso/callback/", sso.callback, name="sso_callback"),
    path("sso/disconnect/", sso.disconnect, name="sso_disconnect"),
    path("export/", views.export, name="export_account"),
    path("delete/", views.delete, name="delete_account"),
    path("tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("setup/<str:key>/", views.setup, name="setup"),
]
