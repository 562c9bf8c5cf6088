"""The leaderboard. The page asks again every two seconds, and gets a 304 until it changes."""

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

PAGE_ROWS = 50


@require_safe
@vary_on_headers("HX-Request")
def leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    kind = Board.Kind.PRIVATE if request.GET.get("board") == "private" else Board.Kind.PUBLIC
    board = access.find_board(request.user, slug, kind)
    pages = Paginator(range(boards.size(board)), PAGE_ROWS)
    page = pages.get_page(request.GET.get("page"))
    waiting = boards.still_to_score(board)
    etag = f'"{kind}.{board.version}.{page.number}.{waiting}.{request.user.pk}"'
    polling = "HX-Request" in request.headers
    if polling and request.headers.get("If-None-Match") == etag:
        return HttpResponseNotModified(headers={"ETag": etag})

    rows = _rows_html(board, page.number)
    # The viewer's own row stands in its place, or below the page if it belongs on another.
    own, own_elsewhere = boards.own_row(board, request.user), ""
    if own and own.team_id in rows:
        rows[own.team_id] = _row_html(own, own=True)
    elif own:
        own_elsewhere = _row_html(own, own=True)
    context = {
        "challenge": board.challenge,
        "board": board,
        "page": page,
        "etag": etag,
        "waiting": waiting,
        "rows": mark_safe("".join(rows.values())),
        "own_elsewhere": own_elsewhere,
        "may_see_private": access.may_see_private_board(request.user, board.challenge),
    }
    if not polling:
        return render(request, "challenges/leaderboard.html", context)
    response = render(request, "challenges/parts/board.html", context)
    response["ETag"] = etag
    return response


def _rows_html(board: Board, number: int) -> dict[int, str]:
    """By team. The same for every viewer, so that a page is rendered once per version."""

    def build() -> dict[int, str]:
        rows = boards.rows(board, (number - 1) * PAGE_ROWS, PAGE_ROWS)
        return {row.team_id: _row_html(row, own=False) for row in rows}

    return boards.cached(board, f"html:{number}", build)


def _row_html(row: Row, own: bool) -> str:
    return render_to_string("challenges/parts/row.html", {"row": row, "own": own})
