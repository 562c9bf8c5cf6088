from typing import cast

from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from challenges.exporting.streams import attachment
from challenges.refusals import NotFound
from heldout.accounts.deletion import check_deletable, delete_account
from heldout.accounts.export import export_account
from heldout.accounts.first_admin import may_set_up
from heldout.accounts.forms import DeletionForm, FirstAdminForm, TokenForm
from heldout.accounts.losses import check_not_enrolled, losses
from heldout.accounts.models import Token, User
from heldout.accounts.sso.identities import identities
from heldout.accounts.tokens import issue_token
from heldout.workshops.guests import personal_code


@never_cache
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if not may_set_up(key):
        raise NotFound("This link has been used, or it belongs to another site. Sign in instead.")
    form = FirstAdminForm(request.POST or None, instance=User(is_staff=True, is_superuser=True))
    if not form.is_valid():
        return render(request, "account/setup.html", {"form": form})
    login(request, form.save())
    messages.success(request, "You are this site's admin. Your tools are under Teach.")
    return redirect("home")


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form, new_token = TokenForm(request.POST or None), None
    if form.is_valid():
        form, new_token = TokenForm(), issue_token(user, form.cleaned_data["name"])
    context = {"form": form, "tokens": user.tokens.all(), "new_token": new_token}
    code = personal_code(user) if user.is_guest else None
    ways_in = {"code": code, "connected": identities().filter(user=user).exists()}
    return render(request, "account/account.html", context | ways_in)


@never_cache
@require_safe
@login_required
def export(request: HttpRequest) -> StreamingHttpResponse:
    return attachment(export_account(cast(User, request.user)), "heldout-account.zip")


@never_cache
@login_required
def delete(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    check_deletable([user])
    check_not_enrolled(user)
    form = DeletionForm(user, request.POST or None)
    if not form.is_valid():
        return render(request, "account/delete.html", {"form": form, "losses": losses(user)})
    delete_account(user)
    logout(request)
    messages.success(request, "Your account has been deleted.")
    return redirect("home")


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(Token, pk=token_id, user=request.user).delete()
    return redirect("account")
