"""The projector's page, and the JSON that it asks for twice a second."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import get_conditional_response, set_response_etag
from django.views.decorators.http import require_safe
from pydantic import TypeAdapter

from challenges import access
from challenges.address import site_address
from challenges.models import Board, Challenge, Cohort, Membership
from challenges.projector.overall import overall
from challenges.projector.slides import Slide, slide_of
from challenges.qr import qr_code

NEWEST_PEOPLE = 30


@dataclass(frozen=True)
class Invitation:
    address: str
    """To type."""
    qr_code: str
    """An SVG element."""
    code: str = ""


@dataclass(frozen=True)
class Screen:
    title: str
    slides: list[Slide]
    invitation: Invitation | None
    people: int
    newest_people: list[str]
    simulated: bool


_SCREEN = TypeAdapter(Screen)


@require_safe
def challenge_projector(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = access.find_even_hidden_board(request.user, slug, Board.Kind.PUBLIC).challenge
    return projector(request, [challenge], challenge.cohort)


def projector(
    request: HttpRequest, challenges: Sequence[Challenge], cohort: Cohort | None
) -> HttpResponse:
    title = str(cohort or challenges[0])
    if "json" not in request.GET:
        return render(request, "challenges/projector.html", {"title": title})
    # Once some have started, students hear nothing of the others.
    started = [challenge for challenge in challenges if challenge.is_launched]
    slides = [slide_of(challenge.slug) for challenge in started or challenges]
    students = Membership.objects.filter(cohort=cohort, role=Membership.Role.STUDENT)
    named = all(challenge.board_shows == Challenge.Shows.NAMES for challenge in challenges)
    newest = students.order_by("-pk").values_list("nickname", flat=True)[:NEWEST_PEOPLE]
    screen = Screen(
        title,
        [*slides, *filter(None, [overall(slides)])],
        _invitation(request, cohort or challenges[0]),
        people=students.count(),
        newest_people=list(newest) if named else [],
        simulated=bool(cohort and cohort.simulated),
    )
    response = HttpResponse(_SCREEN.dump_json(screen), content_type="application/json")
    set_response_etag(response)
    answer = get_conditional_response(request, etag=response["ETag"], response=response) or response
    # For the countdown, since the projector's own clock may be off.
    answer["Heldout-Time"] = timezone.now().isoformat()
    answer["Cache-Control"] = "private, no-cache"
    return answer


def _invitation(request: HttpRequest, to: Cohort | Challenge) -> Invitation | None:
    site = site_address(request)
    if isinstance(to, Challenge):
        link = site + to.get_absolute_url()
        return Invitation(link, qr_code(link))
    # The code is for those who have it already, unless there is no real class to disturb.
    may_invite = to.simulated or request.user.is_superuser or access.role(request.user, to.pk)
    if to.locked or not may_invite:
        return None
    link = site + to.join_path()
    return Invitation(f"{site}/j/{to.join_code}", qr_code(link), to.join_code)
