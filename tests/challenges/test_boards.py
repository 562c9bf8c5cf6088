import re
from itertools import product

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from challenges.authoring.editing import edit_team
from challenges.models import Board
from challenges.models.board import derived
from challenges.pages import leaderboard
from tests.people import Person

POLL = {"HX-Request": "true"}


def enter(scores, prefix="team"):
    for number, right in enumerate(scores):
        Person(f"{prefix}{number}").score(right)


def own_rows(html):
    return re.findall(r'<tr class="own">\s*<td class="rank"><span[^>]*>(\d+)<', html)


def test_ranks_carry_on_across_pages_past_ties_and_baselines(toy, student):
    enter([20, 20, 20, 15, 15, 10])
    whole = student.get("/challenges/toy/leaderboard").json()["items"]
    assert [row["rank"] for row in whole] == [1, 2, 3, None, 4, 5, 6]
    for offset in range(8):
        page = student.get(f"/challenges/toy/leaderboard?limit=2&offset={offset}").json()
        assert (page["items"], page["count"]) == (whole[offset : offset + 2], 7)


def test_the_viewers_own_row_is_on_every_page_once(toy, student, rival, monkeypatch):
    monkeypatch.setattr(leaderboard, "PAGE_ROWS", 3)
    enter([30, 29, 28, 27, 3, 2])
    student.score(10)
    for page in (1, 2, 3, 99, "nonsense"):
        assert own_rows(student.page(f"/c/toy/leaderboard/?page={page}")) == ["5"]
        assert own_rows(rival.page(f"/c/toy/leaderboard/?page={page}")) == []


def test_a_poll_gets_nothing_until_the_board_changes(toy, student, rival):
    first = student.browser.get("/c/toy/leaderboard/", headers=POLL)
    again = POLL | {"If-None-Match": first["ETag"]}
    assert "<html" not in first.text
    assert student.browser.get("/c/toy/leaderboard/", headers=again).status_code == 304
    rival.score(30)
    assert "rival" in student.browser.get("/c/toy/leaderboard/", headers=again).text


def test_a_renamed_team_shows_at_once_and_as_text(toy, student):
    student.score(30)
    student.page("/c/toy/leaderboard/")
    edit_team(toy.teams.get(name="student"), {"name": "<script>x</script>"})
    assert "&lt;script&gt;x" in student.page("/c/toy/leaderboard/")


def test_reading_a_board_in_ever_new_ways_keeps_nothing_more(toy, student):
    enter(range(5))
    path = "/api/v1/challenges/toy/leaderboard"
    whole = student.api.get(path).json()["items"]
    board = Board.current("toy", Board.Kind.PUBLIC)
    kept = set(derived(board.pk, board.version))
    for offset, limit in product(range(3), range(1, 4)):
        page = student.api.get(f"{path}?offset={offset}&limit={limit}").json()
        assert page["items"] == whole[offset : offset + limit]
    assert set(derived(board.pk, board.version)) == kept


@pytest.mark.parametrize("path", ["/c/toy/leaderboard/", "/api/v1/challenges/toy/leaderboard"])
def test_queries_do_not_grow_with_the_teams(toy, student, path):
    client = student.api if path.startswith("/api") else student.browser

    def cold_and_warm():
        derived.cache_clear()
        counts = []
        for _ in range(2):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            counts.append(len(queries))
        return counts

    student.score(10)
    with_one_team = cold_and_warm()
    enter(range(12))
    assert cold_and_warm() == with_one_team
    assert with_one_team[1] <= 3
