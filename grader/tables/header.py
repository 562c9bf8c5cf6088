"""Where the table begins, below any title."""

from collections.abc import Sequence
from itertools import pairwise

from grader.tables.table import name_key
from grader.wording import count, quote

TOP_ROWS = 30

Row = Sequence[str]


def filled(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row) if cell.strip()]


def find_header(top: Sequence[Row], id_column: str) -> int:
    """The position of the header among a file's first rows, of which one at least is filled."""
    rows = [position for position, row in enumerate(top) if filled(row)]
    used = {column for position in rows[len(rows) // 2 :] for column in filled(top[position])}
    for position in rows:
        if _names_ids(top, position, id_column):
            return position
    if len(used) == 1 and all(len(filled(top[position])) == 1 for position in rows):
        return _below_lone_title(top, rows)
    for position in rows[:-1]:
        if not _is_title(filled(top[position]), used, set_apart=position + 1 not in rows):
            return position
    return rows[0]


def _names_ids(top: Sequence[Row], position: int, id_column: str) -> bool:
    row = top[position]
    keys = [name_key(cell) for cell in row]
    if not id_column or len(row) < 2 or name_key(id_column) not in keys:
        return False
    if position == 0 or len(filled(top[position - 1])) < len(filled(row)):
        return True
    # Amid full rows, "ID" may just as well be Idaho, unless numbers follow.
    column = keys.index(name_key(id_column))
    below = [cell for other in top[position + 1 :][:1] for cell in other[column : column + 1]]
    return any(cell.strip().isdigit() for cell in below)


def _below_lone_title(top: Sequence[Row], rows: list[int]) -> int:
    """In a single column, only an empty row and then a word tell a title from the header."""
    for above, position in pairwise(rows[:4]):
        is_word = "".join(top[position]).strip()[0].isalpha()
        is_new = [top[other] for other in rows].count(top[position]) == 1
        if position - above > 1 and position + 1 in rows and is_word and is_new:
            return position
    return rows[0]


def _is_title(cells: list[int], used: set[int], set_apart: bool) -> bool:
    # pandas leaves the first cell of a header empty, and a title starts there.
    if len(cells) >= len(used) or cells[0] > min(used):
        return False
    return set_apart or 2 * len(cells) <= len(used)


def title_notes(above: Sequence[Row]) -> tuple[str, ...]:
    titles = [row[filled(row)[0]].strip() for row in above if filled(row)]
    if not titles:
        return ()
    return (f"Skipped {count(len(titles), 'line')} above the table, from {quote(titles[0])} on.",)
