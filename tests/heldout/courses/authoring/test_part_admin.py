from decimal import Decimal

import numpy as np
import pytest

from challenges.authoring import building
from challenges.authoring.creating import create_challenge
from challenges.builtin import BUILTINS
from challenges.models import Build, Challenge
from challenges.refusals import Invalid
from grader.rules import CustomMetric, Rules
from heldout.courses.authoring.readiness import NOT_EASED, warnings_of
from heldout.courses.models import Part
from tests.admin_forms import OpenForm, admin_path
from tests.courses import EXERCISE, RIGHT, hand_in, own_mark
from tests.people import Person
from tests.toy import change_rules, make_toy, run_jobs


@pytest.fixture
def add(lab, instructor):
    def add(kind, **typed):
        form = OpenForm(instructor, admin_path(lab, f"parts/add/{kind}"))
        return form.save(**{"title": "New", "slug": "new", "points": 2} | typed)

    return add


@pytest.fixture
def edit(lab, instructor):
    return lambda slug: OpenForm(instructor, admin_path(lab.parts.get(slug=slug)))


def test_an_exercise_is_checked_on_saving(add, instructor):
    assert "Line 1: this is not Python" in add("exercise", source=b"def (")
    assert not Part.objects.filter(slug="new").exists()

    assert "Checking the file" in add("exercise", source=EXERCISE, work=False)
    part = Part.objects.get(slug="new")
    run_jobs()
    polled = instructor.browser.get(admin_path(part), headers={"HX-Request": "true"})
    assert polled["HX-Refresh"] == "true"

    page = instructor.page(admin_path(part))
    for shown in ("passed its check", "planted-first", "Twice as much."):
        assert shown in page
    download = instructor.browser.get(admin_path(part, f"source/{part.exercises.get().pk}"))
    assert download.getvalue() == EXERCISE


def test_a_new_file_regrades_everyone_unless_it_is_refused(edit, student):
    hand_in(student, RIGHT)
    page = edit("code").save(source=EXERCISE.replace(b"number + number", b"1 / 0"))
    assert "ZeroDivisionError" in page
    assert "earlier version still holds" in page
    assert own_mark(student, "code") == ("graded", 4)

    edit("code").save(source=EXERCISE.replace(b"number + number", b"3 * number"))
    assert own_mark(student, "code") == ("graded", 0)


def test_a_new_time_limit_regrades_if_asked(lab, edit, student):
    def graded_with():
        return lab.parts.get(slug="code").handins.get().exercise_id

    hand_in(student, RIGHT)
    before = graded_with()
    edit("code").save(time_limit=20)
    assert graded_with() == before
    edit("code").save(time_limit=30, regrade="on")
    assert graded_with() not in (before, None)


def test_a_form_that_lay_open_keeps_what_a_worker_wrote(lab, edit):
    stale = edit("code")
    edit("code").save(source=EXERCISE, attempts=7)
    newer = lab.parts.get(slug="code").exercise_id

    stale.save(title="Renamed")

    saved = lab.parts.values_list("title", "attempts", "exercise").get(slug="code")
    assert saved == ("Renamed", 7, newer)


def test_a_part_has_only_the_fields_of_its_kind_and_a_slug_of_its_own(add, edit):
    assert list(edit("essay").form.fields) == ["title", "slug", "points", "bonus", "text"]
    for slug in ("essay", "ESSAY"):
        assert "Another part" in add("written", slug=slug)
    assert "has been added" in add("checkoff")


def test_parts_move(lab, instructor):
    for slug, way in [("demo", "up"), ("code", "up"), ("code", "down"), ("essay", "sideways")]:
        instructor.browser.post(admin_path(lab.parts.get(slug=slug), "move"), {"way": way})
    assert [part.slug for part in lab.parts.all()] == ["race", "code", "demo", "essay"]


def test_points_do_not_fall_below_marks_unasked(lab, edit):
    essay, (one, other) = lab.parts.get(slug="essay"), lab.course.enrolments.all()
    for enrolment, points in [(one, 2), (other, 2), (other, 1)]:
        essay.marks.create(enrolment=enrolment, points=points)

    assert "1 mark given by hand would stand above" in edit("essay").save(points=1)
    assert lab.parts.get(slug="essay").points == 2
    edit("essay").save(points=1, keep_marks="on")
    assert lab.parts.get(slug="essay").points == 1


def test_a_challenge_part_gets_a_copy_that_follows_the_course(lab, add, instructor):
    Challenge.objects.update(board_shows="nothing")
    original = make_toy(owner=instructor.user, reveal_at_close=True, frozen_at=lab.due_at)
    make_toy("lab-new")

    page = add("challenge", original=original.pk)

    copy = lab.parts.get(slug="new").challenge
    assert (copy.slug, copy.series, copy.board_shows) == ("lab-new-2", lab.pk, "nothing")
    assert (copy.reveal_at_close, copy.frozen_at, copy.published) == (False, None, True)
    assert "no steps" in page
    assert "same hidden rows as its original" in page


def test_two_copies_that_are_ordered_under_one_slug_both_arrive(lab, add, toy):
    for ending in "ab":
        add("challenge", slug="x" * 49 + ending, original=toy.pk, work=False)
    run_jobs()
    assert lab.parts.exclude(challenge=None).count() == 3


def test_another_instructors_challenge_is_not_on_offer(add):
    theirs = make_toy(owner=Person("other", is_staff=True).user)
    assert "valid choice" in add("challenge", original=theirs.pk)


def test_grading_on_a_shipped_table_is_warned_of(lab, add, instructor):
    original = create_challenge(BUILTINS["penguins"](np.random.default_rng(0)), recipe="penguins")
    add("challenge", original=original.pk)
    page = instructor.page(admin_path(lab))
    assert "students can look its hidden answers up" in page
    assert "come from one table" in page


def test_a_copy_that_failed_can_be_tried_again(lab, add, toy, instructor, monkeypatch):
    def refuse(*arguments):
        raise Invalid("The disk is full.")

    with monkeypatch.context() as patched:
        patched.setitem(building._PLANNERS, Build.Kind.COPY, refuse)
        page = add("challenge", original=toy.pk)
    assert "could not be made. The disk is full." in page
    assert "Try again" in page

    instructor.submit_form(admin_path(lab.parts.get(slug="new"), "retry"))
    assert lab.parts.get(slug="new").challenge.series == lab.pk


def test_a_part_whose_original_went_asks_for_another(lab, add, edit, toy):
    add("challenge", original=toy.pk, work=False)
    toy.delete()
    run_jobs()
    edit("new").save(original=lab.parts.get(slug="race").challenge_id)
    assert lab.parts.get(slug="new").challenge.series == lab.pk


def test_its_points_follow_the_highest_step(lab, edit):
    form = edit("race")
    page = form.save(**{form.name_of("Points for Coin"): "0.5", "score-1": 0.9, "points-1": "4.5"})

    race = lab.parts.get(slug="race")
    assert race.points == Decimal("4.5")
    assert [str(step) for step in race.steps.all()] == ["Coin", "0.8", "0.9"]
    for threshold in ("Above 0.5", "At least 0.8", "At least 0.9"):
        assert threshold in page


def test_steps_that_make_no_sense_are_refused(lab, edit):
    form = edit("race")
    coin = form.name_of("Points for Coin")
    no_fixed = {"score-0": "", "points-0": ""}
    for typed, reason in [
        ({coin: "", **no_fixed}, "at least one step"),
        ({"on_a_line": "on", **no_fixed}, "between two steps"),
        ({"score-0": "inf"}, "Enter a number"),
        ({"points-0": ""}, "both a score and points"),
        ({"score-1": 0.8, "points-1": 2}, "Two steps are for"),
        ({"score-0": 0.4}, "“Coin” is a better score than “0.4”"),
    ]:
        assert reason in form.save(**typed)
    assert [str(step) for step in lab.parts.get(slug="race").steps.all()] == ["Coin", "0.8"]


def test_a_custom_metrics_baselines_cannot_be_eased(lab):
    lab.parts.update(eased=True)
    assert NOT_EASED not in warnings_of(lab.parts.get(slug="race"))
    source = "def score(truth, sent, ids):\n    return float((truth.kind == sent.kind).mean())\n"
    custom = CustomMetric(title="Hits", higher_is_better=True, takes="label", source=source)
    change_rules(Challenge.objects.get(), Rules("classification", ("custom",), custom=custom))
    run_jobs()
    assert NOT_EASED in warnings_of(lab.parts.get(slug="race"))


def test_deleting_a_part_says_what_goes(lab, instructor, student):
    hand_in(student, RIGHT)
    code, race = lab.parts.get(slug="code"), lab.parts.get(slug="race")
    code.marks.create(enrolment=lab.course.enrolments.first(), points=1)
    asked = instructor.page(admin_path(code, "delete"))
    assert "1 hand-in" in asked
    assert "1 mark given" in asked

    for part in (code, race):
        instructor.submit_form(admin_path(part, "delete"))
    assert [part.slug for part in lab.parts.all()] == ["essay", "demo"]
    assert not Challenge.objects.exists()
