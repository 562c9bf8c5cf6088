"""A bundle from files that come without a challenge.toml."""

from collections.abc import Mapping

from grader.blueprint import Blueprint
from grader.bundles.bundle import Bundle
from grader.bundles.kaggle.conforming import conform
from grader.bundles.kaggle.extras import sort_extras
from grader.bundles.kaggle.inference import infer_rules
from grader.bundles.kaggle.roles import find_roles
from grader.bundles.names import DESCRIPTION
from grader.bundles.text import read_text
from grader.sources import read_sources


def read_competition(files: Mapping[str, bytes], task: str | None, metric: str | None) -> Bundle:
    """Its slug and title are left empty."""
    roles = find_roles(files)
    tables = conform(files, roles, task)
    sources = read_sources(tables.solution, tables.train, tables.test, supervised=True)
    sample = files[roles.sample] if roles.sample else None
    rules, rule_notes = infer_rules(sources, sample, tables.by_class, task, metric)
    others = {name: raw for name, raw in files.items() if name not in roles.names}
    attachments, file_notes = sort_extras(others, sources)
    description = next((name for name in attachments if name.lower() == DESCRIPTION), None)
    text = read_text(attachments.pop(description), description) if description else ""
    notes = [*tables.notes, *rule_notes, *file_notes]
    if roles.sample:
        notes.append(f"Students get a new sample submission in place of {roles.sample}.")
    if attachments:
        notes.append(f"Students can also download {', '.join(attachments)}.")
    blueprint = Blueprint("", "", "", text, rules, tables.train, tables.test, tables.solution)
    return Bundle(blueprint, {}, attachments, tuple(notes))
