"""The built-in lab: practice for any account, and ready to be copied into a course."""

from dataclasses import replace
from pathlib import Path

from django.db import transaction

from challenges import files
from challenges.authoring.builtins import installed_builtin, secret_generator
from challenges.authoring.creating import publication_of
from challenges.builtin import BUILTINS
from challenges.models import InstalledBuiltin
from grader.bundles import read_folder
from heldout.courses.authoring.bundle import Bundle, from_files
from heldout.courses.authoring.creating import create_assignment
from heldout.courses.models import Assignment

SLUG = "evaluating-models"
_FOLDER = Path(__file__).parent.parent / "labs" / SLUG
_TRAINING_TABLES = ("weather", "spiral")


def install_lab() -> Assignment | None:
    """Once, after the built-in challenges. Workers prepare its exercises."""
    if InstalledBuiltin.objects.filter(slug=SLUG).exists():
        return None
    bundle = lab_bundle()
    with transaction.atomic():
        InstalledBuiltin.objects.create(slug=SLUG)
        return create_assignment(bundle, None).assignment


def lab_bundle() -> Bundle:
    handouts = {f"{recipe}.csv": _training_table(recipe) for recipe in _TRAINING_TABLES}
    shipped = from_files(read_folder(_FOLDER))
    manifest = shipped.manifest.model_copy(update={"slug": SLUG})
    return replace(shipped, manifest=manifest, handouts={**shipped.handouts, **handouts})


def _training_table(recipe: str) -> bytes:
    if challenge := installed_builtin(recipe):
        return files.read(challenge.train.name)
    return publication_of(BUILTINS[recipe](secret_generator(recipe))).train
