"""The strip on a challenge's pages with its clock, its freeze and the latest announcement."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from challenges import access
from challenges.models import Board, Challenge


def status_tag(challenge: Challenge) -> str:
    """What the passing of time changes, which no board's version covers."""
    return f"{challenge.state.name}.{challenge.is_frozen:d}"


@require_safe
def status(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = access.find_even_hidden_board(request.user, slug, Board.Kind.PUBLIC).challenge
    return render(request, "challenges/parts/status.html", {"challenge": challenge, "poll": True})
