"""Which of a competition's other files students may have. In doubt, they may not."""

import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grader.bundles.kaggle.roles import TABLE_SUFFIX
from grader.bundles.names import ATTACHMENTS, MANIFEST
from grader.bundles.text import read_text
from grader.matching.ids import Ids
from grader.outcomes import InputError
from grader.sources import PRIVATE, PUBLIC, Sources
from grader.tables.reader import read_table
from grader.tables.table import Table, name_key
from grader.wording import listing

# These bound the time that looking takes, however far each file unpacks.
MOST_EXTRAS = 20
LARGEST_EXTRA = 20_000_000

_TELLING_NAME = re.compile(
    r"solution|answer|label|truth|target|submi|predict|private|secret|hidden|usage|key$"
    r"|(test|train)$|^(test|train)"
)
_PROSE = re.compile(r"(?i)\.(txt|md|rst|names)$|^[^.]+$")
_PICTURE = re.compile(r"(?i)\.(png|jpe?g|gif|webp)$")
_WORD_BREAK = re.compile(r"""[\s,;:|"'()\[\]{}=]+""")
_MANY = 0.5


def sort_extras(files: Mapping[str, bytes], sources: Sources) -> tuple[dict[str, bytes], list[str]]:
    """The attachments, and notes on the files that were left out."""
    attachments: dict[str, bytes] = {}
    left_out: dict[str, list[str]] = {}
    looked_at = 0
    for name in sorted(files):
        if not (doubt := _doubt_by_name(name)):
            looked_at += 1
            too_many = f"only {MOST_EXTRAS} extra files are checked for answers"
            doubt = too_many if looked_at > MOST_EXTRAS else _doubt(name, files[name], sources)
        if doubt:
            left_out.setdefault(doubt, []).append(name)
        else:
            attachments[name] = files[name]
    notes = [f"Left out {listing(names)}: {doubt}." for doubt, names in left_out.items()]
    if notes:
        notes.append(
            "To give students a file that was left out, add it to the challenge afterwards, or "
            f"put it into {ATTACHMENTS} beside a {MANIFEST}."
        )
    return attachments, notes


def _doubt_by_name(name: str) -> str:
    if "/" in name:
        return "files in folders are not taken"
    if _TELLING_NAME.search(name_key(name.partition(".")[0])):
        return "such a name suggests answers, or another copy of the data"
    if not any(kind.search(name) for kind in (TABLE_SUFFIX, _PROSE, _PICTURE)):
        return "code, notebooks and documents of this kind cannot be checked for answers"
    return ""


def _doubt(name: str, raw: bytes, sources: Sources) -> str:
    if _PICTURE.search(name):
        return ""
    try:
        if TABLE_SUFFIX.search(name):
            suspect = _table_is_suspect(read_table(raw, LARGEST_EXTRA), sources)
        elif len(raw) <= LARGEST_EXTRA:
            suspect = _prose_is_suspect(read_text(raw, name), sources)
        else:
            return "too large to check for answers"
    except InputError:
        return "unreadable, or too large to check for answers"
    return "the content may hold answers" if suspect else ""


def _table_is_suspect(table: Table, sources: Sources) -> bool:
    """Answers are of use only if they can be matched: by id, by order or by features."""
    assert sources.test is not None
    ids = Ids(sources.ids)
    features = {column.key for column in sources.test.columns} - {sources.ids.key}
    shared = features & {column.key for column in table.columns}
    return (
        any(column.key in (sources.target.key, sources.ids.key) for column in table.columns)
        or _counts_test_rows(len(table), sources)
        or len(shared) > max(1, _MANY * len(features))
        or any(ids.found(ids.locate(c)).sum() >= _smallest_part(sources) for c in table.columns)
    )


def _prose_is_suspect(text: str, sources: Sources) -> bool:
    """A description names each class a few times, and a list of answers does so for each row."""
    words = pa.array(_WORD_BREAK.split(text.casefold()))
    cells = pc.utf8_lower(sources.target.trimmed().combine_chunks())
    answers = pc.list_element(pc.utf8_split_whitespace(cells), 0)
    mentions = pc.sum(pc.is_in(words, value_set=answers)).as_py()
    if mentions >= _MANY * len(sources.ids):
        return True
    lines = [line for line in text.split("\n") if line.strip()]
    listed = [line for line in lines if len(_WORD_BREAK.split(line.strip())) <= 3]
    return _counts_test_rows(len(listed), sources) and len(listed) > _MANY * len(lines)


def _counts_test_rows(rows: int, sources: Sources) -> bool:
    """Give or take a header."""
    return any(abs(rows - size) <= 1 for size in (len(sources.ids), *_part_sizes(sources)))


def _smallest_part(sources: Sources) -> int:
    return min(_part_sizes(sources))


def _part_sizes(sources: Sources) -> list[int]:
    sizes = (int(np.count_nonzero(sources.usage == part)) for part in (PUBLIC, PRIVATE))
    return [size for size in sizes if size]
