"""The debrief, as a page and as one file. Everyone sees the same, since it may be projected."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from challenges import access, boards
from challenges.debrief.making import DEBRIEFER, final_board
from challenges.models import Board, Challenge
from challenges.work.reports import Status
from grader.debrief.panel import Debrief, Fact, HardRows, Panel


@dataclass(frozen=True)
class Slide:
    panel: Panel
    facts: list[tuple[Fact, str]]
    """Each with its team's name."""
    hard_rows: HardRows | None


@require_safe
def debrief(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = access.find_debriefed_challenge(request.user, slug)
    teams = boards.teams(final_board(challenge))
    context: dict[str, Any] = {"challenge": challenge, "teams": teams, "status": Status.READY}
    if boards.still_to_score(challenge.boards.get(kind=Board.Kind.PRIVATE)):
        context["status"] = Status.WAITING
    elif teams:
        context["status"], made = DEBRIEFER.ask(challenge)
        if made and context["status"] == Status.READY:
            context["slides"] = _slides(challenge, made)
    if "download" not in request.GET or context["status"] != Status.READY:
        return render(request, "challenges/debrief.html", context)
    response = render(request, "challenges/debrief.html", context | {"style": _style()})
    response["Content-Disposition"] = content_disposition_header(True, f"{slug}-debrief.html") or ""
    return response


def _slides(challenge: Challenge, made: Debrief) -> list[Slide]:
    panels = (made.scores, made.movement, made.progress, made.misses, made.ensemble)
    named = {fact.team for panel in panels for fact in panel.facts if fact.team}
    teams = challenge.teams.filter(pk__in=named)
    names: dict[int | None, str] = {team.pk: boards.shown_name(challenge, team) for team in teams}
    hard_rows = made.hard_rows if access.may_show_hard_rows(challenge) else None
    return [
        Slide(
            panel,
            [(fact, names.get(fact.team, "")) for fact in panel.facts],
            hard_rows if panel is made.misses else None,
        )
        for panel in panels
    ]


@cache
def _style() -> SafeString:
    return mark_safe(Path(str(finders.find("heldout/debrief.css"))).read_text(encoding="utf-8"))
