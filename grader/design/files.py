"""The files of a designed challenge."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from grader.design.fields import Field
from grader.design.preview import Finding
from grader.design.sheet import unused_name
from grader.outcomes import InputError
from grader.publishing import Publication, prepare
from grader.rules import Rules
from grader.sources import SOLUTION, TEST, TRAIN
from grader.splits import ID_COLUMN, USAGE_COLUMN, Order, write_in_order
from grader.tasks import TASKS
from grader.wording import quote


def published_names(fields: Sequence[Field], target: Field) -> dict[Field, str]:
    """The files need two names for themselves."""
    names = {field: field.name for field in fields}
    for field in fields:
        if field.column.key == ID_COLUMN or (field is target and field.name == USAGE_COLUMN):
            names[field] = unused_name(f"original_{field.name}", names.values())
    return names


def renamings(names: Mapping[Field, str]) -> list[Finding]:
    return [
        Finding(
            f"{quote(field.name)} is published as {quote(name)}, since the files need its name.",
            mended=True,
        )
        for field, name in names.items()
        if name != field.name
    ]


def publish(names: Mapping[Field, str], target: Field, order: Order, rules: Rules) -> Publication:
    table = pd.DataFrame(
        {name: pd.arrays.ArrowExtensionArray(field.column.cells) for field, name in names.items()}
    )
    supervised = TASKS[rules.task].supervised
    files = write_in_order(table, names[target], order, train_on_target=supervised)
    try:
        return prepare(files.train, files.test, files.solution, rules)
    except InputError as error:
        # The instructor brought none of the files that the message would blame.
        raise InputError(re.sub(f"^({SOLUTION}|{TRAIN}|{TEST}): ", "", str(error))) from error
