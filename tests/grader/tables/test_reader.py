from datetime import date

import numpy as np
import pandas as pd
import pytest

from grader.outcomes import InputError
from grader.tables.reader import read_table
from grader.tables.table import column_of
from grader.tables.writer import write_csv
from tests.grader.building import workbook

AWKWARD = ['Smith, "Jo"', "two\nlines", " padded ", "a;b", "", "007", "Zoë", "NA"]


def cells(table):
    return {column.name: column.cells.to_pylist() for column in table.columns}


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_kept_as_written(separator, encoding):
    given = {"número": [str(row) for row in range(8)], "home town": AWKWARD}
    raw = pd.DataFrame(given).to_csv(index=False, sep=separator).encode(encoding)
    assert cells(read_table(raw)) == given


def test_what_is_written_is_read_back():
    given = {"id": [str(row) for row in range(8)], "a, b": AWKWARD}
    assert cells(read_table(write_csv([column_of(*pair) for pair in given.items()]))) == given


@pytest.mark.parametrize("word", ["café", "猫", "кошка", "قطة", "🐈", "µg/m³ ±5°", "½ ¾ § ¶"])
def test_utf8_is_read_in_any_script(word):
    table = read_table(f"id,name\n0,{word}\n1,{word}\n".encode())
    assert (cells(table)["name"], table.notes) == ([word, word], ())


@pytest.mark.parametrize(
    "title", ["Survey\n", "Survey,,\n,,\n", "Survey, spring\n\n", "# made by R\n# in May\n"]
)
def test_a_title_is_skipped_without_a_known_name(title):
    table = read_table(f"{title}a,b,c\n1,2,3\n4,5,6\n7,8,9\n".encode())
    assert (table.names, len(table)) == (("a", "b", "c"), 3)
    assert "above the table" in table.notes[0]


def test_a_full_width_title_ends_where_the_ids_are_named():
    assert read_table(b"Run 3, by Jo\nid,y\n0,1\n1,0\n").names == ("id", "y")


def test_a_lone_column_of_ids_is_not_split():
    table = read_table(b"time\n2024-05-01 10:00\n2024-05-01 11:00\n", id_column="time")
    assert cells(table) == {"time": ["2024-05-01 10:00", "2024-05-01 11:00"]}


def test_prose_does_not_decide_the_separator():
    words = np.array(["so", "good;", "it's", "a", "fox,", "the"])
    rng = np.random.default_rng(0)
    for _ in range(20):
        given = {"id": list("0123"), "my text": [" ".join(rng.choice(words, 20)) for _ in "0123"]}
        assert cells(read_table(pd.DataFrame(given).to_csv(index=False).encode())) == given


def test_a_row_of_data_that_says_id_is_no_header():
    table = read_table(b"city,state\nAustin,TX\nBoise,ID\nReno,NV\n")
    assert (table.names, len(table)) == (("city", "state"), 3)


def test_quoted_newlines_survive_in_a_file_of_many_blocks():
    table = read_table(b"id,text\n" + b'1,"one\ntwo, three"\n' * 120_000)
    assert len(table) == 120_000
    assert table.columns[1].cells.unique().to_pylist() == ["one\ntwo, three"]


def test_typed_cells_become_text():
    raw = workbook([["day", "n", "x", "ok"], [date(2024, 3, 1), 3, 0.1, True], [None, 4]])
    assert cells(read_table(raw)) == {
        "day": ["2024-03-01", ""],
        "n": ["3", "4"],
        "x": ["0.1", ""],
        "ok": ["True", ""],
    }


def test_parquet_text_that_is_no_utf8_is_refused():
    raw = pd.DataFrame({"x": ["word"]}).to_parquet(compression=None)
    with pytest.raises(InputError, match="damaged"):
        read_table(raw.replace(b"word", b"wor\x80"))


def test_parquet_types_become_text():
    frame = pd.DataFrame(
        {
            "when": pd.to_datetime(["2024-03-01 10:00", None]),
            "kind": pd.Categorical(["a", "b"]),
            "x": [0.1, None],
        }
    )
    assert cells(read_table(frame.to_parquet())) == {
        "when": ["2024-03-01 10:00:00", ""],
        "kind": ["a", "b"],
        "x": ["0.1", ""],
    }
