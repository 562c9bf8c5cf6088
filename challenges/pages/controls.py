"""The instructor's remote control, for one challenge or for all of a cohort's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from challenges import access, boards
from challenges.authoring import clock, reveal
from challenges.authoring.editing import edit_challenge
from challenges.authoring.settings import parse_settings
from challenges.debrief.making import DEBRIEFER
from challenges.models import Board, Challenge, Team
from challenges.models.challenge import CLOCK_ORDER, State
from challenges.refusals import Conflict, Invalid
from challenges.teams.forming import lock_cohort

FINALISTS = 10
_OPENED_AFTERWARDS = ("pipelines_open", "hard_rows_open")
_CLOCK: dict[str, Callable[[Challenge, datetime], clock.Changes]] = {
    "start": clock.start,
    "pause": clock.pause,
    "resume": clock.resume,
    "prolong": partial(clock.prolong, by=timedelta(minutes=5)),
    "freeze": clock.freeze,
    "thaw": lambda challenge, now: {"frozen_at": None},
}


@dataclass(frozen=True)
class Stage:
    """How far one challenge's reveal is."""

    challenge: Challenge
    teams: int
    extended: Sequence[Team]

    @property
    def next_rank(self) -> int:
        shown = self.challenge.revealed_rank
        return min(self.teams, shown - 1) if shown else self.teams

    @property
    def debrief_failed(self) -> bool:
        return DEBRIEFER.failures(self.challenge).exists()

    @property
    def below_finalists(self) -> int | None:
        return FINALISTS + 1 if self.next_rank > FINALISTS + 1 else None


def challenge_controls(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = access.find_instructed_challenge(request.user, slug)
    return controls(request, [challenge], "challenges/controls.html", {"challenge": challenge})


def controls(
    request: HttpRequest, challenges: Sequence[Challenge], template: str, context: dict[str, Any]
) -> HttpResponse:
    """For those who instruct all of these challenges."""
    if request.method == "POST":
        try:
            _act(request, challenges)
        except (Conflict, Invalid) as refusal:
            messages.error(request, str(refusal))
        return redirect(request.path)
    stages = [
        Stage(
            each,
            boards.teams(each.boards.get(kind=Board.Kind.PRIVATE)),
            list(reveal.running_extensions(each)),
        )
        for each in challenges
    ]
    context |= {
        "stages": stages,
        "states": {each.state for each in challenges},
        "lead": _lead(challenges),
        "shows": Challenge.Shows.choices,
        "finalists": FINALISTS,
    }
    return render(request, template, context)


def _lead(challenges: Sequence[Challenge]) -> Challenge | None:
    """The one whose clock is shown."""
    by_state = {challenge.state: challenge for challenge in reversed(challenges)}
    return next((by_state[state] for state in CLOCK_ORDER if state in by_state), None)


@transaction.atomic
def _act(request: HttpRequest, challenges: Sequence[Challenge]) -> None:
    sent, by, now = request.POST, str(request.user), timezone.now()
    action = sent.get("action", "")
    if challenges and challenges[0].cohort_id:
        lock_cohort(challenges[0].cohort_id)
    challenges = [Challenge.lock(each.pk) for each in challenges]
    lead = _lead(challenges)
    for challenge in challenges:
        if action == "prolong" and lead and challenge.state != lead.state:
            continue  # more time for the main challenge must not reopen the warm-up
        if action in _CLOCK:
            edit_challenge(challenge, _CLOCK[action](challenge, now), by)
        elif action == "set":
            wanted = {name: sent[name] for name in ("announcement", "board_shows") if name in sent}
            edit_challenge(challenge, parse_settings(wanted), by)
        elif sent.get("challenge") == str(challenge.pk):
            _step(request, challenge, action)


def _step(request: HttpRequest, challenge: Challenge, action: str) -> None:
    sent, by = request.POST, str(request.user)
    if action == "begin":
        # An extension that was granted after the page was shown must be shown too.
        shown = sent.getlist("extended")
        if any(str(team.pk) not in shown for team in reveal.running_extensions(challenge)):
            raise Conflict("A team has just been given more time. Look again before you reveal.")
        reveal.begin_reveal(challenge, by, cut_extensions=True)
    elif action == "finish" and challenge.state == State.REVEALING:
        reveal.reveal(challenge, by)
    elif action == "retry_debrief":
        DEBRIEFER.failures(challenge).delete()
    elif (setting := sent.get("open") or sent.get("close")) in _OPENED_AFTERWARDS:
        edit_challenge(challenge, {setting: "open" in sent}, by)
    elif sent.get("show", "").isdecimal():
        reveal.reveal_up_to(challenge, int(sent["show"][:9]))
