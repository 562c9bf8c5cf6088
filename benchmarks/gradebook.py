"""Queries and time of the gradebook's pages and exports, for a small class and a large one."""

import os
import tempfile
import time
from statistics import median

import django

SIZES = (200, 2_000)
ASSIGNMENTS, RUNS = 3, 5
BOOK, COURSE = "/a/lab0/gradebook/", "/courses/ml/gradebook/"
PATHS = {
    "an assignment's gradebook": BOOK,
    "the next answer to mark": f"{BOOK}parts/essay/answers/",
    "the check-off list": f"{BOOK}parts/demo/checkoff/",
    "the release page": f"{BOOK}release/",
    "its plain export": f"{BOOK}export/file/",
    "its Canvas export": f"{BOOK}export/file/?format=canvas",
    "the course's gradebook": COURSE,
    "the course's plain export": f"{COURSE}export/file/",
    "the course's Moodle export": f"{COURSE}export/file/?format=moodle",
}


def measure(browser, path: str) -> str:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    def fetch() -> float:
        start = time.perf_counter()
        response = browser.get(path, follow=True, headers={"Host": "localhost"})
        assert response.status_code == 200, f"{path} gave {response.status_code}"
        response.getvalue()
        return time.perf_counter() - start

    with CaptureQueriesContext(connection) as captured:
        fetch()
    queries = len(captured)
    return f"{queries:3} queries {1000 * median(fetch() for _ in range(RUNS)):5.0f} ms"


def prepare():
    """The course and its instructor."""
    from django.core.management import call_command

    from tests.courses import make_assignment, make_course
    from tests.people import Person

    call_command("migrate", verbosity=0)
    instructor = Person("instructor", is_staff=True)
    course = make_course(instructor)
    for number in range(ASSIGNMENTS):
        make_assignment(course, f"lab{number}", team_size=2)
    return course, instructor


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="heldout.settings", HELDOUT_DATA=folder)
        django.setup()
        from challenges.authoring.reveal import reveal
        from tests.heldout.courses.gradebook.crowd import crowd

        course, instructor = prepare()
        columns = []
        for size in SIZES:
            crowd(course, size - course.enrolments.count())
            for challenge in course.cohort.challenge_set.all():
                reveal(challenge, cut_extensions=True)  # or nobody would have a total
            columns.append([measure(instructor.browser, path) for path in PATHS.values()])
        print(f"The gradebook of {ASSIGNMENTS} assignments with 4 parts, median of {RUNS} runs")
        print(" " * 29, *(f"{size:11,} students" for size in SIZES), sep="   ")
        for name, *cells in zip(PATHS, *columns, strict=True):
            print(f"  {name:27}", *cells, sep="   ")


if __name__ == "__main__":
    main()
