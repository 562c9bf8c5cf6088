"""What a written answer may hold."""

from collections.abc import Collection, Sequence
from io import BytesIO

from django.core.files.uploadedfile import UploadedFile
from PIL import Image

from challenges import files
from challenges.models import Submission
from challenges.refusals import Invalid, TooLarge
from challenges.submitting import check_size
from grader.bundles.text import read_text
from grader.outcomes import InputError
from grader.wording import megabytes
from heldout.courses.models import Part, Picture

LONGEST_TEXT = 20_000
MOST_PICTURES = 5
PICTURE_LIMIT = 10_000_000
SIZE_LIMIT = MOST_PICTURES * PICTURE_LIMIT + 100 * LONGEST_TEXT

_TEXT_SUFFIXES = (".md", ".txt")
# What every browser shows. SVG is left out, since it can hold a script.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def from_file(upload: UploadedFile[bytes]) -> tuple[str, list[bytes]]:
    """One file as a whole answer: its text, and its pictures."""
    check_size(upload.size or 0, PICTURE_LIMIT, "Send a smaller one.")
    if not (upload.name or "").lower().endswith(_TEXT_SUFFIXES):
        return "", [upload.read()]
    try:
        return read_text(upload.read(), "The answer"), []
    except InputError as error:
        raise Invalid(str(error)) from error


def check(text: str, pictures: Sequence[bytes]) -> list[str]:
    """Gives each picture's media type."""
    if not text.strip() and not pictures:
        raise Invalid("Write an answer, or add a picture.")
    if len(text) > LONGEST_TEXT:
        raise TooLarge(f"An answer has at most {LONGEST_TEXT:,} characters. Shorten it.")
    if len(pictures) > MOST_PICTURES:
        raise TooLarge(f"An answer has at most {MOST_PICTURES} pictures. Leave some out.")
    return [_media_type(picture, number) for number, picture in enumerate(pictures, start=1)]


def text_of(answer: Submission) -> str:
    return files.read(answer.upload.name).decode()


def pictures_of(part: Part, user_id: int, ids: Collection[str]) -> list[bytes]:
    """Those among someone's earlier ones that they want to keep."""
    theirs = Picture.objects.filter(handin__part=part, handin__user=user_id)
    return [files.read(each.file.name) for each in theirs if str(each.pk) in ids]


def _media_type(picture: bytes, number: int) -> str:
    if len(picture) > PICTURE_LIMIT:
        raise TooLarge(f"Picture {number} is over {megabytes(PICTURE_LIMIT)}. Make it smaller.")
    try:
        # Only its header is read, so its size in pixels is no danger here.
        found = Image.open(BytesIO(picture), formats=_FORMATS).format
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise Invalid(
            f"Picture {number} is no PNG, JPEG, GIF or WebP that a browser could show. "
            "Save it as one of these, or take a screenshot of it."
        ) from error
    # Phones write JPEGs with a second picture in them, which Pillow calls MPO.
    return f"image/{'jpeg' if found == 'MPO' else str(found).lower()}"
