"""The files that come with an assignment."""

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header

from challenges import files
from challenges.refusals import NotFound
from heldout.courses.models import Assignment, Part


def handout(assignment: Assignment, name: str) -> FileResponse:
    for found in assignment.handouts.filter(name=name):
        return files.download(found.file, name)
    raise NotFound(f"This assignment has no file “{name}”.")


def skeleton(part: Part) -> HttpResponse:
    if part.exercise is None:
        raise NotFound("This part has no skeleton, or none yet.")
    response = HttpResponse(part.exercise.skeleton, content_type="text/x-python; charset=utf-8")
    response["Content-Disposition"] = str(content_disposition_header(True, part.module_name))
    return response
