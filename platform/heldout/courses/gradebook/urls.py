from django.urls import path

from heldout.courses.gradebook.pages import (
    checkoff,
    exports,
    release,
    requests,
    student,
    tables,
    written,
)

_COURSE = "courses/<slug:course>/gradebook/"
_BOOK = "a/<slug:assignment>/gradebook/"
_STUDENT = f"{_BOOK}students/<int:enrolment_id>/"
_PART = f"{_BOOK}parts/<slug:part>/"

urlpatterns = [
    path(_COURSE, tables.of_course, name="course_gradebook"),
    path(f"{_COURSE}export/", exports.of_course, name="course_export"),
    path(f"{_COURSE}export/file/", exports.course_file, name="course_export_file"),
    path(_BOOK, tables.of_assignment, name="gradebook"),
    path(f"{_BOOK}export/", exports.of_assignment, name="gradebook_export"),
    path(f"{_BOOK}export/file/", exports.assignment_file, name="gradebook_export_file"),
    path(f"{_BOOK}progress/", tables.progress, name="gradebook_progress"),
    path(f"{_BOOK}retry/", tables.retry, name="gradebook_retry"),
    path(f"{_BOOK}release/", release.release, name="release"),
    path(f"{_BOOK}files/<int:submission_id>/", student.download, name="gradebook_file"),
    path(_STUDENT, student.overview, name="gradebook_student"),
    path(f"{_STUDENT}extension/", student.extend, name="extension"),
    path(f"{_STUDENT}override/<slug:part>/", student.override, name="override"),
    path(f"{_PART}regrade/", tables.regrade, name="regrade"),
    path(f"{_PART}answers/", written.start, name="mark_answers"),
    path(f"{_PART}answers/<int:enrolment_id>/", written.mark, name="mark_answer"),
    path(f"{_PART}checkoff/", checkoff.room, name="checkoff"),
    path(f"{_PART}checkoff/<int:enrolment_id>/", checkoff.mark, name="checkoff_mark"),
    path(f"{_PART}checkoff/zeros/", checkoff.zeros, name="checkoff_zeros"),
    path("a/<slug:assignment>/requests/", requests.overview, name="requests"),
    path("a/<slug:assignment>/requests/<int:request_id>/", requests.answer, name="answer_request"),
]
