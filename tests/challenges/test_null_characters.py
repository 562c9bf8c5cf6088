"""PostgreSQL can neither store nor compare text that holds one."""

import pandas as pd
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from heldout.workshops.organising import create_workshop
from tests.toy import PIPELINE, predictions, run_jobs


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


def test_in_a_cookie(toy, visitor):
    cookie = f'{settings.SESSION_COOKIE_NAME}="{"a" * 31}\\000"'
    assert visitor.browser.get("/c/toy/", headers={"Cookie": cookie}).status_code == 200


def test_in_an_invitation(toy, instructor):
    cohort = create_workshop(instructor.user.pk, "Room", [toy], 30, {}).cohort
    assert instructor.browser.get(f"/join/{cohort.join_token}/?invite=a%00").status_code == 404


def test_in_the_name_of_a_file_to_remove(toy, instructor):
    page = f"/admin/challenges/challenge/{toy.pk}/files/"
    assert instructor.browser.post(page, {"remove": "a\0"}).status_code == 302


@pytest.mark.parametrize(("column", "label"), [("si\0ze", "odd"), ("size", "o\0dd")])
@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_in_an_instructors_table(instructor, column, label, form):
    table = pd.DataFrame({column: [row * 37 % 11 for row in range(200)]})
    table["kind"] = ["even", label] * 100
    content = table.to_parquet() if form == "parquet" else table.to_csv(index=False).encode()
    order = {"file": SimpleUploadedFile(f"table.{form}", content), "target": "kind"}
    build = instructor.api.post("/api/v1/challenges", order).json()["id"]
    run_jobs()
    assert instructor.get(f"/builds/{build}").json()["status"] in ("done", "rejected")
