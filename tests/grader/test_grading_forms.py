"""However a file of right predictions was saved, every row is scored as right."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from tests.grader.building import (
    IDS,
    LABELS,
    NUMBERS,
    SHUFFLED,
    SPECIES,
    challenge,
    lines,
    scored,
    workbook,
    zipped,
)


def savetxt(values, **options):
    buffer = io.BytesIO()
    np.savetxt(buffer, values, **options)
    return buffer.getvalue()


def layouts(values):
    """Each form, with a part of the note it must get. None stands for no note at all."""
    frame = pd.DataFrame({"id": IDS, "target": values})
    mixed = frame.iloc[SHUFFLED]
    clean = lines("id,target", "{},{}", IDS, values)
    rows = [["id", "target"], *zip(IDS, values, strict=True)]
    from_one = [row + 1 for row in IDS]
    forms = {
        "clean": (clean, None),
        "shuffled": (mixed.to_csv(index=False), None),
        "swapped": (mixed[["target", "id"]].to_csv(index=False), None),
        "pandas index": (mixed.reset_index(drop=True).to_csv(), None),
        "index read back": (lines("Unnamed: 0,id,target", "{},{},{}", SHUFFLED, IDS, values), None),
        "two indexes": (lines(",Unnamed: 0,id,p", "{0},{0},{0},{1}", IDS, values), '"p"'),
        "id twice": (lines("id,id,target", "{0},{0},{1}", IDS, values), None),
        "write.csv": (lines('"","id","target"', '"{}",{},"{}"', from_one, IDS, values), None),
        "write.csv of a vector": (lines('"","x"', '"{}",{}', from_one, values), "order"),
        "write.table": (lines('"id" "target"', '"{}" {} {}', from_one, IDS, values), None),
        "respelt header": (lines("I.D., TARGET", "{}, {}", IDS, values), None),
        "another name": (lines("id,prediction", "{},{}", IDS, values), '"prediction"'),
        "named 0": (lines("id,0", "{},{}", IDS, values), '"0"'),
        "unnamed prediction": (lines("id,", "{},{}", IDS, values), None),
        "ids by another name": (lines("key,target", "{},{}", mixed.id, mixed.target), '"key"'),
        "whole test table": (lines("id,age,target", "{},40,{}", IDS, values), None),
        "test table, renamed": (lines("id,age,guess", "{},40,{}", IDS, values), '"guess"'),
        "test table, no ids": (lines("age,target", "40,{}", values), "order"),
        "a column of its own": (lines("id,bmi,target", "{},7,{}", IDS, values), 'out "bmi"'),
        "no header": (mixed.to_csv(index=False, header=False), "no header"),
        "no header, swapped": (lines(None, "{},{}", mixed.target, mixed.id), "no header"),
        "values alone": (lines(None, "{}", values), "order"),
        "values under a name": (lines("target", "{}", values), "order"),
        "values under a title": (lines("My run\n\ntarget", "{}", values), "order"),
        "values under 0": (pd.Series(values).to_csv(index=False), "order"),
        "series": (pd.Series(values).to_csv(), "test ids"),
        "sorted series": (pd.Series(values).sort_values().to_csv(), "test ids"),
        "index from 100": (lines(",target", "{},{}", range(100, 112), values), "order"),
        "index reset": (mixed[["target"]].reset_index().to_csv(), '"index"'),
        "rows numbered": (lines("row,p", "{},{}", from_one, values), "order"),
        "lines in one cell": (lines('"id,target"', '"{},{}"', IDS, values), "one cell"),
        "numbered columns": (lines("0,1", "{},{}", mixed.id, mixed.target), "test ids"),
        "float ids": (lines("id,target", "{}.0,{}", IDS, values), None),
        "padded ids": (lines("id,target", "{:03},{}", IDS, values), None),
        "semicolons": (lines("id;target", "{};{}", IDS, values), None),
        "tabs": (lines("id\ttarget", "{}\t{}", IDS, values), None),
        "bars": (lines("id|target", "{}|{}", IDS, values), None),
        "spaces": (lines("id target", "{} {}", IDS, values), None),
        "aligned": (frame.to_string(index=False), None),
        "sep line": (lines("sep=;\nid;target", "{};{}", IDS, values, end="\r\n"), None),
        "byte-order mark": (clean.decode().encode("utf-8-sig"), None),
        "utf-16": (clean.decode().replace(",", "\t").encode("utf-16"), None),
        "crlf": (clean.replace(b"\n", b"\r\n"), None),
        "doubled cr": (clean.replace(b"\n", b"\r\r\n"), None),
        "cr": (clean.replace(b"\n", b"\r"), None),
        "no last newline": (clean.rstrip(), None),
        "empty rows": (b"\n\n" + clean.replace(b"\n3,", b"\n,\n \n\n3,") + b",\n,,,\n", None),
        "empty columns": (lines(",id,,target,,", ",{},,{},,", IDS, values), None),
        "trailing commas": (lines("id,target", "{},{},", IDS, values), None),
        "title": (b"My predictions\n\n" + clean, "Skipped 1 line"),
        "padded title": (b"Run 3,\nMade on,2024-05-01\n,\n" + clean, "Skipped 2 lines"),
        "gz": (gzip.compress(clean, mtime=0), None),
        "zip": (zipped({"out/p.csv": clean, "__MACOSX/out/._p.csv": b"\0", ".DS_Store": ""}), None),
        "zip with a readme": (zipped({"p.csv": clean, "README.md": "Hello"}), None),
        "xlsx": (workbook(rows), None),
        "xlsx with a title": (workbook([["Run"], [], *([None, *r] for r in rows)]), "Skipped"),
        "xlsx, second sheet": (workbook([["About"]], rows), "several sheets"),
        "zipped xlsx": (zipped({"p.xlsx": workbook(rows)}), None),
        "parquet": (frame.to_parquet(), None),
        "parquet with an index": (mixed.to_parquet(), None),
        "parquet indexed by id": (mixed.set_index("id").to_parquet(), None),
        "parquet, range of ids": (frame.set_index("id")[::-1].to_parquet(), None),
        "parquet, sorted series": (mixed[["target"]].to_parquet(), "test ids"),
    }
    return {
        name: (raw.encode() if isinstance(raw, str) else raw, note)
        for name, (raw, note) in forms.items()
    }


def numpy_forms(values):
    pairs = np.c_[IDS, values][SHUFFLED]
    return {
        "savetxt": (savetxt(values), "order"),
        "savetxt of pairs": (savetxt(pairs), "test ids"),
        "savetxt with a header": (savetxt(pairs, header="id target"), None),
        "savetxt with commas": (savetxt(pairs, header="id,target", delimiter=","), None),
        "five decimals": (lines(None, "{:.5f}", values), "order"),
    }


COMMAS = [f"{number:g}".replace(".", ",") for number in NUMBERS]
GERMAN = [f"{n:,.3f}".translate(str.maketrans(",.", ".,")) for n in NUMBERS]
CASES = {
    "labels": layouts(LABELS)
    | numpy_forms(LABELS)
    | {
        "floats": (lines("id,target", "{},{:.1f}", IDS, LABELS), None),
        "floats with commas": (lines("id;target", "{};{},0", IDS, LABELS), None),
        "booleans": (lines("id,target", "{},{}", IDS, map(bool, LABELS)), None),
        "with probabilities": (lines("id,target,pred_p", "{},{},0.3", IDS, LABELS), "pred_p"),
    },
    "species": layouts(SPECIES)
    | {
        "loose": (lines("id,target", "{}, {} ", IDS, map(str.lower, SPECIES)), None),
        "quotes after spaces": (lines('"id", "target"', '{}, "{}"', IDS, SPECIES), None),
        "windows": (lines("id,target", "{},{}", IDS, SPECIES).decode().encode("cp1252"), "1252"),
    },
    "numbers": layouts(NUMBERS)
    | numpy_forms(NUMBERS)
    | {
        "decimal commas": (lines("id;target", "{};{}", IDS, COMMAS), "decimal"),
        "quoted commas": (lines("id,target", '{},"{}"', IDS, COMMAS), "decimal"),
        "commas, no header": (lines(None, "{};{}", IDS, COMMAS), "decimal"),
        "commas alone": (lines(None, "{}", COMMAS), "decimal"),
        "commas under a name": (lines("target", "{}", COMMAS), "decimal"),
        "commas in every line": (lines(None, "{}", GERMAN), "decimal"),
        "thousands": (lines("id,target", '{},"{:,}"', IDS, NUMBERS), "thousands"),
        "german thousands": (lines("id;target", "{};{}", IDS, GERMAN), "decimal"),
    },
}
SOLUTIONS = {
    "labels": (challenge(LABELS, "accuracy"), {"accuracy": 1}),
    "species": (challenge(SPECIES, "accuracy"), {"accuracy": 1}),
    "numbers": (challenge(NUMBERS, "mae", task="regression"), {"mae": 0}),
}


@pytest.mark.parametrize(("kind", "form"), [(k, form) for k in CASES for form in CASES[k]])
def test_form_scores_as_the_clean_file(kind, form):
    solution, perfect = SOLUTIONS[kind]
    raw, note = CASES[kind][form]
    outcome = scored(solution, raw)
    assert outcome.public == outcome.private == perfect
    assert note in " ".join(outcome.notes) if note else outcome.notes == ()


@pytest.mark.parametrize(
    ("truth", "written"),
    [
        (["class a", "class b"], ["class a", "class b"]),
        (["TRUE", "FALSE"], ["True", "false"]),
        (["True", "False"], ["1", "0"]),
        (["NA", "None"], ["NA", "None"]),
        (["007", "7"], ["007", "7"]),
        (["1.5", "2.5"], ["1.50", "2,5"]),
        (["yes", "Yes"], ["yes", "Yes"]),
        (["é", "e"], ["e\u0301", "e"]),
        (["target", "other"], ["target", "other"]),
    ],
)
@pytest.mark.parametrize(("header", "row"), [("id;target", "{0};{1}"), (None, "{1}")])
def test_labels_are_compared_by_what_they_mean(truth, written, header, row):
    outcome = scored(challenge(truth * 6, "accuracy"), lines(header, row, IDS, written * 6))
    assert outcome.public == outcome.private == {"accuracy": 1}


DAYS = pd.date_range("2024-01-08", periods=12)


@pytest.mark.parametrize(
    ("ids", "written"),
    [
        ([f"{row:04}_01" for row in IDS], None),
        ([f"{'0' * row}7" for row in IDS], None),
        ([2**60 + row for row in IDS], None),
        ([10**30 + row for row in IDS], None),
        (["NA", "None", "nan", *"abcdefghi"], None),
        ([f"{row:03}" for row in IDS], IDS),
        ([f"row_{row}" for row in IDS], [f" ROW_{row} " for row in IDS]),
        ([row * 1001 for row in IDS], [f'"{row * 1001:,}"' for row in IDS]),
        (IDS, [f"{row:.3f}" for row in IDS]),
        (DAYS.strftime("%Y-%m-%d"), DAYS.strftime("%d.%m.%Y")),
        (DAYS.strftime("%Y-%m-%d"), DAYS.strftime("%m/%d/%y")),
        (DAYS.strftime("%Y-%m-%d"), DAYS.strftime("%Y-%m-%dT%H:%M:%S")),
    ],
)
def test_ids_are_matched_however_they_look(ids, written):
    solution = challenge(NUMBERS, "mae", task="regression", ids=list(ids))
    written = list(ids if written is None else written)
    outcome = scored(solution, lines("id,target", "{},{}", written[::-1], NUMBERS[::-1]))
    assert outcome.public == outcome.private == {"mae": 0}


@pytest.mark.parametrize("header", ["Passenger.ID,survived", "id,Survived", "passenger id,y"])
def test_the_challenges_own_names_may_be_respelt(header):
    ids = [892 + row for row in IDS]
    solution = challenge(LABELS, "accuracy", ids=ids, header=("PassengerId", "Survived"))
    assert scored(solution, lines(header, "{},{}", ids[::-1], LABELS[::-1])).public["accuracy"] == 1


@pytest.mark.parametrize("header", [",0", None])
def test_an_index_from_zero_numbers_rows_whose_ids_start_elsewhere(header):
    solution = challenge(LABELS, "accuracy", ids=[892 + row for row in IDS])
    outcome = scored(solution, lines(header, "{},{}", IDS, LABELS))
    assert outcome.public == {"accuracy": 1}
    assert "order" in " ".join(outcome.notes)
