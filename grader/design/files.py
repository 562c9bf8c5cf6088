"""The files of a designed challenge."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from grader.design.fields import Field
from grader.design.preview import Finding
from grader.design.sheet import unused_name
from grader.design.splitting.basis import Basis
from grader.outcomes import InputError
from grader.publishing import Publication, prepare
from grader.rules import Rules
from grader.sources import SOLUTION, TEST, TRAIN
from grader.split_keys import Keys, counted_from_zero, write_keys
from grader.splits import ID_COLUMN, USAGE_COLUMN, Order, write_in_order
from grader.structure import SplitKind, Structure
from grader.tables.table import Column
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


def publish(
    names: Mapping[Field, str], target: Field, basis: Basis, order: Order, rules: Rules
) -> Publication:
    table = pd.DataFrame(
        {name: pd.arrays.ArrowExtensionArray(field.column.cells) for field, name in names.items()}
    )
    supervised = TASKS[rules.task].supervised
    files = write_in_order(table, names[target], order, train_on_target=supervised)
    structure = _structure(names, basis, order, rules)
    try:
        return prepare(files.train, files.test, files.solution, rules, structure)
    except InputError as error:
        # The instructor brought none of the files that the message would blame.
        raise InputError(re.sub(f"^({SOLUTION}|{TRAIN}|{TEST}): ", "", str(error))) from error


def _structure(names: Mapping[Field, str], basis: Basis, order: Order, rules: Rules) -> Structure:
    if not (field := basis.field):
        return Structure(basis.kind)
    column = names.get(field)
    if TASKS[rules.task].in_time_order or (column and basis.kind is SplitKind.GROUP):
        return Structure(basis.kind, column)
    # Times are listed even where they are published, since it may have taken the order of the
    # table's rows to tell the day from the month.
    if basis.kind is SplitKind.TIME:
        codes = counted_from_zero(field.values)
    else:
        codes = Column("", field.column.trimmed()).distinct()[1]
    keys = Keys(codes[order.train], codes[order.test])
    return Structure(basis.kind, column, write_keys(basis.kind, keys))
