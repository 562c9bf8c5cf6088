"""Which plots a submission has, and their pictures. Instructors get what students get."""

import csv
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from django.http import HttpRequest
from pydantic import BaseModel

from challenges import files
from challenges.feedback.easel import easel
from challenges.feedback.twins import may_plot_truth
from challenges.models import Challenge, Submission
from challenges.refusals import NotAllowed, NotFound
from challenges.results import Result, result_of
from challenges.work.loaded import Sources, solution_of
from grader.feedback.disclosure import evidence_of
from grader.feedback.evidence import Evidence
from grader.late_imports import LATE_IMPORT
from grader.matching.submission import read_predictions
from grader.plots.feedback import CONFUSION, Plot, Setting, offered
from grader.tasks import TASKS

if TYPE_CHECKING:
    from grader.plots.scene import Scene

_TWIN_RUNS = "This needs the true values, and a copy with the same rows is still to be revealed."


@dataclass(frozen=True)
class Gallery:
    ready: list[Plot]
    """The main one first."""
    withheld: list[tuple[Plot, str]]
    """Each with the reason."""
    why_none: str = ""


class ConfusionMatrix(BaseModel):
    rows: str
    classes: list[str]
    last_is_rest: bool
    counts: list[list[int]]
    precision: list[float | None]
    recall: list[float | None]


def gallery_of(challenge: Challenge, result: Result) -> Gallery:
    """Reads no more of a file than its header, so that a page never waits for a drawing."""
    # After a change of the rules, a file that was scored may no longer be readable.
    if all(score is None for score in (result.public_metrics or {}).values()):
        return Gallery([], [], "Only a submission that has a score has plots.")
    if challenge.hides_test_rows:
        reason = "The test rows of this challenge are hidden, and a plot would show them."
        return Gallery([], [], reason)
    revision = challenge.revision
    features = _count_features(challenge.test.name)
    with_truth = may_plot_truth(challenge)
    setting = Setting(revision.metric.takes, features, revision.public_rows, with_truth)
    plots = [
        (p, p.obstacle(setting)) for p in offered(TASKS[revision.task].submission_plots, setting)
    ]
    if challenge.is_revealed and not with_truth:
        revealed = replace(setting, revealed=True)
        plots = [(p, why and (p.obstacle(revealed) or _TWIN_RUNS)) for p, why in plots]
    return Gallery([p for p, why in plots if not why], [(p, why) for p, why in plots if why])


def picture(request: HttpRequest, submission: Submission, name: str, dark: bool) -> bytes:
    plot, subject = _find_plot(submission, name), _Subject.of(submission)
    revision = submission.sender.challenge.revision

    def draw() -> bytes:
        evidence = subject.evidence()
        scene = _scene(subject.sources, revision.id_column, revision.target)
        return plot.render(scene, evidence, dark)

    return easel.drawn(request, (subject, name, dark), draw)


def confusion_matrix(request: HttpRequest, submission: Submission) -> ConfusionMatrix:
    _find_plot(submission, CONFUSION)
    subject = _Subject.of(submission)

    def count() -> bytes:
        confusion = subject.evidence().confusion
        assert confusion is not None
        matrix = ConfusionMatrix(
            rows="public and private" if subject.revealed else "public",
            classes=list(confusion.classes),
            last_is_rest=confusion.last_is_rest,
            counts=confusion.counts.tolist(),
            precision=confusion.precision,
            recall=confusion.recall,
        )
        return matrix.model_dump_json().encode()

    return ConfusionMatrix.model_validate_json(easel.drawn(request, (subject, "counts"), count))


def training_picture(request: HttpRequest, challenge: Challenge, dark: bool) -> bytes:
    train, revision = challenge.train.name, challenge.revision
    plot, names = TASKS[revision.task].plot, (revision.id_column, revision.target)
    key = (train, plot, names, dark)
    return easel.drawn(request, key, lambda: plot.render(files.read(train), *names, dark))


def _find_plot(submission: Submission, name: str) -> Plot:
    gallery = gallery_of(submission.sender.challenge, result_of(submission))
    for plot in gallery.ready:
        if plot.name == name:
            return plot
    for plot, reason in gallery.withheld:
        if plot.name == name:
            raise NotAllowed(reason)
    names = ", ".join(plot.name for plot in gallery.ready)
    raise NotFound(gallery.why_none or f"There is no plot “{name}”. The plots are {names}.")


@dataclass(frozen=True)
class _Subject:
    """All that a submission's plots depend on. A stored file never changes under its name."""

    sources: Sources
    predictions: str
    revealed: bool

    @classmethod
    def of(cls, submission: Submission) -> _Subject:
        challenge = submission.sender.challenge
        sources = Sources.of(challenge, challenge.revision)
        return cls(sources, submission.predictions.name, may_plot_truth(challenge))

    def evidence(self) -> Evidence:
        solution = solution_of(self.sources)
        predictions, _ = read_predictions(files.read(self.predictions), solution.published)
        return evidence_of(solution, predictions, revealed=self.revealed)


@lru_cache(maxsize=8)
def _scene(sources: Sources, id_column: str, target: str) -> Scene:
    with LATE_IMPORT:
        from grader.plots.scene import read_scene

    train, test = files.read(sources.train), files.read(sources.test)
    in_time_order = TASKS[sources.rules.task].in_time_order
    return read_scene(train, test, id_column, target, in_time_order=in_time_order)


@lru_cache(maxsize=1_024)
def _count_features(test: str) -> int:
    with default_storage.open(test) as file:
        header = file.readline(10_000).decode(errors="replace").splitlines()[:1]
    return len(next(csv.reader(header))) - 1
