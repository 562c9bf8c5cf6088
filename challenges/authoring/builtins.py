"""Adding the built-in challenges to a site, each once."""

from collections.abc import Iterator

import numpy as np
from django.db import transaction
from django.utils.crypto import salted_hmac

from challenges.authoring.creating import create_challenge
from challenges.builtin import BUILTINS
from challenges.models import Challenge, InstalledBuiltin


def install_builtins() -> Iterator[str]:
    """Yields the title of each one that it adds."""
    installed = set(InstalledBuiltin.objects.values_list("slug", flat=True))
    taken = set(Challenge.objects.values_list("slug", flat=True))
    for slug, draw in BUILTINS.items():
        if slug in installed | taken:
            continue
        blueprint = draw(secret_generator(slug))
        with transaction.atomic():
            create_challenge(blueprint, recipe=slug)
            InstalledBuiltin.objects.create(slug=slug)
        yield blueprint.title


def installed_builtin(slug: str) -> Challenge | None:
    """The site's own, whatever it is called by now. None if it was deleted."""
    return Challenge.objects.filter(
        recipe=slug, owner=None, cohort=None, was_published=True
    ).first()


def secret_generator(purpose: str) -> np.random.Generator:
    """Seeded from the install's secret: neither the source nor another site tells its draws."""
    digest = salted_hmac("heldout.draws", purpose, algorithm="sha256").digest()
    return np.random.default_rng(int.from_bytes(digest))
