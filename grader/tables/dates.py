"""Dates as spreadsheets respell them. One order of day and month holds for a whole column."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from grader.tables.table import Column

_DAYS = ("%Y-%m-%d", "%d-%m-%y", "%d-%m-%Y", "%m-%d-%y", "%m-%d-%Y")
_TIMES = ("", " %H:%M", " %H:%M:%S")


def date_readings(column: Column) -> Iterator[pa.ChunkedArray]:
    """The column as timestamps, once for each order of year, month and day that fits all of it."""
    # Most columns hold no dates, and their first cell shows it.
    if len(column) > 1 and next(date_readings(column.head(1)), None) is None:
        return
    cells = pc.replace_substring(
        pc.replace_substring_regex(column.trimmed(), "[./]", "-"), "T", " "
    )
    for day in _DAYS:
        moments = [pc.strptime(cells, day + time, "s", error_is_null=True) for time in _TIMES]
        if (reading := pc.coalesce(*moments)).null_count == 0:
            yield reading
