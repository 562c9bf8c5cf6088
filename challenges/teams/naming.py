"""Teams' names and pseudonyms. Callers hold the challenges' locks."""

import secrets
from collections.abc import Iterator, Sequence
from itertools import chain, count

from django.db.models import QuerySet

from challenges.models import Challenge, Team
from challenges.names import look_alike_key

_LOOKS = (
    *["Amber", "Bold", "Brisk", "Calm", "Clever", "Coral", "Cosmic", "Daring"],
    *["Eager", "Gentle", "Golden", "Hardy", "Jolly", "Keen", "Lively", "Lucky"],
    *["Merry", "Misty", "Nimble", "Noble", "Polar", "Quick", "Quiet", "Rapid"],
    *["Silver", "Steady", "Sunny", "Swift", "Vivid", "Witty"],
)
_ANIMALS = (
    *["Badger", "Beaver", "Bison", "Crane", "Dolphin", "Falcon", "Ferret", "Finch"],
    *["Gecko", "Heron", "Ibis", "Koala", "Lemur", "Lynx", "Marten", "Moose"],
    *["Newt", "Ocelot", "Orca", "Otter", "Owl", "Panda", "Puffin", "Raven"],
    *["Robin", "Seal", "Tapir", "Tiger", "Walrus", "Wren"],
)


def named(name: str) -> dict[str, str]:
    return {"name": name, "name_key": look_alike_key(name)}


def bearers(challenges: Sequence[Challenge], name: str) -> QuerySet[Team]:
    """The teams whose name looks like this one."""
    return Team.objects.filter(challenge__in=challenges, name_key=look_alike_key(name))


def free_name(challenges: Sequence[Challenge], wanted: str) -> str:
    return next(name for name in names_like(wanted) if not bearers(challenges, name).exists())


def names_like(wanted: str) -> Iterator[str]:
    return chain([wanted], (f"{wanted[:140]} {number}" for number in count(2)))


def free_pseudonym(challenges: Sequence[Challenge]) -> str:
    teams = Team.objects.filter(challenge__in=challenges)
    return next(each for each in pseudonyms() if not teams.filter(pseudonym=each).exists())


def pseudonyms() -> Iterator[str]:
    """Drawn at random, so that they tell neither who nor when. A crowd gets numbers too."""
    for attempt in count():
        number = f" {secrets.randbelow(10**attempt)}" if attempt > 1 else ""
        yield f"{secrets.choice(_LOOKS)} {secrets.choice(_ANIMALS)}{number}"
