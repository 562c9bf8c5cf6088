import pytest
from django.db import transaction

from challenges import files
from challenges.authoring import builtins
from challenges.authoring.builtins import install_builtins
from challenges.models import Challenge, Job
from challenges.work.pipelines import sandbox
from heldout.courses.authoring.lab import install_lab, lab_bundle
from heldout.courses.authoring.parts import prepare_failed_again
from heldout.courses.models import Assignment, Exercise
from tests.toy import run_jobs


@pytest.fixture
def its_challenges(db, monkeypatch):
    needed = {slug: builtins.BUILTINS[slug] for slug in ("weather", "page-views", "spiral")}
    monkeypatch.setattr(builtins, "BUILTINS", needed)
    list(install_builtins())
    return {challenge.slug: challenge for challenge in Challenge.objects.all()}


def test_the_lab_is_practice_on_the_sites_own_challenges(its_challenges, student):
    lab = install_lab()
    assert set(Exercise.objects.values_list("status", flat=True)) == {"queued"}
    run_jobs()

    assert set(Exercise.objects.values_list("status", "message")) == {("done", "")}
    parts = student.get("/assignments/evaluating-models").json()["parts"]
    assert parts[1]["slug"] == "regression-metrics"
    assert Challenge.objects.count() == 3
    for slug in ("spiral", "page-views"):
        assert lab.parts.get(slug=slug).challenge == its_challenges[slug]
    for slug in ("spiral", "weather"):
        handout = lab.handouts.get(name=f"{slug}.csv")
        assert files.read(handout.file.name) == files.read(its_challenges[slug].train.name)


def test_it_copes_with_challenges_that_were_deleted(its_challenges, student):
    handouts = lab_bundle().handouts
    its_challenges["spiral"].delete()
    lab = install_lab()
    its_challenges["page-views"].delete()

    assert files.read(lab.handouts.get(name="spiral.csv").file.name) == handouts["spiral.csv"]
    assert student.get("/assignments/evaluating-models").status_code == 200
    for slug in ("spiral", "page-views"):
        assert "not there" in student.page(lab.parts.get(slug=slug).get_absolute_url())


def test_a_second_start_costs_two_queries_and_a_deleted_lab_stays_so(db, django_assert_num_queries):
    install_lab().delete()
    with django_assert_num_queries(2):
        assert install_lab() is None
        prepare_failed_again()
    assert not Assignment.objects.exists()


def test_its_seeds_follow_from_the_secret(db, settings):
    def seeds():
        with transaction.atomic():
            found = set(install_lab().parts.values_list("seed", flat=True))
            transaction.set_rollback(True)
        return found

    first = seeds()
    assert len(first) == len(lab_bundle().manifest.parts)
    assert seeds() == first
    settings.SECRET_KEY = "another install"
    assert not seeds() & first


def test_what_failed_for_want_of_a_sandbox_is_queued_at_the_next_start(db, monkeypatch):
    install_lab()
    monkeypatch.setattr(sandbox, "problem", lambda: "This kernel has no Landlock.")
    run_jobs()
    assert set(Exercise.objects.values_list("status", flat=True)) == {"failed"}

    prepare_failed_again()
    prepare_failed_again()

    queued = Exercise.objects.filter(status="queued", message="").values_list("pk", flat=True)
    assert sorted(Job.objects.values_list("subject_id", flat=True)) == sorted(queued) != []
