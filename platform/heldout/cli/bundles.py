"""`heldout import` and `heldout export`, for challenges and assignments."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from heldout.cli.building import announce, build_now, challenge_options, settings_of
from heldout.cli.site import (
    Refused,
    add_builtins,
    choose_site,
    data_option,
    find_challenge,
    open_site,
    refusing,
    say,
)

if TYPE_CHECKING:
    from heldout.courses.models import Assignment


@click.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@challenge_options
@click.option("--course", metavar="SLUG", help="The course that gets an assignment.")
@click.option(
    "--due",
    type=click.DateTime(["%Y-%m-%dT%H:%M%z", "%Y-%m-%dT%H:%M:%S%z"]),
    metavar="TIME",
    help="Publish an assignment, due at a time such as 2030-05-01T17:00+02:00.",
)
@data_option
def import_bundle(
    path: Path,
    slug: str | None,
    title: str | None,
    task: str | None,
    metric: str | None,
    draft: bool,
    owner: str | None,
    course: str | None,
    due: datetime | None,
    data: Path | None,
) -> None:
    """Add a challenge or an assignment from a folder or zip: an export, or a Kaggle competition."""
    open_site(choose_site(data))
    from challenges.authoring.ordering import from_bundle
    from grader import bundles
    from heldout.courses.authoring.manifest import NAME

    with refusing():
        files = _read(path)
    if NAME in files:
        if task or metric or owner or (draft and due):
            raise Refused(
                "An assignment takes only --course, --slug, --title, and --due or --draft."
            )
        _import_assignment(files, course, slug or "", title or "", due)
    elif course or due:
        raise Refused(f"--course and --due are for an assignment, and {path} has no {NAME}.")
    else:
        name, settings = path.resolve().name, settings_of(slug, title, draft)
        order = partial(from_bundle, name, settings, task, metric)
        announce(build_now(order, partial(bundles.pack, files, compress=False), owner))


@click.command("export")
@click.argument("slug")
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--kind",
    type=click.Choice(["challenge", "assignment"]),
    help="Needed only where the slug names one of each.",
)
@data_option
def export_bundle(slug: str, path: Path, kind: str | None, data: Path | None) -> None:
    """Write a challenge or an assignment to a folder, or to a zip if PATH ends in .zip."""
    folder = choose_site(data)
    open_site(folder)
    add_builtins(folder)
    from challenges.authoring.bundling import bundle_of
    from grader import bundles
    from heldout.courses.authoring import bundle
    from heldout.courses.authoring.bundling import exported_files

    with refusing():
        assignment = _assignment_meant(slug, kind)
        if assignment:
            files = exported_files(assignment)
        else:
            files = bundles.to_files(bundle_of(find_challenge(slug)))
        if path.suffix.lower() == ".zip":
            path.write_bytes(bundles.pack(files))
        elif assignment:
            bundle.write_folder(path, files)
        else:
            bundles.write_folder(path, files)
    click.echo(f"Wrote {path}. It holds the solution, so keep it from students.")


def _read(path: Path) -> dict[str, bytes]:
    from grader import bundles

    if path.is_dir():
        return bundles.read_folder(path)
    with path.open("rb") as archive:
        return bundles.unpack_file(archive, path.stat().st_size)


def _import_assignment(
    files: Mapping[str, bytes], course_slug: str | None, slug: str, title: str, due: datetime | None
) -> None:
    from challenges.models import Membership
    from heldout.courses.authoring.bundle import from_files
    from heldout.courses.authoring.creating import create_assignment
    from heldout.courses.models import Course

    course = Course.objects.filter(cohort__slug=course_slug).first()
    if course is None:
        slugs = ", ".join(Course.objects.values_list("cohort__slug", flat=True))
        known = f"This site has: {slugs}." if slugs else "This site has none: make one in admin."
        raise Refused(f"This is an assignment. Name its course with --course SLUG. {known}")
    instructors = course.cohort.memberships.filter(role=Membership.Role.INSTRUCTOR)
    owner_id = instructors.values_list("user", flat=True).first()
    with refusing():
        made = create_assignment(
            from_files(files), course, owner_id, slug=slug, title=title, due_at=due
        )
    for note in made.notes:
        say(note)
    verb = "Published" if made.assignment.published else "Drafted"
    say(f"{verb} “{made.assignment}” at {made.assignment.get_absolute_url()}")
    say("The site's worker now prepares its parts. Its page in admin shows how that went.")


def _assignment_meant(slug: str, kind: str | None) -> Assignment | None:
    from challenges.models import Challenge
    from heldout.courses.models import Assignment

    if kind == "challenge":
        return None
    assignment = Assignment.objects.filter(slug=slug).first()
    is_challenge = kind is None and Challenge.objects.filter(slug=slug).exists()
    if assignment and is_challenge:
        raise Refused(f"“{slug}” is both a challenge and an assignment. Choose with --kind.")
    if assignment or is_challenge:
        return assignment
    known = [
        f"Its {model._meta.verbose_name_plural} are: {', '.join(slugs)}."
        for model in (Challenge, Assignment)
        if (slugs := list(model.objects.values_list("slug", flat=True)))
    ]
    what = kind or "challenge or assignment"
    raise Refused(" ".join([f"This site has no {what} “{slug}”.", *known]))
