"""The leaderboard. The page asks again every two seconds, and gets a 304 until it changes."""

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

PAGE_ROWS = 50


@require_safe
@vary_on_headers("HX-Request")
def leaderboard(request: HttpRequest, slug: str) -> HttpResponse:
    kind = Board.Kind.PRIVATE if request.GET.get("board") == "private" else Board.Kind.PUBLIC
    board = access.find_board(request.user, slug, kind)
    viewer = AnonymousUser() if student_view.is_on(request) else request.user
    page = Paginator(range(boards.size(board)), PAGE_ROWS).get_page(request.GET.get("page"))
    waiting = boards.still_to_score(board)
    may_see_private = access.may_see_board(viewer, board.challenge, Board.Kind.PRIVATE)
    shown = f"{kind}.{page.number}.{may_see_private:d}"
    etag = f'"{shown}.{board.version}.{waiting}.{status_tag(board.challenge)}"'
    polling = "HX-Request" in request.headers
    if polling and request.headers.get("If-None-Match") == etag:
        return HttpResponseNotModified(headers={"ETag": etag})

    def for_everyone() -> str:
        rows = boards.rows(board, (page.number - 1) * PAGE_ROWS, PAGE_ROWS)
        context = {
            "board": board,
            "page": page,
            "rows": [_row_html(row, own=False) for row in rows],
            "etag": etag,
            "waiting": waiting,
            "may_see_private": may_see_private,
        }
        return render_to_string("challenges/parts/board.html", context)

    html = _with_own_row(board.cached(etag, for_everyone), board, request.user)
    if polling:
        return HttpResponse(html, headers={"ETag": etag})
    context = {"challenge": board.challenge, "board_html": mark_safe(html)}
    return render(request, "challenges/leaderboard.html", context)


def _with_own_row(html: str, board: Board, viewer: access.Viewer) -> str:
    """Marked in its place, or pinned below the page if it belongs on another."""

    def plain_and_marked() -> tuple[str, str] | None:
        row = boards.own_row(board, viewer)
        return (_row_html(row, own=False), _row_html(row, own=True)) if row else None

    if (own := board.cached(f"own-html:{viewer.pk}", plain_and_marked)) is None:
        return html
    plain, marked = own
    if plain in html:
        return html.replace(plain, marked)
    return html.replace("</tbody>", f"</tbody><tfoot>{marked}</tfoot>")


def _row_html(row: Row, own: bool) -> str:
    return render_to_string("challenges/parts/row.html", {"row": row, "own": own})
