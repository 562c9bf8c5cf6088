"""Only admins hold the permissions for these pages, so no instructor can promote themselves."""

from collections.abc import Sequence
from typing import Any

from allauth.account import admin as allauth_admin
from allauth.socialaccount import admin as social_admin
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import AdminPasswordChangeForm
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from heldout.accounts.deletion import check_deletable, delete_account
from heldout.accounts.losses import losses
from heldout.accounts.models import User

admin.site.unregister([Group, allauth_admin.EmailAddress])
admin.site.unregister(
    [social_admin.SocialAccount, social_admin.SocialApp, social_admin.SocialToken]
)


class PasswordResetForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> Any:
        # Whoever knew the old password could have made a token, or connected their own sign-on.
        self.user.tokens.all().delete()
        if self.user.has_usable_password():
            social_admin.SocialAccount.objects.filter(user=self.user).delete()
        return super().save(commit)


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    change_password_form = PasswordResetForm
    list_display = ["username", "is_staff", "is_superuser", "is_active", "last_login"]
    list_filter = ["is_staff", "is_superuser", "is_active"]
    readonly_fields = ["last_login", "date_joined"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email"]}),
        (
            "Role",
            {
                "description": "Staff are instructors: they create challenges and run their own. "
                "A superuser, who must be staff too, runs every challenge and manages accounts.",
                "fields": ["is_active", "is_staff", "is_superuser"],
            },
        ),
        ("Dates", {"fields": ["last_login", "date_joined"]}),
    ]

    def get_deleted_objects(
        self, objs: Sequence[User] | QuerySet[User], request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        check_deletable(list(objs))
        listed = [line for user in objs for line in (str(user), losses(user)) if line]
        return listed, {"accounts": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        delete_account(obj)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            delete_account(user)
