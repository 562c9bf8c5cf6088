import json
import pickle

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from challenges.authoring.editing import edit_challenge, edit_team
from challenges.authoring.reveal import begin_reveal, reveal
from challenges.models import Submission
from tests.toy import PIPELINE

LIST = "/c/toy/pipelines/"
SOURCE = PIPELINE + b"# <script>alert(1)</script>\n"
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": "PLANTED NAME"},
        {"cell_type": "code", "source": ["!pip list\n", "x = '\ud800'"], "outputs": ["PLANTED"]},
    ],
    "metadata": {"authors": ["PLANTED"]},
}


def as_pipeline(submission, content, filename):
    """As the sandbox leaves one, which these tests need not wait for."""
    stored = default_storage.save("pipeline", ContentFile(content))
    sent = Submission.objects.filter(pk=submission["id"])
    sent.update(kind=Submission.Kind.PIPELINE, upload=stored, filename=filename)
    return f"{LIST}{submission['id']}/"


def opened(toy):
    return edit_challenge(reveal(toy), {"pipelines_open": True})


def test_students_are_told_before_they_submit(toy, visitor):
    assert "the instructor may open the code of all final picks" in visitor.page("/c/toy/")


def test_they_open_only_after_the_reveal_and_close_again(toy, student, rival, instructor):
    page = f"{LIST}{student.send(SOURCE, name='by_student.py')['id']}/"

    def answers(person):
        return {person.browser.get(path).status_code for path in (LIST, page, page + "?text")}

    begin_reveal(toy, "tests")
    refusal = instructor.patch("/challenges/toy", pipelines_open=True)
    assert (refusal.status_code, answers(rival), answers(instructor)) == (422, {403}, {403})
    assert "once the reveal has ended" in refusal.json()["detail"]
    reveal(toy)
    assert (answers(rival), answers(instructor)) == ({403}, {200})

    instructor.submit_form("/c/toy/controls/", challenge=toy.pk, open="pipelines_open")
    assert answers(rival) == {200}
    assert LIST in rival.page("/c/toy/")
    text = rival.browser.get(page + "?text")
    assert (text.content, text["Content-Type"]) == (SOURCE, "text/plain; charset=utf-8")
    assert '<span class="k">def</span>' in rival.page(page)
    assert "<script>alert" not in rival.page(page)
    assert "by_student" not in rival.page(LIST) + rival.page(page)

    instructor.submit_form("/c/toy/controls/", challenge=toy.pk, close="pipelines_open")
    assert answers(rival) == {403}
    assert [(entry.by, entry.text) for entry in toy.log.all()[:2]] == [
        ("instructor", "Settings: pipelines open yes → no."),
        ("instructor", "Settings: pipelines open no → yes."),
    ]


def test_only_finals_of_teams_on_the_board_are_opened(toy, student, rival):
    pages = [as_pipeline(student.score(right), SOURCE, "m.py") for right in (10, 20, 25)]
    file = rival.score(5)["id"]
    opened(toy)
    assert [rival.browser.get(page).status_code for page in pages] == [404, 200, 200]
    assert rival.browser.get(f"{LIST}{file}/").status_code == 404
    edit_team(toy.teams.get(name="student"), {"disqualified": True})
    assert rival.browser.get(pages[2]).status_code == 404
    assert "There are no pipelines to read" in rival.page(LIST)


def test_a_notebook_is_its_code_cells(toy, student, visitor):
    page = as_pipeline(student.score(20), json.dumps(NOTEBOOK).encode(), "PLANTED.ipynb")
    opened(toy)
    assert visitor.page(page + "?text") == "# %%\n!pip list\nx = '?'\n"
    assert "PLANTED" not in visitor.page(page) + visitor.page(LIST)


@pytest.mark.parametrize("name", ["m.pkl", "m.joblib", "m.skops", "m.py.pickle"])
def test_a_saved_model_is_never_shown(toy, student, visitor, name):
    page = as_pipeline(student.score(20), pickle.dumps("PLANTED", protocol=0), name)
    opened(toy)
    assert "A saved model" in visitor.page(LIST)
    assert visitor.browser.get(page + "?text").status_code == 404


def test_names_ranks_and_scores_follow_the_boards(toy, student, visitor):
    page = as_pipeline(student.score(20, 27), SOURCE, "m.py")
    opened(toy)

    def shown():
        html = visitor.page(LIST) + visitor.page(page)
        return "<bdi>student</bdi>" in html, "0.9000" in html, "Rank" in html

    assert shown() == (True, True, True)
    edit_challenge(toy, {"board_shows": "pseudonyms"})
    assert shown() == (False, True, True)
    edit_challenge(toy, {"board_shows": "nothing"})
    assert shown() == (False, False, False)
