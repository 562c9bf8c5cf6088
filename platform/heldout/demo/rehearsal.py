"""The workshop, and who in it does what when."""

import random
import secrets
import time
from contextlib import suppress
from threading import Event

from django.urls import reverse

from challenges.models import Build, Challenge, Cohort
from challenges.models.challenge import State
from heldout.accounts.models import User
from heldout.demo.browser import Browser
from heldout.demo.team import NICKNAMES, SimulatedTeam
from heldout.workshops.models import Workshop
from heldout.workshops.organising import builds_of, challenges_of

TITLE = "Demo workshop"
CHALLENGES = ("diabetes", "spiral")
LOBBY_SECONDS = 20
TRIES_EACH = 7
BEAT = 0.2


class Rehearsal:
    def __init__(self, site_url: str, minutes: int, stop: Event) -> None:
        self._site_url, self._minutes, self._stop = site_url, minutes, stop
        self._organiser = Browser(site_url)
        self.workshop = self._organise()

    def run(self) -> None:
        """Until it is told to stop. The class waits whenever the instructor makes it."""
        teams = [SimulatedTeam(self._site_url, nickname) for nickname in NICKNAMES]
        random.shuffle(teams)
        for team in teams:
            # An instructor who starts early gets the whole class at once.
            if self._stop.wait(LOBBY_SECONDS / len(teams) if self._is_waiting() else 0):
                return
            with suppress(OSError):  # joining may be locked
                team.join(self.workshop.cohort.join_token)
        if self._is_waiting():
            controls = reverse("workshop_controls", args=[self.workshop.cohort.slug])
            self._organiser.fill_in(controls, {"action": "start"})
        self._compete(teams)

    def _organise(self) -> Workshop:
        """Through admin, since only the server's own process can wake its workers."""
        password = secrets.token_urlsafe()
        User.objects.create_user("simulator", password=password, is_staff=True)
        self._organiser.fill_in(
            reverse("account_login"), {"login": "simulator", "password": password}
        )
        originals = [each.pk for each in Challenge.objects.filter(slug__in=CHALLENGES)]
        self._organiser.fill_in(
            reverse("admin:workshops_workshop_add"),
            {"name": TITLE, "challenges": originals, "minutes": self._minutes, "team_size": 3},
        )
        # Open to look at, so that the projector needs no sign-in.
        workshop = Workshop.objects.get(cohort__name=TITLE)
        Cohort.objects.filter(pk=workshop.cohort_id).update(simulated=True, members_only=False)
        being_made = builds_of(workshop).filter(status__in=Build.WAITING)
        while being_made.exists() and not self._stop.wait(BEAT):
            pass
        return workshop

    def _is_waiting(self) -> bool:
        return {each.state for each in challenges_of(self.workshop)} == {State.WAITING}

    def _compete(self, teams: list[SimulatedTeam]) -> None:
        """Only open time counts towards a team's next try, so no rush follows a pause."""
        waits: dict[tuple[SimulatedTeam, int], float] = {}
        last_beat = time.monotonic()
        while not self._stop.wait(BEAT):
            passed, last_beat = time.monotonic() - last_beat, time.monotonic()
            for challenge in challenges_of(self.workshop):
                if challenge.state != State.OPEN:
                    continue
                gap = max(challenge.cooldown + 1, 60 * self._minutes / TRIES_EACH)
                for team in teams:
                    turn = team, challenge.pk
                    waits[turn] = waits.get(turn, random.uniform(0, min(gap, 45))) - passed
                # One a beat at most, since a deadline or a reveal may come while a model is fitted.
                team = min(teams, key=lambda each: waits[each, challenge.pk])
                if waits[team, challenge.pk] <= 0:
                    waits[team, challenge.pk] = gap * random.uniform(1, 1.3)
                    with suppress(OSError):  # the instructor may have removed them
                        team.submit(challenge.slug)
