from dataclasses import replace

import numpy as np
import pytest

from grader.outcomes import InputError
from grader.tables.numbers import read_numbers
from grader.tables.table import column_of


def numbers(cells, separator=","):
    return read_numbers(replace(column_of("x", cells), separator=separator))


@pytest.mark.parametrize(
    ("cells", "separator", "values", "note"),
    [
        (["1.234", "5"], ",", [1.234, 5], None),
        ([" +1.5 ", "−2", ".5", "1E3", "5."], ",", [1.5, -2, 0.5, 1000, 5], None),
        (["1.5", "", "NA", "#N/A", "-Inf"], ",", [1.5, np.nan, np.nan, np.nan, -np.inf], None),
        (["1,234", "2,5"], ",", [1.234, 2.5], "decimal"),
        (["1,234", "0,125"], "\t", [1.234, 0.125], "decimal"),
        (["1,234", "2.5"], ",", [1234, 2.5], "thousands"),
        (["1,234", "1,234,567"], ",", [1234, 1234567], "thousands"),
        (["1.234", "2,5"], ";", [1234, 2.5], "decimal"),
        (["1.234", "1.234.567"], ";", [1234, 1234567], "thousands"),
        (["1,234", "5"], ";", [1.234, 5], "decimal"),
        (["1.234", "5"], ";", [1.234, 5], "decimal"),
        (["1\u202f234,5", "1,5E-01"], ";", [1234.5, 0.15], "decimal"),
        (["1'234.5", "1 234"], ";", [1234.5, 1234], None),
    ],
)
def test_marks_are_decided_for_the_column(cells, separator, values, note):
    read = numbers(cells, separator)
    np.testing.assert_array_equal(read.values, values)
    assert not read.unreadable.any()
    assert note in read.notes[0] if note else read.notes == ()


@pytest.mark.parametrize("cell", ["1_0", "0x1f", "12,34,56.7", "1.2.3", "5%", "1 2", "٣", "e5"])
def test_what_is_no_number_is_marked(cell):
    assert numbers(["1.5", cell]).unreadable.tolist() == [False, True]


def test_marks_that_could_be_either_are_refused():
    with pytest.raises(InputError, match=r'"1\.234" or "1234"'):
        numbers(["1,234", "987"])
