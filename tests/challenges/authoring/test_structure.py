"""A challenge remembers how it was split."""

from importlib import import_module
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from challenges import files
from challenges.authoring.creating import create_challenge
from challenges.builtin import BUILTINS
from challenges.models import Challenge
from challenges.work.loaded import Sources, solution_of
from grader import bundles
from grader.rules import Rules
from tests.toy import change_rules, run_jobs


def visits(rows=300):
    """`marker` tells a test each row's patient and day, also where those are not published."""
    rng = np.random.default_rng(0)
    marker = np.arange(rows)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(marker, unit="D")
    columns = {
        "patient": [f"P{row % 30}" for row in marker],
        "day": days.strftime("%d/%m/%Y"),
        "marker": marker + 0.5,
        "outcome": rng.normal(size=rows).round(3),
    }
    return pd.DataFrame(columns).to_csv(index=False).encode()


def build(instructor, path, content, slug, **fields):
    fields |= {"file": SimpleUploadedFile("upload", content), "slug": slug}
    started = instructor.api.post(f"/api/v1{path}", fields).json()
    run_jobs()
    return instructor.get(f"/builds/{started['id']}").json()


def from_table(instructor, slug="visits", **choices):
    choices |= {"target": "outcome", "task": "regression", "keep": "marker"}
    built = build(instructor, "/challenges", visits(), slug, **choices)
    assert built["status"] == "done", built["message"]
    return Challenge.objects.get(slug=slug)


def builtin(slug, **settings):
    return create_challenge(BUILTINS[slug](np.random.default_rng(0)), recipe=slug, **settings)


def loaded(slug):
    challenge = Challenge.objects.get(slug=slug)
    train, test = (
        pd.read_csv(BytesIO(files.read(file.name))) for file in (challenge.train, challenge.test)
    )
    return solution_of(Sources.of(challenge, challenge.revision)), train, test


def assert_grouped(slug, group_of):
    solution, train, test = loaded(slug)
    parts = [(p.groups, test.iloc[p.rows]) for p in (solution.public, solution.private)]
    for codes, _ in parts:
        assert set(codes) == set(range(codes.max() + 1))
    for codes, rows in [*parts, (solution.training_keys, train)]:
        assert list(pd.factorize(codes)[0]) == list(pd.factorize(group_of(rows))[0])


def patient_of(rows):
    return rows["marker"].astype(int) % 30


def said(person, slug):
    answer = person.get(f"/challenges/{slug}").json()
    return answer["split"], answer["split_column"]


def exported(instructor, slug):
    response = instructor.get(f"/challenges/{slug}/exports/challenge.zip")
    return bundles.unpack(b"".join(response.streaming_content))


def test_weather_is_split_by_year_and_says_so(student):
    builtin("weather")
    assert_grouped("weather", lambda rows: rows["year"])
    assert said(student, "weather") == ("group", "year")
    assert "Split by group (<code>year</code>)" in student.page("/c/weather/")


def test_an_unpublished_group_outlasts_new_scoring_copies_and_an_export(instructor, student):
    challenge = from_table(instructor, split="group", split_column="patient", drop="patient")
    assert said(student, "visits") == ("group", None)
    assert student.get("/challenges/visits").json()["files"] == [
        "train.csv",
        "test.csv",
        "sample_submission.csv",
    ]
    copy = f"/admin/challenges/challenge/{challenge.pk}/copy/"
    change_rules(challenge, Rules("regression", ("mae",)))
    run_jobs()
    instructor.submit_form(copy, title="Dealt again", slug="dealt")

    header, *lines = files.read(challenge.revision.solution.name).splitlines()
    change_rules(challenge, Rules("regression", ("mae",)), b"\n".join([header, *lines[::-1]]))
    run_jobs()
    instructor.submit_form(copy, title="The same rows", slug="same")
    bundle = exported(instructor, "visits")
    build(instructor, "/imports", bundles.pack(bundle), "imported")

    for slug in ("visits", "dealt", "same", "imported"):
        assert_grouped(slug, patient_of)
    assert exported(instructor, "imported")["split.csv"] == bundle["split.csv"]


@pytest.mark.parametrize(("drop", "column"), [("patient", "day"), (["patient", "day"], None)])
def test_the_training_rows_order_in_time_is_known(instructor, drop, column):
    from_table(instructor, split="time", split_column="day", drop=drop)
    solution, train, _ = loaded("visits")
    assert list(solution.training_keys.argsort()) == list(train["marker"].argsort())
    assert solution.public.groups is None
    assert said(instructor, "visits") == ("time", column)


def stating(instructor, split, **extra):
    """Imports a challenge with this in its challenge.toml."""
    from_table(instructor, split="group", split_column="patient")
    bundle = exported(instructor, "visits") | extra
    bundle["challenge.toml"] = f'format = 1\n[rules]\ntask = "regression"\n{split}'.encode()
    return build(instructor, "/imports", bundles.pack(bundle), "stated")


def test_an_instructor_can_state_times_whose_day_comes_first(instructor):
    stating(instructor, '[split]\nby = "time"\ncolumn = "day"')
    solution, train, _ = loaded("stated")
    assert list(solution.training_keys.argsort()) == list(train["marker"].argsort())


@pytest.mark.parametrize(
    ("split", "status", "words"),
    [
        ('by = "group"\ncolumn = "ward"', "rejected", "has no such column"),
        ('by = "stratified"\ncolumn = "day"', "rejected", "Only a split by group or time"),
        ('by = "luck"', "rejected", "split.by"),
        ('by = "group"\nlisted = true', "rejected", "1 begin with “train” and 0 with “test”"),
        ('by = "group"', "done", "treat the rows as independent"),
    ],
)
def test_a_split_that_cannot_be_followed_is_explained(instructor, split, status, words):
    built = stating(instructor, f"[split]\n{split}", **{"split.csv": b"file,group\ntrain,a\n"})
    assert built["status"] == status
    assert words in built["message"] + " ".join(built["notes"])


def test_stored_challenges_learn_their_split_where_it_can_be_known(instructor, toy):
    for slug in ("weather", "page-views", "penguins"):
        builtin(slug)
    from_table(instructor, "by-day", split="time", split_column="day")
    from_table(instructor, "hidden", split="group", split_column="patient", drop="patient")
    Challenge.objects.update(split="", split_column="", split_keys="")

    import_module("challenges.migrations.0005_known_splits").record_splits(apps, None)
    assert {each.slug: said(instructor, each.slug) for each in Challenge.objects.all()} == {
        "toy": (None, None),
        "weather": ("group", "year"),
        "page-views": ("time", "timestamp"),
        "penguins": ("stratified", None),
        "by-day": ("time", "day"),
        "hidden": ("group", None),
    }
    assert_grouped("weather", lambda rows: rows["year"])
    solution, train, _ = loaded("by-day")
    assert list(solution.training_keys.argsort()) == list(train["marker"].argsort())
    assert loaded("hidden")[0].public.groups is None
