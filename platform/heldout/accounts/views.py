from typing import cast

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from challenges.refusals import NotFound
from heldout.accounts.first_admin import may_set_up
from heldout.accounts.forms import FirstAdminForm, TokenForm
from heldout.accounts.models import Token, User
from heldout.accounts.tokens import issue_token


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
    return render(request, "account/account.html", context)


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    Token.objects.filter(pk=token_id, user=cast(User, request.user)).delete()
    return redirect("account")
