import re

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile

from challenges import files
from challenges.authoring.creating import create_challenge
from challenges.builtin import BUILTINS
from challenges.models import Challenge
from grader.rules import Rules
from tests.tables import orchard
from tests.toy import change_rules, run_jobs


def copy(instructor, original, slug="next"):
    path = f"/admin/challenges/challenge/{original.pk}/copy/"
    page = instructor.submit_form(path, title="Next term", slug=slug).text
    return Challenge.objects.get(slug=slug), page


def rows(challenge):
    """Of the training and the test file, without their ids."""
    lines = (files.read(file.name).splitlines()[1:] for file in (challenge.train, challenge.test))
    return [{line.partition(b",")[2] for line in part} for part in lines]


def builtin(slug, instructor):
    blueprint = BUILTINS[slug](np.random.default_rng(0))
    return create_challenge(blueprint, recipe=slug, owner=instructor.user)


def test_a_copy_is_a_draft_with_the_same_page_and_nobody_in_it(toy, instructor, student):
    student.score(30)
    instructor.patch("/challenges/toy", daily_limit=5, closes_at="2020-01-01T00:00:00Z")
    instructor.submit_form(f"/admin/challenges/challenge/{toy.pk}/files/", file=b"notes")
    instructor.post("/challenges/toy/reveal")
    made, page = copy(instructor, toy)
    assert "same hidden rows" in page
    assert "their plots can show students the true values" in page
    assert (made.state, made.closes_at, made.daily_limit) == ("Draft", None, 5)
    assert (made.description, [team.name for team in made.teams.all()]) == (
        toy.description,
        ["Coin"],
    )
    assert instructor.get("/challenges/next/files/file.csv").getvalue() == b"notes"
    assert made.train.name != toy.train.name


def test_a_copy_of_a_generated_challenge_has_new_rows_and_the_chosen_metric(instructor):
    spiral = builtin("spiral", instructor)
    change_rules(spiral, Rules("classification", ("f1",)))
    run_jobs()
    made, page = copy(instructor, Challenge.objects.get())
    assert (made.revision.metric.name, "hidden rows" in page) == ("f1", False)
    assert len(rows(made)[1] & rows(spiral)[1]) < 0.01 * spiral.revision.test_rows
    assert made.recipe == "spiral"


def test_a_copy_keeps_a_corrected_solution(instructor):
    original = builtin("cpu-load", instructor)
    corrected = re.sub(rb"\n0,[\d.]+,", b"\n0,12.5,", files.read(original.revision.solution.name))
    change_rules(original, original.revision.rules, corrected)
    run_jobs()
    made, page = copy(instructor, Challenge.objects.get())
    assert (files.read(made.revision.solution.name), "same hidden rows" in page) == (
        corrected,
        True,
    )


def test_a_copy_of_a_shipped_table_warns(instructor):
    assert "hold hidden rows of the other" in copy(instructor, builtin("penguins", instructor))[1]


def test_a_copy_of_a_table_is_split_anew_and_warns(instructor):
    form = {"file": SimpleUploadedFile("t.csv", orchard()), "target": "ripe", "drop": "colour"}
    instructor.api.post("/api/v1/challenges", form)
    run_jobs()
    original = Challenge.objects.get()
    made, page = copy(instructor, original)
    assert "hold hidden rows of the other" in page
    assert files.read(made.train.name).startswith(b"id,weight,ripe\n")
    assert rows(made)[1] != rows(original)[1]
