import codecs
import html
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.utils import timezone

from challenges.models import Build, Challenge, Job
from grader import bundles
from heldout.cli import bundles as commands
from heldout.cli import main
from heldout.courses.authoring.bundling import exported_files
from heldout.courses.authoring.editing import set_handout
from heldout.courses.authoring.parts import delete_part
from heldout.courses.models import Assignment
from tests.admin_forms import OpenForm, admin_path
from tests.courses import EXERCISE, RIGHT, enrol, hand_in, make_course
from tests.toy import make_toy, run_jobs

HEAD = 'format = 1\ntitle = "Week 1"\n'
CODE = '[[parts]]\nslug = "code"\ntitle = "Code"\nkind = "exercise"\npoints = 1\n'
RACE = '[[parts]]\nslug = "race"\ntitle = "Race"\nkind = "challenge"\n'
STEP = 'steps = [{ baseline = "Coin", points = 1 }]\n'
SPIRAL = RACE + 'challenge = "spiral"\n'
INNER = b'format = 1\n[rules]\ntask = "classification"\n'
TABLES = {f"parts/race/{name}.csv": b"id\n" for name in ("train", "test", "solution")}


def zipped(manifest, more=None):
    files = {"assignment.toml": manifest.encode(), "parts/code.py": EXERCISE}
    return bundles.pack(files | (more or {}))


def bring(instructor, course, archive, **typed):
    form = OpenForm(instructor, f"/admin/courses/assignment/add/?course={course.pk}")
    return form.save(start="zip", zip=archive, **typed)


@pytest.fixture
def heldout(monkeypatch):
    """The command, on the test's own site."""
    for step in ("choose_site", "open_site", "add_builtins"):
        monkeypatch.setattr(commands, step, lambda folder: None)

    def run(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        run_jobs()
        return result.exit_code, result.output

    return run


def test_a_round_trip_keeps_all_but_students_and_seeds(lab, instructor, student):
    Assignment.objects.update(
        description="# Größe\n\n$x$",
        opens_at=timezone.now() - timedelta(days=1),
        cutoff_at=lab.due_at + timedelta(days=3),
        daily_penalty=10,
        grace_minutes=5,
        team_size=2,
    )
    lab.section_dates.create(section="Tuesday", due_at=lab.due_at + timedelta(days=1))
    lab.parts.filter(slug="code").update(attempts=None, time_limit=20, bonus=True, points="1.25")
    lab.parts.filter(slug="race").update(on_a_line=True, text='Say """why""".\nC:\\new')
    Challenge.objects.update(daily_limit=3)
    set_handout(lab, "notes.txt", b"Read me.")
    hand_in(student, RIGHT + b"# PLANTED_WORK\n")
    archive = instructor.browser.get(admin_path(lab, "export")).getvalue()
    everything = b"".join(bundles.unpack(archive).values())
    for secret in ("PLANTED_WORK", "Student", *(part.seed.hex[:8] for part in lab.parts.all())):
        assert secret.encode() not in everything

    def described(assignment):
        own = {"id", "course_id", "published", "assignment_id", "position", "seed"}
        own |= {"exercise_id", "challenge_id", "build_id", "part_id"}
        rows = [
            *Assignment.objects.filter(pk=assignment.pk).values(),
            *assignment.parts.values(),
            *assignment.section_dates.values(),
            *assignment.parts.get(slug="race").steps.values(),
        ]
        return [{key: row[key] for key in row.keys() - own} for row in rows]

    before = described(lab)
    instructor.submit_form(admin_path(lab, "delete"))
    next_year = make_course(instructor, "next")
    enrol(next_year, student, section="Tuesday")
    bring(instructor, next_year, archive)

    again = next_year.assignments.get()
    assert not again.published
    assert described(again) == before
    assert exported_files(again) == bundles.unpack(archive)
    assert again.parts.get(slug="race").challenge.daily_limit == 3


def test_past_dates_are_left_out_and_a_due_date_moves_the_cutoff(course, instructor):
    dates = "due_at = 2020-01-01T12:00:00Z\ncutoff_at = 2020-01-03T12:00:00Z\ndaily_penalty = 5\n"
    assert "its dates were left out" in bring(instructor, course, zipped(HEAD + dates + CODE))
    bring(instructor, course, zipped(HEAD + dates + CODE), due_at="2040-05-01T17:00")

    draft, assigned = course.assignments.all()
    assert (draft.published, draft.due_at, draft.cutoff_at) == (False, None, None)
    assert (assigned.published, assigned.cutoff_at - assigned.due_at) == (True, timedelta(days=2))


def test_files_from_windows_inside_a_folder_are_read(course, instructor):
    files = {"assignment.toml": (HEAD + CODE).encode(), "parts/code.py": EXERCISE}
    files |= {"description.md": b"One\nTwo", "notes.docx": b""}
    saved = {
        f"Week 1/{name}": codecs.BOM_UTF8 + raw.replace(b"\n", b"\r\n")
        for name, raw in files.items()
    }
    page = bring(instructor, course, bundles.pack(saved))

    assignment = course.assignments.get()
    assert assignment.description == "One\nTwo"
    assert assignment.parts.get().exercise.visible_cases == ["two", "three"]
    assert "Left out &quot;notes.docx&quot;" in page


BAD = [
    (bundles.pack({"challenge.toml": INNER}), "no assignment.toml"),
    (zipped("title = "), "no valid TOML"),
    (zipped('title = "A"'), "format = 1"),
    (zipped(HEAD + "colour = 1"), 'no key "colour"'),
    (zipped(HEAD + CODE + "seed = 1"), 'no key "parts.seed"'),
    (zipped(HEAD + SPIRAL + "steps = [{ point = 1 }]"), "baseline, score, points"),
    (zipped(HEAD + CODE + CODE.replace('"code"', '"CODE"')), "several parts have the slug"),
    (zipped(HEAD + CODE.replace('"code"', '"../up"')), '"parts.slug" has a wrong value'),
    (zipped(HEAD + CODE.replace('"code"', '"other"')), '"parts/other.py", which is missing'),
    (zipped(HEAD + CODE.replace("1", '"one"')), '"parts.points" has a wrong value'),
    (zipped(HEAD + CODE.replace("1", "nan")), "finite number"),
    (zipped(HEAD + CODE.replace("1", "1e300")), "no more than 6 digits"),
    (zipped(HEAD + CODE.replace("points = 1", "")), "points are missing"),
    (zipped(HEAD + CODE.replace("Code", "\\u0000")), '"parts.title" has a wrong value'),
    (zipped(HEAD + CODE + "attempts = 0"), "attempts: Ensure"),
    (zipped(HEAD + CODE + "eased = true"), "has no eased"),
    (zipped(HEAD + "team_size = 99999999999999999999"), "team_size: Ensure"),
    (zipped(HEAD + "due_at = 2040-01-01T12:00:00"), "timezone"),
    (zipped(HEAD + "due_at = 9999-12-31T23:00:00-12:00"), "Choose a year"),
    (zipped(HEAD + 'files = ["data.csv"]'), '"files/data.csv", which is missing'),
    (zipped(HEAD + CODE, {"parts/code.py": b"def ("}), "parts/code.py: Line 1"),
    (zipped(HEAD + CODE, {"parts/code.py": b'FILES = ["a.csv"]' + EXERCISE}), "handouts lack"),
    (zipped(HEAD + RACE + STEP + 'challenge = "maze"'), 'no built-in challenge "maze"'),
    (zipped(HEAD + CODE + SPIRAL, {"files/a.txt": b"a"}), "at least one step"),
    (zipped(HEAD + SPIRAL + "steps = [{ points = 1 }]"), "either a baseline or a score"),
    (zipped(HEAD + RACE + STEP), '"parts/race/challenge.toml", which is missing'),
    (zipped(HEAD + RACE + STEP, {"parts/race/challenge.toml": INNER, **TABLES}), '"Coin"'),
    (zipped(HEAD, {f"files/{n}": b"" for n in range(1_001)}), "limit of 1,000 files"),
]


@pytest.mark.parametrize(("archive", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_bundle_is_refused_with_the_cause(instructor, stored_files, archive, cause):
    assert cause in html.unescape(bring(instructor, make_course(instructor), archive))
    assert [model.objects.count() for model in (Assignment, Build, Job)] == [0, 0, 0]
    assert stored_files() == set()


def test_tables_that_a_worker_refuses_leave_a_part_to_mend(course, instructor):
    manifest = HEAD + RACE + "steps = [{ score = 0.5, points = 1 }]"
    page = bring(
        instructor, course, zipped(manifest, {"parts/race/challenge.toml": INNER, **TABLES})
    )
    assert "Its challenge could not be made" in page
    refused = instructor.browser.get(admin_path(course.assignments.get(), "export"))
    assert (refused.status_code, "Finish that part" in refused.text) == (409, True)


def test_the_command_exports_and_imports(lab, heldout, tmp_path):
    assert heldout("export", "lab", tmp_path)[0] == 0
    for options, cause in [
        ([], "--course SLUG. This site has: ml."),
        (["--course", "ml", "--slug", "lab"], "already exists"),
        (["--course", "ml", "--metric", "mae"], "takes only"),
    ]:
        code, said = heldout("import", tmp_path, *options)
        assert (code, cause in said) == (2, True)
    code, said = heldout("import", tmp_path / "parts/race", "--course", "ml")
    assert (code, "are for an assignment" in said) == (2, True)

    code, said = heldout("import", tmp_path, "--course", "ml", "--due", "2040-05-01T17:00+02:00")
    assert (code, "Published “The lab” at /a/ml-lab/" in said) == (0, True)
    assert Assignment.objects.get(slug="ml-lab").parts.get(slug="race").challenge.published


def test_an_export_replaces_only_the_earlier_one(lab, heldout, tmp_path):
    heldout("export", "lab", tmp_path)
    (tmp_path / "parts/race/thoughts.md").write_text("Mine.")
    for slug in ("code", "race"):
        delete_part(lab.parts.get(slug=slug))

    assert heldout("export", "lab", tmp_path)[0] == 0
    assert set(bundles.read_folder(tmp_path)) == {"assignment.toml", "parts/race/thoughts.md"}


def test_a_slug_that_names_two_things_needs_the_kind(lab, heldout, tmp_path):
    make_toy("lab")
    code, said = heldout("export", "lab", tmp_path / "out.zip")
    assert (code, "--kind" in said) == (2, True)
    for kind in ("challenge", "assignment"):
        heldout("export", "lab", tmp_path / "out.zip", "--kind", kind)
        assert f"{kind}.toml" in bundles.unpack((tmp_path / "out.zip").read_bytes())
    code, said = heldout("export", "nothing", tmp_path / "none")
    assert (code, "Its assignments are: lab." in said) == (2, True)
