"""Asking for a cross-validation, waiting for it, and reading it."""

import threading
import time

import numpy as np
import pytest
from django.db import connection

from challenges.authoring.creating import create_challenge
from challenges.builtin import BUILTINS
from challenges.models import Job, Submission, Validation
from challenges.tasks import run_next_job
from challenges.validation import requesting, work
from challenges.work import jobs
from grader.blueprint import Blueprint
from grader.rules import CustomMetric, Rules
from grader.sandbox import SandboxError
from grader.structure import SplitKind, Structure
from tests.grader.pipelines.building import building, source
from tests.toy import PIPELINE, TEST, TRAIN, change_rules, run_jobs, solution

TREE = building("DecisionTreeClassifier()").encode()


def check(person, code=PIPELINE, slug="toy"):
    return person.send(code, name="model.py", to="checks", slug=slug)["id"]


def ask(person, pk):
    return person.post(f"/submissions/{pk}/validation")


def read(person, pk):
    return person.get(f"/submissions/{pk}/validation").json()


def validated(person, pk):
    assert ask(person, pk).status_code == 202
    run_jobs()
    return read(person, pk)


def builtin(slug):
    return create_challenge(BUILTINS[slug](np.random.default_rng(0)))


def test_the_three_scores_a_sentence_and_a_curve_cost_no_attempt(student):
    builtin("spiral")
    sent = student.send(TREE, name="tree.py", slug="spiral")
    pk, page = sent["id"], f"/submissions/{sent['id']}/"
    assert read(student, pk)["status"] == "not_requested"
    assert f'action="{page}validation/"' in student.page(page)
    assert student.browser.get(f"{page}curve.png").status_code == 404

    assert student.browser.post(f"{page}validation/").url == f"{page}feedback/#validation"
    assert "Waiting for the first model" in student.page(f"{page}feedback/")
    run_jobs()
    result = read(student, pk)
    [scores] = result["scores"]
    assert (result["status"], result["scheme"]) == ("done", "stratified")
    assert (scores["training"], scores["public"]) == (1, sent["public_score"])
    assert scores["validation"] == pytest.approx(np.mean(scores["folds"]), abs=1e-3)
    assert scores["validation"] == pytest.approx(scores["public"], abs=0.05)
    assert (result["diagnosis"], len(result["curve"])) == ("overfitting", 5)
    assert "This model overfits" in student.page(f"{page}feedback/")
    light, dark = (student.browser.get(f"{page}curve.png{q}").content for q in ("", "?dark"))
    assert light.startswith(b"\x89PNG")
    assert light != dark
    assert "19 of 20" in student.page("/c/spiral/")


def test_it_is_done_once_for_each_revision(toy, student):
    pk = check(student)
    first = validated(student, pk)
    assert ask(student, pk).json() == first
    assert not Job.objects.filter(kind=Job.Kind.VALIDATE).exists()
    change_rules(toy, Rules("classification", ("recall",)))
    run_jobs()
    assert read(student, pk)["status"] == "not_requested"
    assert [each["metric"] for each in validated(student, pk)["scores"]] == ["recall"]


def test_what_cannot_be_validated_says_why(toy, student):
    builtin("blobs")
    for pk, words in [
        (student.score(30)["id"], "needs a pipeline"),
        (check(student, b"1 / 0"), "has been scored or checked"),
        (check(student, building("KMeans(3)").encode(), "blobs"), "no labels"),
    ]:
        refusal = ask(student, pk)
        assert (refusal.status_code, read(student, pk)["status"]) == (409, "unavailable")
        assert words in refusal.json()["detail"]
        assert "/validation/" not in student.page(f"/submissions/{pk}/")


def test_a_model_that_needs_every_row_is_told_what_failed(toy, student):
    pk = check(student, building("KNeighborsClassifier(18)").encode())
    result = validated(student, pk)
    assert (result["status"], result["fits_done"]) == ("rejected", 5)
    assert "failed on 5 of the 5 folds. ValueError" in student.page(f"/submissions/{pk}/feedback/")


def custom_toy(rules=None, train=TRAIN, **more):
    rules = rules or Rules("classification", ("accuracy",))
    create_challenge(Blueprint("toy", "Toy", "", "", rules, train, TEST, solution(), **more))


def test_a_tiny_table_has_no_folds(student):
    custom_toy(train=b"".join(TRAIN.splitlines(keepends=True)[:4]))
    result = validated(student, check(student))
    assert (result["status"], "too few" in result["message"]) == ("rejected", True)


def test_a_custom_metric_and_unknown_groups_are_explained(student):
    own = CustomMetric("Cost", "def score(a, b, c):\n    return 1.0\n", False, "label")
    custom_toy(
        Rules("classification", ("custom",), custom=own), structure=Structure(SplitKind.GROUP)
    )
    result = validated(student, check(student))
    assert [(each["metric"], each["validation"]) for each in result["scores"]] == [("accuracy", 1)]
    assert "these folds are random" in result["notes"][0]
    assert "Cost is for the test rows alone" in result["notes"][-1]


def test_a_table_that_was_split_by_time_is_folded_by_time(student):
    custom_toy(structure=Structure(SplitKind.TIME, "size"))
    pk = check(student)
    result = validated(student, pk)
    assert (result["scheme"], len(result["scores"][0]["folds"])) == ("time", 4)
    assert "up to some time" in student.page(f"/submissions/{pk}/feedback/")


def test_it_takes_turns_and_its_owners_submission_goes_first(toy, student, rival, monkeypatch):
    monkeypatch.setattr(work, "TURN_SECONDS", 0)
    pk = check(student)
    ask(student, pk)
    theirs = rival.upload(PIPELINE, name="model.py").json()["id"]
    assert jobs.places_in_line() == {theirs: 2}
    run_next_job("pipelines")
    assert "Fitted 1 of up to 25" in student.page(f"/submissions/{pk}/feedback/")
    own = student.upload(PIPELINE, name="model.py").json()["id"]
    assert jobs.places_in_line() == {theirs: 1, own: 2}
    run_next_job("pipelines")
    run_next_job("pipelines")
    assert Submission.objects.filter(status="scored", kind="pipeline").count() == 2
    assert read(student, pk)["fits_done"] == 1
    run_jobs()
    assert (read(student, pk)["status"], read(student, pk)["fits_done"]) == ("done", 25)


@pytest.mark.django_db(transaction=True)
def test_a_new_submission_breaks_a_slow_fit_off(toy, student):
    slow_on_folds = source("""
        import time
        class Slow(DummyClassifier):
            def fit(self, X, y):
                time.sleep(0 if len(X) == 20 else 50)
                return super().fit(X, y)
        model = Slow()
    """)
    pk = check(student, slow_on_folds.encode())
    ask(student, pk)

    def take_a_turn():
        run_next_job("pipelines")
        connection.close()

    worker = threading.Thread(target=take_a_turn)
    worker.start()
    while not Job.objects.filter(kind=Job.Kind.VALIDATE, claims=1).exists():
        time.sleep(0.05)
    own = student.upload(PIPELINE, name="model.py").json()["id"]
    worker.join(timeout=10)
    assert not worker.is_alive()
    run_next_job("pipelines")
    assert student.get(f"/submissions/{own}").json()["status"] == "scored"
    assert Job.objects.filter(kind=Job.Kind.VALIDATE).count() == 1


def test_only_a_few_can_wait_at_once(toy, student, monkeypatch):
    monkeypatch.setattr(requesting, "MOST_WAITING", 1)
    first, second = check(student), check(student)
    assert [ask(student, pk).status_code for pk in (first, first, second)] == [202, 202, 429]
    assert read(student, second)["status"] == "not_requested"


def test_after_the_sites_own_fault_it_can_be_asked_for_again(toy, student, monkeypatch):
    def broken(limits):
        raise SandboxError("down")

    pk = check(student)
    ask(student, pk)
    with monkeypatch.context() as patch:
        patch.setattr(work.sandbox, "job", broken)
        for _ in range(jobs.MAX_TRIES + 1):
            jobs.release_leases()
            run_next_job("pipelines")
    assert "not your fault" in student.page(f"/submissions/{pk}/feedback/")
    assert validated(student, pk)["status"] == "done"


def test_it_goes_with_its_submission(toy, student):
    pk = check(student)
    ask(student, pk)
    Submission.objects.get(pk=pk).delete()
    run_jobs()
    assert not Validation.objects.exists()
    assert not Job.objects.filter(queue="pipelines").exists()
