"""An assignment apart from any course, and as the files of a folder or zip."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from challenges.authoring import bundling
from challenges.builtin import BUILTINS
from challenges.models import Challenge
from grader import bundles
from grader.bundles import manifest as challenge_manifest
from grader.bundles import names
from grader.bundles.text import plain_lines, read_text
from grader.bundles.toml import write_toml
from grader.outcomes import InputError
from grader.wording import blaming, listing, quote
from heldout.courses.authoring.manifest import FORMAT, NAME, Manifest, PartTable, read_manifest

Files = Mapping[str, bytes]

_INHERITED = {"team_size", "board_shows", "reveal_at_close"}


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    description: str = ""
    handouts: Files = field(default_factory=dict)
    exercises: Files = field(default_factory=dict)
    """The instructor's files, by their parts' slugs."""
    challenges: Mapping[str, Challenge | Files] = field(default_factory=dict)
    """Likewise, one on this site or the files of one. A part that names a built-in has none."""
    notes: tuple[str, ...] = ()


def from_files(files: Files) -> Bundle:
    """Raises InputError."""
    if NAME not in files:
        raise InputError(f"There is no {NAME} at the top of the folder, so this is no assignment.")
    manifest = read_manifest(files[NAME])
    slugs = [part.slug.casefold() for part in manifest.parts]
    if twice := listing(sorted({slug for slug in slugs if slugs.count(slug) > 1})):
        raise InputError(f"{NAME}: several parts have the slug {twice}. Give each its own.")
    for name in manifest.files:
        _needed(files, names.ATTACHMENTS + name)
    handouts = {n: raw for n, raw in _inside(files, names.ATTACHMENTS).items() if "/" not in n}
    used = {NAME, names.DESCRIPTION, *(names.ATTACHMENTS + name for name in handouts)}
    exercises, challenges = {}, {}
    for part in manifest.parts:
        if part.kind == "exercise":
            exercises[part.slug] = _needed(files, exercise_path(part.slug))
            used.add(exercise_path(part.slug))
        elif part.challenge:
            _check_built_in(part.challenge)
        elif part.kind == "challenge":
            challenges[part.slug] = _challenge_of(part, files)
            used.update(_folder(part.slug) + name for name in challenges[part.slug])
    notes = []
    if unused := listing(sorted(files.keys() - used)):
        notes.append(f"Left out {unused}. A handout goes directly into {names.ATTACHMENTS}.")
    description = read_text(files.get(names.DESCRIPTION, b""), names.DESCRIPTION)
    return Bundle(manifest, description, handouts, exercises, challenges, tuple(notes))


def blank(title: str) -> Bundle:
    return Bundle(Manifest(format=FORMAT, title=title))


def to_files(bundle: Bundle) -> dict[str, bytes]:
    """The same bundle always gives the same bytes."""
    manifest = bundle.manifest.model_copy(update={"files": sorted(bundle.handouts)})
    files = {NAME: write_toml(manifest)}
    if bundle.description:
        files[names.DESCRIPTION] = plain_lines(bundle.description).encode()
    files |= {names.ATTACHMENTS + name: raw for name, raw in bundle.handouts.items()}
    files |= {exercise_path(slug): source for slug, source in bundle.exercises.items()}
    for slug, challenge in bundle.challenges.items():
        own = _files_of(challenge) if isinstance(challenge, Challenge) else challenge
        files |= {_folder(slug) + name: raw for name, raw in own.items()}
    names.check_names(files)
    return files


def write_folder(path: Path, files: Files) -> None:
    bundles.write_folder(path, files, NAME, _earlier_export)


def exercise_path(slug: str) -> str:
    return f"parts/{slug}.py"


def _folder(slug: str) -> str:
    return f"parts/{slug}/"


def _inside(files: Files, folder: str) -> dict[str, bytes]:
    return {n.removeprefix(folder): raw for n, raw in sorted(files.items()) if n.startswith(folder)}


def _needed(files: Files, name: str) -> bytes:
    if name not in files:
        raise InputError(
            f"{NAME} calls for {quote(name)}, which is missing. Add the file, or remove its entry."
        )
    return files[name]


def _check_built_in(recipe: str) -> None:
    if recipe not in BUILTINS:
        raise InputError(
            f"{NAME}: there is no built-in challenge {quote(recipe)}. "
            f"Choose one of {', '.join(BUILTINS)}."
        )


def _challenge_of(part: PartTable, files: Files) -> Files:
    """Checked as far as that needs no table read, which is a worker's job."""
    from grader.bundles.kaggle.roles import find_roles

    folder = _folder(part.slug)
    raw, own = _needed(files, folder + names.MANIFEST), _inside(files, folder)
    with blaming(folder):
        manifest = challenge_manifest.read_manifest(raw)
        find_roles(own)
        baselines = [baseline.name for baseline in manifest.baselines]
        for step in part.steps:
            if step.baseline and step.baseline not in baselines:
                raise InputError(
                    f"A step names the baseline {quote(step.baseline)}, and this challenge has "
                    f"{listing(baselines) or 'none'}."
                )
    optional = {names.DESCRIPTION, names.STARTER, names.TRAIN, names.TEST, names.SOLUTION}
    for name in sorted(manifest.own_files() - optional):
        _needed(files, folder + name)
    return own


def _files_of(challenge: Challenge) -> Files:
    """Without its address, and the settings that it has from its assignment and course."""
    whole = bundling.bundle_of(challenge)
    settings = {name: whole.settings[name] for name in set(bundling.LASTING_SETTINGS) - _INHERITED}
    blueprint = replace(whole.blueprint, slug="")
    return bundles.to_files(replace(whole, blueprint=blueprint, settings=settings))


def _earlier_export(folder: Path) -> set[str]:
    manifest = read_manifest((folder / NAME).read_bytes())
    own = {NAME, names.DESCRIPTION, *(names.ATTACHMENTS + name for name in manifest.files)}
    for part in manifest.parts:
        inner = folder / _folder(part.slug) / names.MANIFEST
        if part.kind == "exercise":
            own.add(exercise_path(part.slug))
        elif part.kind == "challenge" and not part.challenge and inner.is_file():
            theirs = challenge_manifest.read_manifest(inner.read_bytes()).own_files()
            own.update(_folder(part.slug) + name for name in theirs)
    names.check_names(own)
    return own
