"""The teams' final pipelines, once the instructor has opened them. A file's name is never shown."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from challenges import access, boards, files
from challenges.debrief.making import final_board, ranked
from challenges.models import Board, Challenge, Submission
from challenges.pages.markdown import highlight_python
from challenges.refusals import NotFound
from challenges.standings import counted_entries, finals
from grader.pipelines.reading import has_source, readable_source

PAGE_PIPELINES = 50


@dataclass(frozen=True)
class Final:
    id: int
    team: str
    readable: bool
    rank: int | None
    score: float | None
    """Both are None where the boards are hidden."""


@require_safe
def pipelines(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = access.find_challenge_with_pipelines(request.user, slug)
    page = Paginator(_finals(challenge), PAGE_PIPELINES).get_page(request.GET.get("page"))
    return render(request, "challenges/pipelines.html", {"challenge": challenge, "page": page})


@require_safe
def pipeline(request: HttpRequest, slug: str, submission_id: int) -> HttpResponse:
    challenge = access.find_challenge_with_pipelines(request.user, slug)
    final = next((f for f in _finals(challenge) if f.id == submission_id and f.readable), None)
    stored = Submission.objects.filter(pk=submission_id).values_list("upload", "filename").first()
    if final is None or stored is None or (source := _source(*stored)) is None:
        raise NotFound("That is not one of this challenge's final pipelines, or it has no source.")
    if "text" in request.GET:
        return HttpResponse(source, content_type="text/plain; charset=utf-8")
    context = {"challenge": challenge, "final": final, "code": mark_safe(_highlighted(source))}
    return render(request, "challenges/pipeline.html", context)


def _finals(challenge: Challenge) -> list[Final]:
    board = challenge.boards.get(kind=Board.Kind.PRIVATE)
    return board.cached("final pipelines", lambda: _find_finals(challenge))


def _find_finals(challenge: Challenge) -> list[Final]:
    metric, has_private_rows = challenge.revision.metric.name, challenge.revision.private_rows > 0
    sent = Submission.objects.filter(team__challenge=challenge, kind=Submission.Kind.PIPELINE)
    filenames = dict(sent.values_list("pk", "filename"))
    names = {team.pk: boards.shown_name(challenge, team) for team in challenge.teams.all()}
    shows_boards = access.students_see(challenge, Board.Kind.PRIVATE)
    ranks = {each.team_id: rank for rank, each in enumerate(ranked(final_board(challenge)), 1)}
    found = [
        Final(
            entry.submission_id,
            names[team],
            has_source(filenames[entry.submission_id]),
            ranks.get(team) if shows_boards else None,
            (entry.private if has_private_rows else entry.public).get(metric)
            if shows_boards
            else None,
        )
        for team, entries in groupby(counted_entries(challenge, None), attrgetter("team_id"))
        for entry in finals(challenge, list(entries))
        if entry.submission_id in filenames and team in names
    ]
    return sorted(found, key=lambda final: (final.rank is None, final.rank, final.team, final.id))


@lru_cache(maxsize=64)
def _source(stored: str, filename: str) -> str | None:
    return readable_source(files.read(stored), filename)


_highlighted = lru_cache(maxsize=16)(highlight_python)
