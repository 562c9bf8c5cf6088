from heldout.courses.gradebook.urls import urlpatterns
from heldout.courses.models import Extension, Handin, Mark, RegradeRequest
from tests.courses import enrol, hand_in, make_course
from tests.heldout.courses.gradebook.staff import BOOK, id_of, post, write
from tests.people import Person
from tests.toy import predictions

FOR_INSTRUCTORS = {"release", "regrade", "gradebook_retry"}
JUNK = ["", "\0", "NaN", "sNaN", "inf", "-1", "1e999999999", "9" * 5_001, "0.001", "1,000", "x"]


def addresses(student):
    """By name, each of the gradebook's."""
    write(student)
    post(student, "/a/lab/parts/code/regrade-request/", text="Look.")
    values = {
        "<slug:course>": "ml",
        "<slug:assignment>": "lab",
        "<slug:part>/answers": "essay/answers",
        "<slug:part>/checkoff": "demo/checkoff",
        "<slug:part>": "code",
        "<int:enrolment_id>": id_of(student),
        "<int:request_id>": RegradeRequest.objects.get().pk,
        "<int:submission_id>": hand_in(student, predictions(), "race", name="mine.csv")["id"],
    }
    found = {each.name: f"/{each.pattern}" for each in urlpatterns}
    for argument, value in values.items():
        found = {name: path.replace(argument, str(value)) for name, path in found.items()}
    return found


def statuses(person, path):
    return {person.browser.get(path).status_code, person.browser.post(path).status_code} - {405}


def test_who_may_do_what(lab, instructor, assistant, student, visitor):
    outsider = Person("outsider", is_staff=True)
    make_course(outsider, "other")
    for name, path in addresses(student).items():
        assert statuses(student, path) == {403}, name
        assert statuses(outsider, path) == {404}, name
        assert statuses(visitor, path) == {302}, name
        assert statuses(instructor, path) <= {200, 302, 422}, name
        allowed = {403} if name in FOR_INSTRUCTORS else {200, 302, 422}
        assert statuses(assistant, path) <= allowed, name


def test_another_courses_student_is_out_of_reach(lab, instructor):
    stranger = enrol(make_course(instructor, "other"), Person("stranger")).pk
    fields = {"seen": 0, "points": "1", "comment": "Why not.", "extra_attempts": 1}
    for rest in ("students/{}/override/demo/", "students/{}/extension/", "parts/demo/checkoff/{}/"):
        for pk in (stranger, 10**30):
            assert post(instructor, BOOK + rest.format(pk), **fields).status_code == 404


def test_junk_gets_a_message_and_changes_nothing(lab, instructor, student):
    paths = addresses(student)
    good = {"seen": 0, "handin": Handin.objects.get().pk, "points": "1", "comment": "Fine."}
    wrong = [{"points": junk} for junk in [*JUNK[1:], "4.01"]]
    wrong += [{"comment": "\0"}, {"comment": "x" * 5_001}, {"seen": ""}, {"seen": "NaN"}]
    tries = [
        (paths[name], good | each)
        for name in ("override", "mark_answer", "checkoff_mark", "answer_request")
        for each in wrong
    ]
    tries += [(paths["mark_answer"], good | {"handin": junk}) for junk in ("", "9" * 30)]
    tries += [(paths["extension"], {"due_at": junk, "extra_attempts": 0}) for junk in JUNK]
    tries += [(paths["extension"], {"extra_attempts": junk}) for junk in JUNK]
    tries += [(paths["extension"], {"extra_attempts": 1, "reason": "\0"})]
    tries += [(paths["release"], {"action": "release", "seen": "\0"}), (paths["release"], {})]
    for path, fields in tries:
        response = post(instructor, path, **fields)
        assert 'class="notice error" role="status"' in response.text, (path, fields)
    lab.refresh_from_db()
    assert (Mark.objects.count(), Extension.objects.count(), lab.is_released) == (0, 0, False)
    assert RegradeRequest.objects.get().answered_at is None
