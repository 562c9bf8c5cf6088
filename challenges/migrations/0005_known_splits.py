"""Says how the stored challenges were split, where their recipe or their build tells."""

from typing import Any

from django.db import migrations

RECIPES = {"weather": ("group", "year"), "page-views": ("time", "timestamp")}


def of_table(preview: dict[str, Any]) -> tuple[str, str]:
    settled = preview["settled"]
    published = {column["name"] for column in preview["columns"] if column["published"]}
    column = settled["split_column"]
    # A column of ids is published under another name, and "id" would be the files' own.
    is_named = column in published and "".join(filter(str.isalnum, column.casefold())) != "id"
    return settled["split"] or "", column if is_named else ""


def known_split(challenge: Any) -> tuple[str, str]:
    if challenge.recipe:
        return RECIPES.get(challenge.recipe, ("stratified", ""))
    for build in challenge.builds.filter(kind="table"):
        if preview := build.report_json.get("preview"):
            return of_table(preview)
    return "time" if challenge.revision.task == "forecasting" else "", ""


def record_splits(apps: Any, schema_editor: object) -> None:
    for challenge in apps.get_model("challenges", "Challenge").objects.filter(split=""):
        challenge.split, challenge.split_column = known_split(challenge)
        challenge.save(update_fields=["split", "split_column"])


class Migration(migrations.Migration):
    dependencies = [("challenges", "0004_split")]
    operations = [migrations.RunPython(record_splits, migrations.RunPython.noop)]
