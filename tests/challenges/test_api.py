import pytest

from tests.toy import TEST, make_toy


def test_a_challenge_tells_its_task_metric_and_rules(toy, visitor):
    expected = {
        "slug": "toy",
        "task": "classification",
        "metric": "accuracy",
        "target": "kind",
        "public_rows": 30,
        "daily_limit": 20,
        "closes_at": None,
        "files": ["train.csv", "test.csv", "sample_submission.csv"],
    }
    assert visitor.get("/challenges/toy").json().items() >= expected.items()
    assert visitor.get("/challenges/toy/files/test.csv").getvalue() == TEST


def test_lists_take_a_limit_and_an_offset(toy, student):
    make_toy("second")
    make_toy("third")
    page = student.get("/challenges?limit=1&offset=1").json()
    assert ([item["slug"] for item in page["items"]], page["count"]) == (["second"], 3)
    first, _ = student.score(3), student.score(6)
    assert student.get("/challenges/toy/submissions?offset=1").json() == {
        "items": [first],
        "count": 2,
    }


def test_a_patch_changes_only_what_it_names(toy, instructor):
    instructor.patch("/challenges/toy", closes_at="2099-05-01T18:00:00+02:00")
    changed = instructor.patch("/challenges/toy", daily_limit=None).json()
    assert (changed["daily_limit"], changed["closes_at"]) == (None, "2099-05-01T16:00:00Z")
    assert changed["title"] == "The toy"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"daily_limit": 0}, "daily_limit"),
        ({"daily_limit": 10**30}, "daily_limit"),
        ({"final_picks": None}, "final_picks"),
        ({"daily_limit": True}, "daily_limit"),
        ({"title": " "}, "title"),
        ({"title": "a\0"}, "title"),
        ({"description": "\ud800"}, "description"),
        ({"closes_at": 20300501}, "write a time"),
        ({"closes_at": "20300501"}, "write a time"),
        ({"closes_at": "2099-05-01T18:00:00"}, "timezone"),
        ({"closes_at": "9999-12-31T23:59:59-12:00"}, "closes_at"),
        ({"closes_at": "2001-01-01T00:00Z", "opens_at": "2002-01-01T00:00Z"}, "before it opens"),
        ({"revealed_at": None}, "revealed_at"),
    ],
)
def test_a_bad_change_is_refused_with_its_reason(toy, instructor, changes, reason):
    before = instructor.get("/challenges/toy").json()
    response = instructor.patch("/challenges/toy", **changes)
    assert response.status_code == 422
    assert reason in response.json()["detail"]
    assert instructor.get("/challenges/toy").json() == before


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/challenges/nope", 404),
        ("/challenges/toy/leaderboard?board=secret", 422),
        ("/challenges/toy/leaderboard?limit=1000000", 422),
        ("/challenges/toy/leaderboard?offset=-1", 422),
        (f"/submissions/{10**30}", 404),
        ("/submissions/first", 422),
        ("/no/such/call", 404),
        ("/challenges/toy/reveal", 405),
    ],
)
def test_a_refusal_has_its_reason_in_detail(toy, student, path, status):
    response = student.get(path)
    assert response.status_code == status
    assert isinstance(response.json()["detail"], str)


def test_a_session_cookie_is_no_key_to_the_api(toy, instructor):
    assert instructor.browser.post("/api/v1/challenges/toy/reveal").status_code == 401


def test_an_upload_in_chunks_is_told_to_state_its_length(toy, student):
    path = "/api/v1/challenges/toy/submissions"
    response = student.api.generic("POST", path, headers={"Transfer-Encoding": "chunked"})
    assert (response.status_code, "Content-Length" in response.json()["detail"]) == (411, True)
