"""Taking work in for a part: the rules, the store, the queue."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from challenges import files
from challenges.models import Submission, Worker
from challenges.quota import check_flood
from challenges.refusals import Conflict, Invalid, OverLimit
from challenges.submitting import check_size, largest_upload, submit
from challenges.teams.forming import lock_entrant
from grader import exercises
from grader.bundles.text import plain_lines
from heldout.courses import answers
from heldout.courses.access import enrolment_of
from heldout.courses.models import Extension, Handin, Part, Picture
from heldout.courses.work.grading import enqueue_handin

Upload = UploadedFile[bytes]


@dataclass(frozen=True)
class Attempts:
    limit: int
    left: int


def hand_in(user: AbstractUser, part: Part, upload: Upload, *, check: bool = False) -> Submission:
    """With `check`, code runs on what is visible alone, which uses no attempt."""
    if part.kind == Part.Kind.EXERCISE:
        return _hand_in_code(user, part, upload, check)
    if part.kind == Part.Kind.CHALLENGE:
        if part.challenge is None or not part.challenge.is_launched:
            raise Conflict("This part's challenge is not open.")
        return submit(user, part.challenge, upload, check=check)
    if check:
        raise Invalid("Only code can be checked.")
    return answer(user, part, *answers.from_file(upload))


def answer(user: AbstractUser, part: Part, text: str, pictures: Sequence[bytes]) -> Submission:
    if part.kind != Part.Kind.WRITTEN:
        raise Invalid("This part takes no written answer.")
    text = plain_lines(text)
    media_types = answers.check(text, pictures)
    kind = Submission.Kind.ANSWER
    with _receiving(user, part, kind, "answer.md", [text.encode(), *pictures]) as (handin, stored):
        Picture.objects.bulk_create(
            Picture(handin=handin, file=name, media_type=media_type)
            for name, media_type in zip(stored, media_types, strict=True)
        )
    return handin.submission


def attempts(user_id: int | None, part: Part) -> Attempts | None:
    """None where there is no limit, as in practice and for staff."""
    if part.attempts is None or not (enrolment := enrolment_of(user_id, part.assignment)).pk:
        return None
    granted = Extension.objects.filter(assignment=part.assignment_id, enrolment=enrolment)
    limit = part.attempts + sum(granted.values_list("extra_attempts", flat=True))
    used = part.handins.filter(
        user=user_id,
        submission__kind=Submission.Kind.EXERCISE,
        submission__status__in=[*Submission.WAITING, Submission.Status.SCORED],
    )
    return Attempts(limit, max(0, limit - used.count()))


def upload_limit(address: Mapping[str, Any]) -> int | None:
    named = Part.objects.filter(
        assignment__slug=address.get("assignment"), slug=address.get("part")
    )
    for part in named:
        if part.challenge:
            return largest_upload(part.challenge)
        return exercises.SIZE_LIMIT if part.kind == Part.Kind.EXERCISE else answers.SIZE_LIMIT
    return None


def delete_submission_of(instance: Handin, **signal: Any) -> None:
    Submission.objects.filter(pk=instance.pk).delete()


def _hand_in_code(user: AbstractUser, part: Part, upload: Upload, check: bool) -> Submission:
    filename = upload.name or ""
    if not filename.lower().endswith(exercises.SUFFIXES):
        raise Invalid(f"Send your functions in a {' or '.join(exercises.SUFFIXES)} file.")
    check_size(upload.size or 0, exercises.SIZE_LIMIT, "Clear the notebook's outputs first.")
    if problem := Worker.for_pipelines().problem:
        raise Conflict(f"Code cannot be run on this site. {problem}")
    if part.exercise_id is None and not part.is_being_prepared:
        raise Conflict("This exercise has no cases yet. Tell your instructor.")
    kind = Submission.Kind.CHECK if check else Submission.Kind.EXERCISE
    with _receiving(user, part, kind, filename, [upload]) as (handin, _):
        enqueue_handin(handin)
    return handin.submission


@contextmanager
def _receiving(
    user: AbstractUser,
    part: Part,
    kind: Submission.Kind,
    filename: str,
    contents: Sequence[bytes | Upload],
) -> Iterator[tuple[Handin, list[str]]]:
    """The transaction that records a hand-in. The first content is its upload."""
    now = timezone.now()
    with files.storing("handins") as store:
        upload, *others = map(store, contents)
        with transaction.atomic():
            lock_entrant(user)
            check_flood(user, now)
            if kind == Submission.Kind.EXERCISE:
                _check_attempts(user, part)
            is_answer = kind == Submission.Kind.ANSWER
            submission = Submission.objects.create(
                user_id=user.pk,
                received_at=now,
                filename=filename,
                kind=kind,
                upload=upload,
                status=Submission.Status.RECEIVED if is_answer else Submission.Status.QUEUED,
            )
            yield part.handins.create(submission=submission, user_id=user.pk), others


def _check_attempts(user: AbstractUser, part: Part) -> None:
    if (own := attempts(user.pk, part)) and not own.left:
        raise OverLimit(
            f"You have used all {own.limit:,} attempts, and your best one counts. "
            "You can still check your code on the visible cases."
        )
