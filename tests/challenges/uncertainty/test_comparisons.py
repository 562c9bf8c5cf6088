from challenges.authoring.editing import edit_submission
from challenges.authoring.reveal import reveal
from challenges.models import Draws, Submission
from heldout.accounts.deletion import delete_account
from tests.toy import resample


def uncertainty(person, sent):
    return person.get(f"/submissions/{sent['id']}").json()["uncertainty"]


def against(person, sent, other):
    found = uncertainty(person, sent)[other]
    return found and (found["verdict"], found["score"])


def test_each_is_compared_with_the_best_before_it_and_the_baseline(toy, student, rival):
    rival.score(30)
    sent = [student.score(right) for right in (16, 17, 28, 5, 28)]
    assert [each["uncertainty"] for each in sent] == [None] * 5
    resample()
    assert [against(student, each, "previous_best") for each in sent] == [
        None,
        ("tied", 0.5333),
        ("better", 0.5667),
        ("worse", 0.9333),
        ("tied", 0.9333),
    ]
    verdicts = [against(student, each, "baseline")[0] for each in sent]
    assert verdicts == ["tied", "tied", "better", "worse", "better"]
    listed = student.get("/challenges/toy/submissions").json()["items"]
    assert [each["uncertainty"] for each in listed[::-1]] == [uncertainty(student, s) for s in sent]
    assert student.page("/c/toy/submissions/").count("Clearly better") == 3


def test_a_disqualified_best_gives_way_at_once(toy, student):
    _, best, last = (student.score(right) for right in (10, 29, 28))
    resample()
    edit_submission(Submission.objects.get(pk=best["id"]), {"disqualified": True})
    assert against(student, last, "previous_best") == ("better", 0.3333)


def test_a_merge_brings_the_other_teams_best_along(toy, student, rival):
    rival.score(29)
    sent = student.score(16)
    resample()
    rival.browser.post(f"/invite/{toy.teams.get(name='student').invite}/")
    assert against(student, sent, "previous_best") == ("worse", 0.9667)
    resample()
    items = student.get("/challenges/toy/leaderboard").json()["items"]
    assert [item["tied_with_leader"] for item in items] == [True, None]


def test_the_next_team_leads_when_the_leaders_account_goes(toy, student, rival):
    rival.score(30)
    student.score(18)
    resample()
    delete_account(rival.user)
    resample()
    assert student.get("/challenges/toy/leaderboard").json()["items"][0]["tied_with_leader"]
    assert Draws.objects.count() == 2


def test_the_private_interval_waits_for_the_reveal(toy, student):
    sent = student.score(27, 6)
    resample()
    assert uncertainty(student, sent)["private_interval"] is None
    reveal(toy)
    low, high = uncertainty(student, sent)["private_interval"]
    assert low < 0.2 < high < 0.5


def test_the_card_asks_until_it_has_the_answer(toy, student):
    path = f"/submissions/{student.score(27)['id']}/"
    asking = f'hx-get="{path}?uncertainty"'
    assert asking in student.page(path)
    assert asking in student.page(f"{path}?uncertainty")
    resample()
    answer = student.page(f"{path}?uncertainty")
    assert "hx-get" not in answer
    assert "Clearly better</b> than the baseline" in answer
    assert answer.strip() in student.page(path)
