"""PostgreSQL can neither store nor compare text that holds one."""

import pytest

from tests.toy import PIPELINE, predictions


@pytest.mark.parametrize(
    "path",
    [
        "/api/v1/challenges/a%00",
        "/api/v1/challenges/a%00/leaderboard",
        "/api/v1/challenges/toy/files/a%00",
        "/j/a%00",
        "/admin/challenges/team/?q=a%00",
        "/admin/challenges/team/a%00/change/",
    ],
)
def test_in_an_address(toy, instructor, path):
    assert instructor.browser.get(path).status_code < 500


def test_in_a_files_name_or_cells(toy, student):
    assert student.send(predictions(), name="a\0.csv")["status"] == "scored"
    assert student.send(predictions().replace(b"\n59,1", b"\n59,a\0"))["status"] == "rejected"


def test_in_what_a_pipeline_prints_or_raises(toy, student):
    assert student.send(b"print('a\\0')" + PIPELINE, name="a.py")["status"] == "scored"
    assert student.send(b"raise ValueError('a\\0')", name="a.py")["status"] == "rejected"
