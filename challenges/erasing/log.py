"""Names in the log. Only where an entry puts a name is one replaced, since it may be any word."""

import re

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AbstractUser
from django.db.models import Q

from challenges.models import Challenge, Change

DELETED = "(deleted)"  # no account can have this name

_RENAMING = re.compile(r"^(Team “.*?”: name )(.*?) → (.*?)(?=; |\.$)")
_ASSISTANTS = "Assistants: "


def erase_from_log(challenge: Challenge, user: AbstractUser, names: set[str]) -> None:
    """Of someone who took part in it. What they were called before a renaming goes too."""
    names = set(names)
    for entry in challenge.log.filter(text__contains="“").order_by("-pk"):
        text = entry.text
        if (renaming := _RENAMING.match(text)) and renaming[3] in names:
            names.add(renaming[2])
            text = _RENAMING.sub(rf"\1{DELETED} → {DELETED}", text)
        _rewrite(entry, _without(names, text))
    # A nickname may be the same as the username of someone else, who did these things.
    others = get_user_model().objects.filter(username__in=names).exclude(pk=user.pk)
    challenge.log.filter(by__in=names).exclude(by__in=others.values("username")).update(by=DELETED)


def erase_username(username: str) -> None:
    """From every log, since nothing else tells which challenges someone once helped to run."""
    Change.objects.filter(by=username).update(by=DELETED)
    lists = Q(text__startswith=_ASSISTANTS, text__contains=username)
    for entry in Change.objects.filter(lists):
        listed = entry.text.removeprefix(_ASSISTANTS).removesuffix(".").split(", ")
        kept = (DELETED if name == username else name for name in listed)
        _rewrite(entry, f"{_ASSISTANTS}{', '.join(kept)}.")


def _without(names: set[str], text: str) -> str:
    for name in names:
        text = text.replace(f"“{name}”", f"“{DELETED}”")
    return text


def _rewrite(entry: Change, text: str) -> None:
    if text != entry.text:
        Change.objects.filter(pk=entry.pk).update(text=text)
