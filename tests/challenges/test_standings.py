import random

import pytest

from challenges.models import Standing
from challenges.standings import update_standings
from tests.people import Person
from tests.toy import LABELS, ROWS, make_toy, predictions


def test_the_board_holds_each_teams_best_and_baselines_have_no_rank(toy, student, rival):
    student.score(27)
    student.score(3)
    rival.score(6)
    board = student.get("/challenges/toy/leaderboard").json()
    rows = [(row["rank"], row["team"], row["score"], row["baseline"]) for row in board["items"]]
    assert rows == [(1, "student", 0.9, False), (None, "Coin", 0.5, True), (2, "rival", 0.2, False)]
    assert board["count"] == 3


def test_the_earlier_submission_wins_a_tie_and_a_repeat_keeps_its_place(toy, student, rival):
    student.score(3)
    rival.score(27)
    student.score(27)
    rival.score(27)
    assert student.board() == [(1, "rival", 0.9), (2, "student", 0.9)]


def test_ranks_use_exact_scores_where_lower_is_better(student, rival):
    make_toy(metrics=("log_loss",), baseline=False)
    for person, confidence in ((student, 0.8), (rival, 0.8000001)):
        rows = (
            f"{i},{confidence if label else 1 - confidence}\n" for i, label in enumerate(LABELS)
        )
        person.send(("id,kind\n" + "".join(rows)).encode())
    assert student.board() == [(1, "rival", 0.2231), (2, "student", 0.2231)]


@pytest.mark.parametrize("seed", range(3))
def test_stored_standings_equal_those_worked_out_from_the_submissions(toy, instructor, seed):
    rng = random.Random(seed)
    people = [Person(f"team{number}") for number in range(6)]
    sent = {person: [] for person in people}
    for _ in range(45):
        person, public, private = rng.choice(people), rng.randint(20, 24), rng.randint(20, 24)
        entry = person.send(predictions(public, private)) | {"public": public, "private": private}
        sent[person].append(entry)
        chosen, picked = rng.choice(sent[person]), rng.random() < 0.6
        if person.pick(chosen, picked).status_code == 200:
            chosen["picked"] = picked

    def best(entries, part):
        return sorted(entries, key=lambda entry: (-entry[part], entry["id"]))

    def finals(entries):
        picks = [entry for entry in entries if entry["picked"]]
        others = best([entry for entry in entries if not entry["picked"]], "public")
        return (picks + others)[:2]

    for part, counted in (("public", list), ("private", finals)):
        leaders = [
            best(counted(entries), part)[0] | {"team": person.user.username}
            for person, entries in sent.items()
            if entries
        ]
        assert instructor.board(part) == [
            (rank, entry["team"], pytest.approx(entry[part] / ROWS, abs=1e-4))
            for rank, entry in enumerate(best(leaders, part), 1)
        ]

    stored = Standing.objects.values_list("board", "team", "submission", "loss", "entries")
    one_by_one = set(stored.all())
    update_standings(toy)
    assert set(stored.all()) == one_by_one
