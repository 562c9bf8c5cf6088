"""The calls for instructors."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Field, File, Form, Schema, Status, UploadedFile

from challenges import access
from challenges.api.routing import router
from challenges.api.schemas import ChallengeOut
from challenges.authoring import ordering
from challenges.authoring.editing import edit_challenge
from challenges.authoring.reveal import reveal
from challenges.authoring.settings import Settings, Text
from challenges.exporting import exports
from challenges.models import Build, Challenge
from grader.design.choices import Choices
from grader.design.preview import Preview
from grader.structure import SplitKind


class Naming(Schema):
    slug: Text | None = None
    title: Text | None = None
    published: bool = True
    task: Text | None = None
    metric: Text | None = None

    def settings(self) -> dict[str, Any]:
        return self.model_dump(include={"slug", "title", "published"}, exclude_none=True)


class TableIn(Naming):
    target: Text
    positive_class: Text | None = None
    split: SplitKind | None = None
    split_column: Text | None = None
    public_share: float | None = Field(None, gt=0, lt=1)
    private_share: float | None = Field(None, gt=0, lt=1)
    keep: list[Text] = []
    drop: list[Text] = []

    def choices(self) -> Choices:
        chosen = self.model_dump(exclude={"slug", "title", "published"})
        return replace(Choices(**chosen), keep=tuple(self.keep), drop=tuple(self.drop))


class BuildOut(Schema):
    id: int
    status: Build.Status
    message: str
    slug: str | None = Field(None, validation_alias="challenge.slug")
    notes: list[str] = Field(validation_alias="report.notes")
    preview: Preview | None = Field(validation_alias="report.preview")


@router.post("/challenges", response={202: BuildOut})
def create_challenge(
    request: HttpRequest, file: File[UploadedFile], order: Form[TableIn]
) -> Status[Build]:
    """From one table. Ask for the build until it has stopped waiting."""
    user = access.creator(request.user)
    build = ordering.from_table(file.name or "", order.choices(), order.settings())
    return Status(202, ordering.place(build, user.pk, file))


@router.post("/imports", response={202: BuildOut})
def import_challenge(
    request: HttpRequest, file: File[UploadedFile], order: Form[Naming]
) -> Status[Build]:
    """From a zip: an export, or a Kaggle competition with its solution."""
    user = access.creator(request.user)
    build = ordering.from_bundle(file.name or "", order.settings(), order.task, order.metric)
    return Status(202, ordering.place(build, user.pk, file))


@router.get("/builds/{build_id}", response=BuildOut)
def get_build(request: HttpRequest, build_id: int) -> Build:
    return access.find_build(request.user, build_id)


@router.patch("/challenges/{slug}", response=ChallengeOut)
def change_challenge(request: HttpRequest, slug: str, changes: Settings) -> Challenge:
    """For its instructors. Times need a zone, as in `2030-05-01T18:00:00Z`."""
    challenge = access.find_instructed_challenge(request.user, slug)
    return edit_challenge(challenge, changes.model_dump(exclude_unset=True), str(request.user))


@router.post("/challenges/{slug}/reveal", response=ChallengeOut)
def reveal_challenge(request: HttpRequest, slug: str, cut_extensions: bool = False) -> Challenge:
    """For its instructors. Closes the challenge and shows the private board, for good."""
    challenge = access.find_instructed_challenge(request.user, slug)
    return reveal(challenge, str(request.user), cut_extensions=cut_extensions)


@router.get("/challenges/{slug}/exports/{name}")
def get_export(request: HttpRequest, slug: str, name: str) -> StreamingHttpResponse:
    """public-board.csv, private-board.csv, submissions.csv, submissions.zip or challenge.zip."""
    return exports.download(access.find_instructed_challenge(request.user, slug), name)
