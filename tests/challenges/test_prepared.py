"""Prepared queries lean on Django's insides, so each use is held to the queryset's own answer."""

from datetime import timedelta

import pytest
from django.db import DatabaseError, transaction
from django.db.models import F
from django.db.models.functions import Abs
from django.forms import model_to_dict
from django.utils import timezone

from challenges.models import Board, Challenge, Standing, Submission
from challenges.prepared import prepared


def standings(board_id, before):
    return Standing.objects.filter(board=board_id, received_at__lt=before).order_by("loss", "pk")


SHAPES = {
    "models": standings,
    "tuples": lambda *values: standings(*values).values_list("metrics", "ranked", "received_at"),
    "flat": lambda *values: standings(*values).values_list("team__name", flat=True),
}


@pytest.fixture
def values(toy, student, rival):
    student.score(3)
    rival.score(4)
    return toy.boards.get(kind="public").pk, timezone.now()


@pytest.mark.parametrize("build", SHAPES.values(), ids=SHAPES)
def test_it_reads_what_the_queryset_reads(build, values):
    expected, query = list(build(*values)), prepared(build)(*values)
    assert len(expected) >= 2
    assert query.all() == expected
    assert query.all(offset=1, limit=1) == expected[1:2]
    assert query.first() == expected[0]
    assert query.count() == len(expected)


def test_it_is_built_once_and_takes_new_values_each_time(values):
    builds = []

    @prepared
    def query(*slots):
        builds.append(slots)
        return standings(*slots)

    board_id, now = values
    assert query(board_id, now).all()
    assert query(board_id, now - timedelta(days=1)).all() == []
    assert len(builds) == 1


def test_related_models_come_whole_in_one_query(toy, django_assert_num_queries):
    query = prepared(
        lambda slug: Challenge.objects.select_related("revision", "cohort").filter(slug=slug)
    )
    with django_assert_num_queries(1):
        found = query("toy").first()
        revision, cohort = found.revision, found.cohort
    stored = Challenge.objects.get(slug="toy")
    assert model_to_dict(revision) == model_to_dict(stored.revision)
    assert model_to_dict(found) == model_to_dict(stored)
    assert cohort is None


@pytest.mark.parametrize("text", ["toy' OR '1'='1", "%s", "%", "TOY"])
def test_text_stays_a_value(toy, text):
    assert prepared(lambda slug: Challenge.objects.filter(slug=slug))(text).first() is None


def test_an_id_too_large_for_the_database_finds_nothing(toy):
    assert prepared(lambda pk: Challenge.objects.filter(pk=pk))(10**30).first() is None


def test_a_fault_at_a_later_row_is_one_of_djangos(toy):
    # SQLite meets it only while rows are fetched. The lowest integer has no absolute value.
    first = toy.boards.order_by("pk").first()
    toy.boards.update(version=1)
    Board.objects.filter(pk=first.pk).update(version=0)
    query = prepared(
        lambda: Board.objects.order_by("pk").values_list(Abs(-(2**63 - 1) - F("version")))
    )
    with pytest.raises(DatabaseError), transaction.atomic():
        query().all()


def test_it_changes_only_the_rows_that_it_selects(toy, student, rival):
    first, second = student.score(3)["id"], rival.score(4)["id"]
    later = timezone.now() + timedelta(hours=1)
    submission = prepared(lambda pk: Submission.objects.filter(pk=pk))
    assert submission(first).update(message="seen", scored_at=later) == 1
    assert list(Submission.objects.filter(message="seen", scored_at=later).values_list("pk")) == [
        (first,)
    ]

    versions = dict(toy.boards.values_list("kind", "version"))
    prepared(lambda kind: Board.objects.filter(kind=kind))("live").compute(version=F("version") + 1)
    assert dict(toy.boards.values_list("kind", "version")) == versions | {
        "live": versions["live"] + 1
    }

    assert prepared(lambda pk: Standing.objects.filter(submission=pk))(first).delete() == 3
    assert Standing.objects.filter(submission=second).count() == 3
