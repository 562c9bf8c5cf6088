"""Which columns of a student's table hold the predictions."""

from grader.matching.published import Published
from grader.matching.rivals import find_rivals
from grader.matching.rows import Rows
from grader.outcomes import InputError
from grader.tables.table import Column, Table
from grader.wording import listing, quote

Choice = tuple[list[Column], tuple[str, ...]]


def choose_columns(table: Table, rows: Rows, published: Published) -> Choice:
    unspent = [c for c in table.columns if not any(c is spent for spent in rows.spent)]
    if per_class := published.answers.class_columns(unspent):
        return per_class, ()

    own = [column for column in unspent if not published.is_feature(column)]
    targets = Table(tuple(own)).find(published.target)
    others = [
        column
        for column in own
        if not any(column is target for target in targets)
        and column.key != "usage"
        and not _is_spare_index(column, table)
    ]
    others = [column for column in others if not column.blanks().all()] or others
    candidates = targets + find_rivals(targets[0], others, table, published) if targets else others

    if not candidates:
        held = f"only {listing(table.names)}" if any(table.names) else "only ids"
        raise InputError(f"No predictions were found: the file holds {held}. {published.layout}")
    if len(candidates) > 1:
        raise _several(candidates, table, published)

    (chosen,) = candidates
    notes = published.answers.check_name(chosen, beside_ids=rows.named)
    if targets and others:
        left_out = listing(column.name for column in others)
        notes += (f"Scored the column {quote(chosen.name)}, and left out {left_out}.",)
    elif not targets and chosen.name:
        notes += (f"Read the column {quote(chosen.name)} as {quote(published.target)}.",)
    return [chosen], notes


def _is_spare_index(column: Column, table: Table) -> bool:
    """An unnamed column at the right is no index: it may be all the predictions there are."""
    if not column.is_index or not any(table.names):
        return False
    return bool(column.name) or column is not table.columns[-1]


def _several(candidates: list[Column], table: Table, published: Published) -> InputError:
    places = sorted(map(table.place, candidates))
    names = [table.names[place] or f"column {place + 1}" for place in places]
    return InputError(
        f"More than one column could be the predictions: {listing(names)}. "
        f"{published.answers.naming(published.target)} {published.layout}"
    )
