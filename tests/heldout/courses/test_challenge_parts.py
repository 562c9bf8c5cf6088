from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from challenges.authoring.editing import edit_team
from challenges.models import Challenge
from challenges.refusals import Conflict
from challenges.teams import forming
from grader.metrics import METRICS
from grader.rules import Rules
from heldout.accounts.deletion import delete_account
from heldout.courses.marking.rubric import Rubric, Threshold
from heldout.courses.models import Allowance
from heldout.courses.people import students
from heldout.courses.scheduling import reschedule
from tests.courses import enrol, hand_in, make_assignment, own_mark, staff_cells
from tests.people import Person
from tests.toy import change_rules, predictions, run_jobs


def race(person, public, private=0, assignment="lab"):
    file = predictions(public, private)
    return hand_in(person, file, "race", assignment=assignment, name="mine.csv")


def reveal(instructor):
    assert instructor.post("/challenges/lab-toy/reveal?cut_extensions=true").status_code == 200


def team_up(host, guest, slug="lab-toy"):
    forming.join(
        guest.user, Challenge.objects.get(slug=slug).teams.get(members__user=host.user).invite
    )


@pytest.mark.parametrize(("right", "points"), [(14, 0), (15, 0), (16, 1), (23, 1), (24, 3)])
def test_the_highest_step_reached_counts(lab, student, right, points):
    result = race(student, right)
    assert (result["points"], result["provisional"]) == (points, True)
    assert own_mark(student, "race") == ("provisional", points)


@pytest.mark.parametrize(("right", "points"), [(14, 0), (18, 1.67), (21, 2.33), (30, 3)])
def test_on_a_line_points_are_in_proportion(lab, student, right, points):
    lab.parts.filter(slug="race").update(on_a_line=True)
    assert race(student, right)["points"] == points


def test_where_lower_is_better_a_line_runs_downwards():
    steps = (Threshold("", 0.5, Decimal(1)), Threshold("", 0.25, Decimal(3)))
    rubric = Rubric(METRICS["mae"], steps, on_a_line=True)
    earned = [rubric.points({"mae": score}) for score in (0.6, 0.5, 0.375, 0.1, None)]
    assert earned == [0, 1, 2, 3, None]


def test_thresholds_follow_a_change_of_metric(lab, student):
    race(student, 24)
    change_rules(lab.parts.get(slug="race").challenge, Rules("classification", ("f1_macro",)))
    assert own_mark(student, "race") == ("waiting", 3)
    run_jobs()
    assert own_mark(student, "race") == ("provisional", 3)
    assert "Macro F1" in student.page("/a/lab/parts/race/")


def test_an_eased_threshold_passes_a_model_that_is_a_little_unlucky(lab, student, rival):
    lab.parts.filter(slug="race").update(eased=True)
    assert (race(student, 13)["points"], race(rival, 3)["points"]) == (1, 0)
    assert 0 < Allowance.objects.get().public < 0.4
    assert "eased by the noise" in student.page("/a/lab/parts/race/")


def test_the_final_mark_is_the_best_private_score_among_the_picks(lab, student, instructor):
    race(student, 30, 10)
    race(student, 29, 16)
    race(student, 10, 30)
    assert own_mark(student, "race") == ("provisional", 3)
    reveal(instructor)
    assert own_mark(student, "race") == ("graded", 1)


def test_a_pick_takes_the_place_of_a_default_one(lab, student, instructor):
    race(student, 30, 10)
    race(student, 29, 16)
    student.pick(race(student, 10, 30))
    reveal(instructor)
    assert own_mark(student, "race") == ("graded", 3)


def test_before_the_reveal_no_mark_depends_on_private_rows(lab, student, rival):
    lab.parts.filter(slug="race").update(eased=True)
    ours, theirs = race(student, 20, 0), race(rival, 20, 30)
    differing = {name for name in ours if ours[name] != theirs[name]}
    assert differing == {"id", "received_at"}
    assert own_mark(student, "race") == own_mark(rival, "race")

    def seen():
        return student.get("/assignments/lab").text, student.page("/a/lab/parts/race/").split(
            "csrf"
        )[0]

    before = seen()
    baseline = Allowance.objects.get().score
    baseline.private, baseline.private_metrics = 0.123, {"accuracy": 0.123}
    baseline.save()
    Allowance.objects.update(private=0.01)
    assert seen() == before


def test_late_uploads_cannot_push_out_a_pick_that_earns_more(wait, course, student, instructor):
    due = timezone.now() + timedelta(days=1)
    make_assignment(course, due_at=due, daily_penalty=50, cutoff_at=due + timedelta(days=3))
    race(student, 25, 25)
    wait(hours=30)
    assert [race(student, right, right)["points"] for right in (29, 30)] == [1.5, 1.5]
    reveal(instructor)
    assert own_mark(student, "race") == ("graded", 3)


def test_a_teams_mark_and_its_longest_extension_go_to_each_member(wait, course, student, rival):
    lab = make_assignment(course, team_size=2)
    enrolment = course.enrolments.get(user=rival.user)
    lab.extensions.create(enrolment=enrolment, due_at=lab.due_at + timedelta(days=2))
    reschedule(course)
    team_up(student, rival)
    wait(days=2)
    assert not race(student, 30)["late"]
    assert own_mark(student, "race") == own_mark(rival, "race") == ("provisional", 3)


def test_leaving_a_team_takes_the_extension_along(wait, course, student, rival):
    lab = make_assignment(course, team_size=2)
    enrolment = course.enrolments.get(user=rival.user)
    lab.extensions.create(enrolment=enrolment, due_at=lab.due_at + timedelta(days=2))
    team_up(student, rival)
    forming.leave(rival.user, Challenge.objects.get(slug="lab-toy"))
    wait(days=2)
    assert (race(student, 30)["late"], race(rival, 30)["late"]) == (True, False)


def test_work_sent_within_a_teammates_extension_outlasts_their_going(wait, course, student, rival):
    lab = make_assignment(course, team_size=2)
    enrolment = course.enrolments.get(user=rival.user)
    lab.extensions.create(enrolment=enrolment, due_at=lab.due_at + timedelta(days=2))
    team_up(student, rival)
    wait(days=2)
    race(student, 30)
    with pytest.raises(Conflict, match="can no longer leave"):
        forming.leave(rival.user, Challenge.objects.get(slug="lab-toy"))
    assert own_mark(student, "race") == own_mark(rival, "race") == ("provisional", 3)
    students.drop(course, enrolment.pk)
    assert own_mark(student, "race") == ("provisional", 3)


def test_no_penalty_comes_from_a_teammates_leaving_or_deletion(wait, course, student, rival):
    due = timezone.now()
    late = {"daily_penalty": 10, "cutoff_at": due + timedelta(days=5)}
    lab = make_assignment(course, team_size=2, due_at=due, **late)
    enrolment = course.enrolments.get(user=rival.user)
    lab.extensions.create(enrolment=enrolment, due_at=due + timedelta(days=2))
    team_up(student, rival)
    wait(days=1)
    race(student, 30)
    with pytest.raises(Conflict, match="can no longer leave"):
        forming.leave(rival.user, Challenge.objects.get(slug="lab-toy"))
    delete_account(rival.user)
    assert own_mark(student, "race") == ("provisional", 3)


def test_work_before_the_due_date_is_no_zero_after_an_early_reveal(wait, lab, student, instructor):
    reveal(instructor)
    assert race(student, 30, 30)["late"]
    wait(days=2)
    assert own_mark(student, "race") == ("ungraded", None)


def test_the_finals_that_the_page_names_count_when_late_too(wait, course, student, instructor):
    due = timezone.now()
    make_assignment(course, due_at=due, daily_penalty=10, cutoff_at=due + timedelta(days=3))
    race(student, 25, 0)
    race(student, 26, 0)
    wait(hours=2)
    race(student, 30, 30)
    reveal(instructor)
    assert own_mark(student, "race") == ("graded", 2.7)


def test_each_assignment_has_its_own_teams(course, student, rival):
    make_assignment(course, team_size=2)
    make_assignment(course, "solo")
    team_up(student, rival)
    race(student, 30)
    race(student, 30, assignment="solo")
    assert own_mark(rival, "race") == ("provisional", 3)
    assert own_mark(rival, "race", "solo") == ("open", None)


def test_the_board_shows_pseudonyms_and_only_to_the_course(lab, student, rival):
    race(student, 30)
    [(_, name, _)] = rival.board(slug="lab-toy")
    assert "student" not in name.lower()
    assert Person("outsider").get("/challenges/lab-toy/leaderboard").status_code == 404


def test_someone_who_enrols_later_gets_a_team_and_their_sections_deadline(wait, lab, course):
    lab.section_dates.create(section="Evening", due_at=lab.due_at + timedelta(days=2))
    wait(days=2)
    enrol(course, newcomer := Person("newcomer"), section="Evening")
    assert race(newcomer, 30)["points"] == 3


def test_the_challenges_own_times_cannot_leave_the_assignments(lab, instructor):
    refused = instructor.patch("/challenges/lab-toy", closes_at="2040-01-01T00:00:00Z")
    assert refused.status_code == 409
    assert "assignment" in refused.json()["detail"]
    assert instructor.patch("/challenges/lab-toy", daily_limit=5).status_code == 200


def test_what_cannot_be_graded_is_no_zero(wait, lab, student, rival):
    race(student, 30)
    hand_in(rival, b"id,kind\n", "race", name="mine.csv")
    teams = lab.parts.get(slug="race").challenge.teams
    edit_team(teams.get(members__user=student.user), {"disqualified": True})
    wait(days=2)
    assert [own_mark(each, "race") for each in (student, rival)] == [("ungraded", None)] * 2


def test_a_baseline_that_is_gone_is_named(lab, student):
    race(student, 30)
    edit_team(lab.parts.get(slug="race").challenge.teams.get(name="Coin"), {"name": "Dice"})
    cell = staff_cells(lab, student)["race"]
    assert (cell.points, "Coin" in cell.comment) == (None, True)


def test_nothing_sent_is_a_zero_only_after_the_cutoff(wait, lab, student):
    assert staff_cells(lab, student)["race"].points is None
    wait(days=2)
    assert staff_cells(lab, student)["race"].points == Decimal(0)
