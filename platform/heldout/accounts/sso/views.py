from typing import cast

from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from challenges.refusals import Conflict, NotAllowed, NotFound
from heldout.accounts import throttle
from heldout.accounts.models import User
from heldout.accounts.sso.identities import identities, vouched, vouched_names


@never_cache
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    """A visitor signs in, and someone who is signed in connects their account."""
    _check_on()
    from heldout.accounts.sso.adapter import begin

    if request.user.is_authenticated and request.user.is_guest:
        raise NotAllowed("A workshop's guest cannot do that. Sign out first.")
    throttle.limit(request, "sso")
    response = begin(request, get_next_redirect_url(request))
    if not isinstance(response, HttpResponseRedirect):
        return response
    # Browsers hold every redirect after a form to `form-action`, and a provider may pass people on
    # to hosts that we cannot know. A page in between ends the form's journey here.
    page = render(request, "account/sso/leaving.html", {"to": response.url})
    page["Refresh"] = f"0; url={response.url}"
    return page


@never_cache
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    _check_on()
    from heldout.accounts.sso.adapter import finish

    try:
        response = finish(request)
    except IntegrityError as error:
        raise Conflict("Another sign-in came at the same moment. Try again.") from error
    if isinstance(response, HttpResponseRedirect):
        for identity in identities().filter(user=request.user.pk):
            vouched.send(User, user=identity.user, names=vouched_names(identity.extra_data))
    return response


@require_POST
@login_required
def disconnect(request: HttpRequest) -> HttpResponse:
    _check_on()
    user = cast(User, request.user)
    if not user.has_usable_password():
        raise Conflict("Set a password first, or you could not sign in again.")
    identities().filter(user=user).delete()
    messages.success(request, "Your account no longer uses single sign-on.")
    return redirect("account")


def _check_on() -> None:
    if settings.SSO is None:
        raise NotFound("This site has no single sign-on. Sign in with a password.")
