"""A challenge's extra files."""

from django.core.files.base import File
from django.db import transaction

from challenges import files
from challenges.authoring.settings import validate
from challenges.models import Attachment, Challenge


def attach(challenge: Challenge, name: str, content: bytes | File[bytes], by: str) -> None:
    """In place of any file of that name."""
    with files.storing("attachments") as store:
        stored = store(content)
        with transaction.atomic():
            challenge = Challenge.lock(challenge.pk)
            for other in challenge.attachments.all():
                if other.name.casefold() == name.casefold():
                    other.delete()
            attachment = Attachment(challenge=challenge, name=name, file=stored)
            validate(attachment)
            attachment.save()
            challenge.note(f"Added the file “{name}”.", by)


@transaction.atomic
def detach(attachment: Attachment, by: str) -> None:
    attachment.challenge.note(f"Removed the file “{attachment}”.", by)
    attachment.delete()
