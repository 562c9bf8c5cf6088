import csv
import io
import zipfile

import pytest

from challenges.authoring.editing import edit_team
from tests.toy import predictions


def table(instructor, name):
    raw = instructor.get(f"/challenges/toy/exports/{name}").getvalue()
    return list(csv.DictReader(io.StringIO(raw.decode("utf-8-sig"), newline="")))


def test_boards_and_submissions_have_exact_scores(toy, instructor, student, rival):
    student.score(10, 20)
    rival.score(20, 1)
    rival.send(b"nonsense")

    def ranks(name):
        return [
            (row["rank"], row["team"], float(row["accuracy"])) for row in table(instructor, name)
        ]

    assert ranks("public-board.csv") == [
        ("1", "rival", 2 / 3),
        ("", "Coin", 0.5),
        ("2", "student", 1 / 3),
    ]
    assert ranks("private-board.csv")[0] == ("1", "student", 2 / 3)
    assert [
        (row["user"], row["status"], row["private_accuracy"])
        for row in table(instructor, "submissions.csv")
    ] == [
        ("student", "scored", str(2 / 3)),
        ("rival", "scored", str(1 / 30)),
        ("rival", "rejected", ""),
    ]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        (" =1", "' =1"),
        ("a;=1+1", "a;'=1+1"),
        ('Zoë, "the best"', 'Zoë, "the best"'),
    ],
)
def test_a_name_stays_text(toy, instructor, student, name, written):
    student.send(predictions(), name="=cmd.csv")
    edit_team(toy.teams.get(name="student"), {"name": name})
    assert table(instructor, "public-board.csv")[0]["team"] == written
    (submission,) = table(instructor, "submissions.csv")
    assert (submission["team"], submission["filename"]) == (written, "'=cmd.csv")


def test_the_zip_holds_each_file_as_it_was_sent(toy, instructor, student):
    first, second = student.send(predictions(3)), student.send(b"nonsense", name="a b:c.csv")
    team = toy.teams.get(name="student")
    edit_team(team, {"name": "../../x"})
    raw = instructor.get("/challenges/toy/exports/submissions.zip").getvalue()
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            f"{team.pk}-.._.._x/{first['id']}-mine.csv": predictions(3),
            f"{team.pk}-.._.._x/{second['id']}-a_b_c.csv": b"nonsense",
        }
