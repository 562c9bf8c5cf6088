"""A challenge part's own copy, which a worker makes. Callers hold `lock_course`."""

from dataclasses import replace
from typing import Any

from challenges.authoring import ordering
from challenges.authoring.settings import free_slug
from challenges.models import Build, Challenge
from heldout.courses.models import Course, Part

# Its assignment sets the times, and a reveal waits for the instructor.
_HELD_BACK = {
    "published": False,
    "opens_at": None,
    "closes_at": None,
    "frozen_at": None,
    "reveal_at_close": False,
}


def order_copy(part: Part, original: Challenge, owner_id: int | None) -> None:
    cohort_id, series = _course_of(part).cohort_id, part.assignment_id
    _await(part, ordering.place_copy(original, owner_id, _settings(part), cohort_id, series=series))


def order_draw(part: Part, recipe: str, owner_id: int | None) -> None:
    _place(part, ordering.from_recipe(recipe, _settings(part)), owner_id)


def order_import(part: Part, stored_zip: str, owner_id: int | None) -> None:
    build = ordering.from_bundle(part.title, _settings(part), None, None)
    build.upload = stored_zip
    _place(part, build, owner_id)


def _place(part: Part, build: Build, owner_id: int | None) -> None:
    cohort_id, series = _course_of(part).cohort_id, part.assignment_id
    build.order = replace(build.order, cohort_id=cohort_id, series=series)
    _await(part, ordering.place(build, owner_id))


def _await(part: Part, build: Build) -> None:
    Build.objects.filter(pk=part.build_id or 0).delete()
    part.build = build
    part.save(update_fields=["build"])


def _settings(part: Part) -> dict[str, Any]:
    others = _course_of(part).cohort.challenge_set.values_list("board_shows", flat=True)
    return _HELD_BACK | {
        "slug": free_slug(Challenge, f"{part.assignment.slug}-{part.slug}"),
        "board_shows": others.first() or Challenge.Shows.PSEUDONYMS,
    }


def _course_of(part: Part) -> Course:
    assert part.assignment.course is not None
    return part.assignment.course
