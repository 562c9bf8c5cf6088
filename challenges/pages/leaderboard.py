"""The leaderboard. The page asks again every two seconds, and gets a 304 until it changes."""

from collections.abc import Hashable
from functools import lru_cache

from django.contrib.auth.models import AnonymousUser
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from challenges import access, boards
from challenges.boards import Row
from challenges.models import Board
from challenges.pages import student_view
from challenges.pages.status import status_tag
from challenges.uncertainty.bars import Scale, scale_for

PAGE_ROWS = 50


@require_safe
@vary_on_headers("HX-Request")
def leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    kind = Board.Kind.PRIVATE if request.GET.get("board") == "private" else Board.Kind.PUBLIC
    board = access.find_board(request.user, slug, kind)
    viewer = AnonymousUser() if student_view.is_on(request) else request.user
    page = Paginator(range(board.size), PAGE_ROWS).get_page(request.GET.get("page"))
    waiting = boards.still_to_score(board)
    may_see_private = access.may_see_board(viewer, board.challenge, Board.Kind.PRIVATE)
    shown = f"{kind}.{page.number}.{may_see_private:d}"
    etag = f'"{shown}.{board.version}.{waiting}.{status_tag(board.challenge)}"'
    polling = "HX-Request" in request.headers
    if polling and request.headers.get("If-None-Match") == etag:
        return HttpResponseNotModified(headers={"ETag": etag})

    def for_everyone() -> tuple[str, dict[int, Row], Scale | None]:
        rows = boards.rows(board, (page.number - 1) * PAGE_ROWS, PAGE_ROWS)
        scale = scale_for(rows)
        context = {
            "board": board,
            "page": page,
            "rows": mark_safe("".join(_row_html(row, scale, own=False) for row in rows)),
            "scale": scale,
            "obstacle": boards.obstacle(board),
            "etag": etag,
            "waiting": waiting,
            "may_see_private": may_see_private,
        }
        html = render_to_string("challenges/parts/board.html", context)
        return html, {row.team_id: row for row in rows}, scale

    html = _with_own_row(*board.cached(etag, for_everyone), board, request.user)
    if polling:
        return HttpResponse(html, headers={"ETag": etag})
    context = {"challenge": board.challenge, "board_html": mark_safe(html)}
    return render(request, "challenges/leaderboard.html", context)


def _with_own_row(
    html: str, shown: dict[int, Row], scale: Scale | None, board: Board, viewer: access.Viewer
) -> str:
    """Marked in its place, or pinned below the page if it belongs on another."""
    own = board.cached(f"own:{viewer.pk}", lambda: boards.own_row(board, viewer))
    if own is None:
        return html
    # The page's own copy, since a rank may have moved between the two reads.
    if row := shown.get(own.team_id):
        return html.replace(_row_html(row, scale, own=False), _row_html(row, scale, own=True))
    return html.replace("</tbody>", f"</tbody><tfoot>{_row_html(own, scale, own=True)}</tfoot>")


def _row_html(row: Row, scale: Scale | None, own: bool) -> str:
    """In parts, since one new score moves many ranks or bars and changes nothing else."""
    score, *others = row.metrics.values()
    tied = row.tied_with_leader
    parts = (
        _part("rank", rank=row.rank, own=own, baseline=row.baseline),
        _part(
            "team_and_score",
            own=own,
            team=row.team,
            baseline=row.baseline,
            tied=tied and row.rank != 1,
            rise=row.rise,
            public_rank=row.public_rank,
            score=score,
        ),
        _part("bar", bar=scale and scale.bar(row), interval=row.interval, tied=tied),
        _part(
            "row",
            baseline=row.baseline,
            scores=tuple(others),
            entries=row.entries,
            submitted_at=row.submitted_at,
        ),
    )
    return "".join(parts)


@lru_cache(maxsize=10_000)
def _part(name: str, **context: Hashable) -> str:
    return render_to_string(f"challenges/parts/{name}.html", context)
