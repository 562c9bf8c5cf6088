"""What is read from an instructor's file, and what of it is published."""

import pandas as pd
import pytest

from grader.design.outline import outline
from grader.design.preview import ColumnSummary
from grader.outcomes import InputError
from tests.grader.design.designed import designed, finding, labelled, measurements, parts, suspects


def published(made):
    return pd.concat(parts(made)).drop(columns="id")


def test_the_outline_gives_types_gaps_and_examples():
    raw = b"n,when,kind,who,none\n1.50,3 Jan 2024,a,Ann,\nNA,4 Jan 2024,a,Bo,\n2,,a,Cy,\n"
    assert outline(raw).columns == (
        ColumnSummary("n", "number", 1, ("1.50", "2")),
        ColumnSummary("when", "date", 1, ("3 Jan 2024", "4 Jan 2024")),
        ColumnSummary("kind", "category", 0, ("a",)),
        ColumnSummary("who", "text", 0, ("Ann", "Bo", "Cy")),
        ColumnSummary("none", "empty", 3, ()),
    )


def test_repeated_and_empty_names_are_mended():
    found = outline(b",a,a,a_2,\n0,1,2,3,4\n1,5,6,7,8\n")
    assert [c.name for c in found.columns] == ["unnamed_1", "a", "a_3", "a_2", "unnamed_5"]
    assert len(found.notes) == 3


def test_a_missing_header_is_pointed_out():
    assert "add a line of names" in outline(b"5.1,3.5,setosa\n4.9,3.0,setosa\n").notes[0]
    assert outline(b"0,1,2\n4.9,3.0,7\n").notes == ()


def test_lines_pasted_into_one_column_are_split():
    assert [c.name for c in outline(b'"a,b,c"\n"1,2,3"\n"3,4,5"\n').columns] == [*"abc"]


def test_values_are_published_as_they_were_given():
    table = labelled(classes=("EU", "NA")).assign(
        code=["007", "010", "1e3", ""] * 100,
        price=["1.50", "2.00", "NA", "3", "12345678901234567890"] * 80,
        Größe=['said "no", twice', "é\nè", " padded ", "x;y"] * 100,
    )
    made = designed(table)
    rows = published(made)[table.columns].itertuples(index=False)
    assert sorted(rows) == sorted(table.astype(str).itertuples(index=False))
    assert made.publication.loaded.classes == ("EU", "NA")


@pytest.mark.parametrize(("separator", "marks"), [(",", ",."), (";", ".,")])
def test_other_columns_tell_thousands_from_decimals(separator, marks):
    table = measurements().assign(y=lambda t: (t.y * 1_000).round().astype(int))
    swap = str.maketrans(",.", marks)
    spelt = table.assign(**{n: table[n].map(lambda v: f"{v:,}".translate(swap)) for n in "aby"})
    made = designed(spelt.to_csv(index=False, sep=separator).encode())
    assert made.publication.train == designed(table).publication.train


def test_doubtful_marks_stay_in_a_feature_and_are_refused_in_the_target():
    table = labelled()[["colour", "y"]].assign(n=[f"{1 + n % 9},{n % 50:03}" for n in range(400)])
    assert set(published(designed(table))["n"]) == set(table["n"])
    with pytest.raises(InputError, match="could be"):
        designed(table, "n")


def test_totals_and_footnotes_are_no_rows():
    table = measurements().assign(when=pd.date_range("2024-01-01", periods=400))
    table = table[["when", "a", "y"]]
    clean = table.to_csv(index=False)
    totals = f"Total,{table['a'].sum():.1f},{table['y'].sum():.1f}\n"
    for ending in (totals, "Source: our own,,\n"):
        made = designed((clean + ending).encode())
        assert made.publication.train == designed(clean.encode()).publication.train


def test_a_line_of_units_is_no_row_and_a_line_of_gaps_is():
    header, rows = measurements()[["a", "b", "y"]].to_csv(index=False).split("\n", 1)
    clean = designed(f"{header}\n{rows}".encode())
    with_units = designed(f"{header}\ncm,kg,-\n{rows}".encode())
    assert with_units.publication.train == clean.publication.train
    with_gaps = designed(f"{header}\nNA,NA,NA\n{rows}".encode())
    assert with_gaps.preview.outline.rows == clean.preview.outline.rows + 1


def test_a_kept_id_gets_another_name():
    table = measurements().assign(id=lambda t: t.index + 5_000)
    assert list(suspects(designed(table))) == ["id"]
    made = designed(table, keep=("id",))
    assert sorted(published(made)["original_id"].astype(int)) == list(table["id"])
    assert finding(made, 'published as "original_id"').mended


def test_pandas_index_is_left_out():
    assert list(suspects(designed(measurements().to_csv().encode()))) == ["unnamed_1"]


@pytest.mark.parametrize(("name", "target"), [("Usage", "original_Usage"), ("usage", "usage")])
def test_a_target_may_be_called_usage(name, target):
    made = designed(measurements().rename(columns={"y": name}), name)
    assert made.publication.loaded.target == target


def test_classes_that_may_be_slips_are_pointed_out():
    made = designed(labelled(classes=("Yes", "yes", "no", "?")))
    assert '"?"' in finding(made, "If that means unknown").message
    assert '"Yes", "yes"' in finding(made, "differ only in case").message
