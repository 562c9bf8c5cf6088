from tests.courses import make_course
from tests.people import Person
from tests.rosters import PEOPLE


def roles(course):
    return {str(each.user): each.role for each in course.cohort.memberships.all()}


def test_only_its_instructors_get_in(course, alpha, instructor, assistant, student, visitor):
    other = Person("other", is_staff=True)
    make_course(other, "theirs")
    for page in ("", "roster/", "links.csv", "add/", f"{alpha.pk}/"):
        for person, status in [(visitor, 302), (student, 403), (assistant, 403), (other, 404)]:
            assert person.browser.get(PEOPLE + page).status_code == status
            assert person.browser.post(PEOPLE + page, {"action": "drop"}).status_code in (
                status,
                405,
            )
    assert other.browser.get(f"/courses/theirs/people/{alpha.pk}/").status_code == 404
    assert alpha.key in instructor.page(f"{PEOPLE}{alpha.pk}/")
    assert not course.enrolments.filter(dropped=True).exists()


def test_junk_gets_a_message(course, alpha, instructor, student):
    own = course.enrolments.get(user=student.user)
    for page, form in [
        ("", {}),
        ("", {"locked": "maybe"}),
        ("", {"match": "9" * 30, "row": "²"}),
        ("", {"match": own.pk, "row": own.pk}),
        ("", {"match": alpha.pk, "row": alpha.pk}),
        ("", {"username": "a\0", "role": "assistant"}),
        ("", {"username": "rival", "role": "student"}),
        (f"{alpha.pk}/", {"action": "burn"}),
        (f"{alpha.pk}/", {"action": "unlink"}),
    ]:
        assert (
            "notice error" in instructor.submit_form(PEOPLE + page, **form).text.split("hidden>")[1]
        )
    for page in ("add/", f"{alpha.pk}/"):
        assert "required" in instructor.submit_form(PEOPLE + page).context["form"].errors["name"][0]
    assert instructor.page(f"{PEOPLE}?page=x&show=y&q=%F0")


def test_no_two_rows_of_the_roster_share_an_identifier(course, alpha, instructor, student):
    own = f"{PEOPLE}{course.enrolments.get(user=student.user).pk}/"
    instructor.submit_form(own, name="Student", student_id="22")
    for page, form in [
        (f"{PEOPLE}add/", {"name": "Twin", "email": "BETA@example.edu"}),
        (f"{PEOPLE}{alpha.pk}/", {"name": "Twin", "login": "b2"}),
        (own, {"action": "accept"}),
    ]:
        assert "“Two, Beta” is on the roster" in instructor.submit_form(page, **form).text
    instructor.submit_form(own, name="Student", student_id="33")
    instructor.submit_form(own, action="accept")
    names = course.enrolments.filter(from_roster=True).values_list("name", flat=True)
    assert set(names) == {"One, Alpha", "Two, Beta", "Student"}


def test_staff(course, instructor, newcomer):
    def appoint(username, role):
        return instructor.submit_form(PEOPLE, username=username, role=role).text

    assert "no account" in appoint("nobody", "assistant")
    assert "is a student" in appoint("student", "assistant")
    assert "is no instructor" in appoint("newcomer", "instructor")
    assert "without an instructor" in appoint("instructor", "assistant")
    assert (
        "without an instructor" in instructor.submit_form(PEOPLE, dismiss=instructor.user.pk).text
    )
    Person("second", is_staff=True)
    appoint("Newcomer", "assistant")
    appoint("second", "instructor")
    assert instructor.submit_form(PEOPLE, dismiss=instructor.user.pk).status_code == 200
    staff = {"newcomer": "assistant", "second": "instructor"}
    assert roles(course) == {"student": "student", "rival": "student", **staff}


def test_a_dropped_student_who_assists_is_not_restored(course, instructor, student):
    own = f"{PEOPLE}{course.enrolments.get(user=student.user).pk}/"
    instructor.submit_form(own, action="drop")
    instructor.submit_form(PEOPLE, username="student", role="assistant")
    assert "Take them off it first" in instructor.submit_form(own, action="restore").text
    instructor.submit_form(own, action="drop")
    assert roles(course)["student"] == "assistant"


def test_a_short_surname_comes_before_a_longer_one(course, instructor):
    for name in ("Ons, A", "Ón, Z"):
        instructor.submit_form(f"{PEOPLE}add/", name=name)
    listed = instructor.browser.get(PEOPLE).context["page"]
    assert [each.name for each in listed][:2] == ["Ón, Z", "Ons, A"]


def test_two_accounts_that_fit_one_row_are_pointed_out(course, alpha, instructor, student, rival):
    warnings = []
    for person in (student, rival):
        course.enrolments.filter(user=person.user).update(student_id=alpha.student_id)
        warnings.append(instructor.page(PEOPLE).count("So did another account"))
    assert warnings == [0, 2]
