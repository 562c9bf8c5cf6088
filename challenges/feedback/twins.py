"""Copies of an imported challenge share its hidden rows, so one's plots could give another away."""

from functools import lru_cache
from hashlib import sha256

from challenges import files
from challenges.models import Challenge


def may_plot_truth(challenge: Challenge) -> bool:
    """Once it is revealed, and every copy with the same solution that students have or await."""
    if not challenge.is_revealed:
        return False
    revision = challenge.revision
    alike = Challenge.objects.filter(
        revealed_at=None,
        revision__target=revision.target,
        revision__test_rows=revision.test_rows,
        revision__public_rows=revision.public_rows,
    ).exclude(published=False, cohort=None)
    solutions = alike.values_list("revision__solution", flat=True)
    return all(_digest(other) != _digest(revision.solution.name) for other in solutions)


@lru_cache(maxsize=1_024)
def _digest(stored: str) -> bytes:
    return sha256(files.read(stored)).digest()
