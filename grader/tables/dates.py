"""Dates as spreadsheets respell them. One order of day and month holds for a whole column."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from grader.tables.table import Column

_MOMENT = pa.timestamp("us")
_PARTS = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<day>\w{1,9}(?:[-./, ]{1,2}\w{1,9}){1,2}?)"
    r"(?:(?:T|,? +)(?P<time>\d\d?:\d\d(?::\d\d)?)(?:\.\d+)? ?(?P<half>[ap]m)? ?"
    r"(?:Z|UTC|GMT|(?P<zone>[+-]\d\d:?\d\d))?)?$"
)
_DECIMAL = r"^\d+[.,]\d+$"
# Within a reading, formats may be mixed, since no cell fits two of them in different ways.
_READINGS = (
    ("%Y-%m-%d", "%Y-%m", "%m-%Y", "%d-%b-%y", "%d-%b-%Y", "%b-%d-%Y", "%Y-%b-%d", "%b-%Y"),
    ("%d-%m-%y", "%d-%m-%Y"),
    ("%m-%d-%y", "%m-%d-%Y"),
)
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M%p", "%I:%M:%S%p")
# strptime also takes the 7 of 7-1-20 for a year.
_YEARS = (1000, 2999)


def date_readings(column: Column) -> Iterator[pa.ChunkedArray]:
    """The column as timestamps, once for each order of year, month and day that fits all of it."""
    # Most columns hold no dates, and their first cell shows it.
    if len(column) > 1 and next(date_readings(column.head(1)), None) is None:
        return
    cells = column.trimmed()
    with suppress(pa.ArrowInvalid):
        yield cells.cast(_MOMENT)
        return
    parts = pc.extract_regex(cells, _PARTS)
    if parts.null_count or pc.any(pc.match_substring_regex(cells, _DECIMAL)).as_py():
        return
    days, times, halves, zones = parts.flatten()
    since_midnight = _since_midnight(times, halves, zones)
    # Days repeat, so each is parsed once.
    written, rows = Column("", days).distinct()
    spelt = pc.replace_substring_regex(written.cells, r"(\d)(?:st|nd|rd|th)\b", r"\1")
    spelt = pc.replace_substring_regex(spelt, "[-./, ]+", "-")
    for formats in _READINGS:
        reading = pc.add(_parse(spelt, formats).take(rows), since_midnight)
        if reading.null_count == 0:
            yield reading


def _since_midnight(
    times: pa.ChunkedArray, halves: pa.ChunkedArray, zones: pa.ChunkedArray
) -> pa.ChunkedArray:
    def filled(cells: pa.ChunkedArray, default: str) -> pa.ChunkedArray:
        return pc.if_else(pc.equal(cells, ""), default, cells)

    joined = pc.binary_join_element_wise(filled(times, "0:00"), halves, filled(zones, "+0000"), "")
    written, rows = Column("", joined).distinct()
    on_one_day = pc.binary_join_element_wise("1970-01-01", written.cells, " ")
    moments = _parse(on_one_day, [f"%Y-%m-%d {clock}%z" for clock in _CLOCKS])
    return moments.cast(pa.int64()).cast(pa.duration(_MOMENT.unit)).take(rows)


def _parse(cells: pa.ChunkedArray, formats: Sequence[str]) -> pa.ChunkedArray:
    """Null where no format fits."""
    first, last = _YEARS
    readings = []
    for spelling in formats:
        moments = pc.strptime(cells, spelling, _MOMENT.unit, error_is_null=True).cast(_MOMENT)
        years = pc.year(moments)
        is_likely = pc.and_(pc.greater_equal(years, first), pc.less_equal(years, last))
        readings.append(pc.if_else(is_likely, moments, None))
    return pc.coalesce(*readings)
