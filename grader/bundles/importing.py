"""From files to a bundle."""

from collections.abc import Mapping
from dataclasses import replace

from grader.blueprint import Baseline, Blueprint
from grader.bundles import names
from grader.bundles.bundle import Bundle
from grader.bundles.manifest import Manifest, read_manifest
from grader.bundles.text import read_text, slug_of
from grader.outcomes import InputError
from grader.rules import CUSTOM, CustomMetric, Rules
from grader.structure import UNSTATED, Structure
from grader.wording import blaming, listing, quote


def from_files(
    files: Mapping[str, bytes],
    *,
    slug: str | None = None,
    title: str | None = None,
    task: str | None = None,
    metric: str | None = None,
    fallback_name: str = "challenge",
) -> Bundle:
    """Without a challenge.toml, the files are a Kaggle competition. Raises InputError."""
    # Imported late, like all here that reads tables, since exporting needs none of it.
    from grader.bundles.kaggle.competition import read_competition

    files = {name: raw for name, raw in files.items() if not names.is_clutter(name)}
    names.check_names(files)
    read = _read_export if names.MANIFEST in files else read_competition
    bundle = read(files, task, metric)
    given = bundle.blueprint
    slug = slug or given.slug or slug_of(title or given.title or fallback_name) or "challenge"
    title = title or given.title or slug.replace("-", " ").replace("_", " ").capitalize()
    return replace(bundle, blueprint=replace(given, slug=slug, title=title))


def _read_export(files: Mapping[str, bytes], task: str | None, metric: str | None) -> Bundle:
    from grader.bundles.kaggle.conforming import conform
    from grader.bundles.kaggle.roles import find_roles
    from grader.bundles.overrides import overridden

    manifest = read_manifest(files[names.MANIFEST])
    own = manifest.own_files()
    rules = _rules(manifest, files)
    with blaming(names.MANIFEST):
        rules = overridden(rules, None, None)
    rules = overridden(rules, task, metric)
    roles = find_roles(files)
    tables = conform(files, roles, rules.task)
    for name in manifest.files:
        _named(files, names.ATTACHMENTS + name)
    folder = names.ATTACHMENTS
    inside = {name.removeprefix(folder) for name in files if name.startswith(folder)}
    attachments = {name: files[folder + name] for name in sorted(inside) if "/" not in name}
    blueprint = Blueprint(
        manifest.slug,
        manifest.title,
        manifest.summary,
        read_text(files.get(names.DESCRIPTION, b""), names.DESCRIPTION),
        rules,
        tables.train,
        tables.test,
        tables.solution,
        tuple(
            Baseline(entry.name, entry.hint, _named(files, names.BASELINES + entry.file))
            for entry in manifest.baselines
        ),
        read_text(files.get(names.STARTER, b""), names.STARTER),
        _structure(manifest, files),
    )
    notes = tables.notes
    if unused := files.keys() - own - roles.names - {folder + name for name in attachments}:
        notes += (
            f"Left out {listing(sorted(unused))}. A file for students goes directly into {folder}.",
        )
    return Bundle(blueprint, manifest.settings, attachments, notes)


def _rules(manifest: Manifest, files: Mapping[str, bytes]) -> Rules:
    custom = None
    if table := manifest.custom_metric:
        source = read_text(_named(files, names.METRIC), names.METRIC)
        custom = CustomMetric(source=source, **table.model_dump())
    return Rules(
        metrics=tuple(manifest.rules.metrics or ([CUSTOM] if custom else [])),
        custom=custom,
        **manifest.rules.model_dump(exclude={"metrics"}),
    )


def _structure(manifest: Manifest, files: Mapping[str, bytes]) -> Structure:
    if not (split := manifest.split):
        return UNSTATED
    keys = _named(files, names.KEYS) if split.listed else None
    return Structure(split.by, split.column, keys)


def _named(files: Mapping[str, bytes], name: str) -> bytes:
    if name not in files:
        raise InputError(
            f"{names.MANIFEST} calls for {quote(name)}, which is missing. Add the file, or "
            "remove its entry."
        )
    return files[name]
