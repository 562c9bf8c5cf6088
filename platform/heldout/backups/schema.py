"""Which migrations a database has had, and the models as they were then."""

from collections.abc import Collection

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from challenges.refusals import Conflict

Key = tuple[str, str]
Models = dict[str, type[Model]]


def applied() -> list[Key]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def known() -> set[Key]:
    return set(MigrationLoader(None).disk_migrations)


def check_not_newer() -> None:
    if not known().issuperset(applied()):
        raise Conflict(
            "This site's database is from a newer version of Heldout. "
            "Upgrade, or restore a backup that this version made."
        )


def models_at(migrations: Collection[Key]) -> Models:
    """By the names of their tables."""
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    return {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}


def migrate_to(migrations: Collection[Key]) -> None:
    """From an empty database."""
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in everything if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(list(migrations), plan)
