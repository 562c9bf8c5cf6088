"""A file that cannot be scored for certain is refused, with the cause."""

import pickle

import pandas as pd
import pytest

from tests.grader.building import (
    IDS,
    LABELS,
    NUMBERS,
    SHUFFLED,
    TRAIN_ROWS,
    challenge,
    lines,
    refusal,
    zipped,
)

CLASSIFICATION = challenge(LABELS, "accuracy")
REGRESSION = challenge(NUMBERS, "rmse", task="regression")


def with_ids(ids, header="id,target"):
    return lines(header, "{},1", ids)


def with_value(value, row=4):
    return lines("id,target", "{},{}", IDS, [value if place == row else 1 for place in IDS])


EITHER_TASK = {
    "missing ids": (with_ids(IDS[:-2]), "10 rows", "has 12", "2 ids are missing (first: 10, 11)"),
    "repeated id": (with_ids([*IDS, 3]), "1 id is repeated (first: 3)"),
    "repeated in place": (with_ids([3, *IDS[1:]]), "missing (first: 0)", "repeated (first: 3)"),
    "unknown id": (with_ids([*IDS, "total"]), "1 id is unknown (first: total)"),
    "fractional id": (with_ids([0.5, *IDS[1:]]), "unknown (first: 0.5)"),
    "ids from 1": (with_ids(range(1, 13)), "ids run from 1, expected from 0"),
    "no header, repeated id": (with_ids([3, *IDS[1:]], None), "repeated (first: 3)"),
    "training set": (with_ids(range(TRAIN_ROWS)), "20 rows", "looks like the training set"),
    "training set, no ids": (b"1\n" * TRAIN_ROWS, "20 rows", "looks like the training set"),
    "one row short": (b"target\n" + b"1\n" * 11, "11 rows", "has 12"),
    "one row over": (b"1\n" * 13, "13 rows", "has 12"),
    "header alone": (b"id,target\n", "0 rows"),
    "empty value": (with_value(""), "1 value is empty, NaN or infinite", "id: 4"),
    "nan": (with_value("nan"), "1 value is empty, NaN or infinite", "id: 4"),
    "R's NA": (with_value("NA"), "empty, NaN or infinite"),
    "Excel's error": (with_value("#DIV/0!"), "empty, NaN or infinite"),
    "infinite": (with_value("-inf"), "empty, NaN or infinite"),
    "nan without ids": (b"1\nnan\n" + b"1\n" * 10, "first rows: 2"),
    "nan in the first line": (b"nan\n" + b"1\n" * 11, "first rows: 1"),
    "open quote": (with_value('"1'), "Row 5", "never closed"),
    "other ids": (
        with_ids([100 + row for row in SHUFFLED], "ImageId,target"),
        "12 ids are unknown",
    ),
    "all empty": (lines("id,target", "{},", IDS), "12 values are empty"),
    "list": (with_value("[1]"), '"[1]"', "Flatten"),
    "tensor": (with_value("tensor(0.3)"), "Flatten"),
    "numpy scalar": (with_value("np.int64(1)"), "Flatten"),
    "lists alone": (b"[1]\n" * 12, "Flatten"),
    "lists in parquet": (pd.DataFrame({"id": IDS, "p": [[1]] * 12}).to_parquet(), "Flatten"),
    "two candidates": (lines("id,tree,forest", "{},0,1", IDS), '"tree", "forest"', '"target"'),
    "beside the sample's": (lines("id,target,pred", "{},0,1", IDS), '"target", "pred"'),
    "target twice": (lines("id,target,target", "{},0,1", IDS), "More than one column"),
    "two id columns": (lines("id,id,target", "{},{},1", IDS, SHUFFLED), "Two different columns"),
    "ids alone": (lines("id", "{}", IDS), "No predictions were found"),
    "bare ids": (lines(None, "{}", IDS), "No predictions were found"),
    "index and ids": (lines(",id", "{0},{0}", IDS), "No predictions were found"),
    "the test file": (lines("id,age", "{},1", IDS), "No predictions were found", '"age"'),
    "a feature alone": (lines("age", "{}", LABELS), "No predictions were found"),
    "foreign index": (with_ids([100 + row for row in SHUFFLED], ",target"), "order", "in doubt"),
    "foreign ids": (with_ids([100 + row for row in SHUFFLED], None), "neither the test ids"),
    "short row": (with_ids(IDS).replace(b"\n4,1", b"\n4"), "Row 5", "1 value"),
    "short row, no header": (with_ids(IDS, None).replace(b"\n4,1", b"\n4"), "1 value"),
    "bare decimal commas": (lines("id,target", "{},1,5", IDS), "3 values", "decimal comma"),
    "empty file": (b"", "empty"),
    "only blanks": (b"\xef\xbb\xbf \r\n,,\r\n", "empty"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
    "pdf": (b"%PDF-1.7\n", "a PDF"),
    "web page": (b"\n<!DOCTYPE html><html>", "a web page"),
    "notebook": (b'{\n "cells": []}', "a notebook"),
    "json": (b'[{"id": 0, "target": 1}]', "JSON"),
    "pickle": (pickle.dumps(LABELS), "a pickle"),
    "binary": (bytes(range(256)), "CSV UTF-8"),
    "word": (zipped({"word/document.xml": ""}), "a Word document"),
    "two tables": (zipped({"a.csv": "1", "b.csv": "1"}), '"a.csv", "b.csv"'),
    "empty zip": (zipped({}), "empty"),
    "cut zip": (zipped({"a.csv": "1"})[:-9], "damaged"),
}


@pytest.mark.parametrize("solution", [CLASSIFICATION, REGRESSION], ids=["labels", "numbers"])
@pytest.mark.parametrize("form", EITHER_TASK)
def test_fault_is_named(solution, form):
    raw, *parts = EITHER_TASK[form]
    message = refusal(solution, raw)
    assert [part for part in parts if part not in message] == [], message


@pytest.mark.parametrize(
    ("solution", "raw", "part"),
    [
        (CLASSIFICATION, with_value(0.73), "Use predict, not predict_proba"),
        (CLASSIFICATION, with_value(-1.5), "Use predict, not predict_proba"),
        (CLASSIFICATION, b"0.2\n0.7\n" * 6, "Use predict, not predict_proba"),
        (CLASSIFICATION, lines("id,0,1", "{},0.2,0.8", IDS), "not predict_proba"),
        (CLASSIFICATION, with_value(2), '"2" is no class of the training data'),
        (CLASSIFICATION, with_value("maybe"), '"0", "1"'),
        (challenge(["ab", "AB"] * 6, "accuracy"), b"target\n" + b"Ab\n" * 12, '"Ab" is no class'),
        (challenge([1, 2] * 6, "accuracy"), with_value(True), "is no class"),
        (challenge(["a", "b"] * 6, "accuracy"), b"0\n" + b"a\n" * 11, "11 rows"),
        (REGRESSION, with_value("12 kg"), '"12 kg"'),
        (REGRESSION, with_value("1e200"), "diverged"),
        (REGRESSION, with_value('"1,234"'), 'could be "1.234" or "1234"'),
        (REGRESSION, lines("id;target", "{};{}", IDS, ["1,5", "2.5"] * 6), "one decimal mark"),
    ],
)
def test_values_that_do_not_suit_the_task(solution, raw, part):
    assert part in refusal(solution, raw)


def test_an_index_that_could_be_the_ids_has_two_readings():
    solution = challenge(LABELS, "accuracy", ids=SHUFFLED)
    assert "two readings" in refusal(solution, lines(",0", "{},{}", IDS, LABELS))


def test_a_few_bare_pairs_could_be_decimal_numbers():
    solution = challenge([1, 2, 3], "mae", task="regression", ids=[0, 1, 2], usage="Public")
    assert "decimal comma" in refusal(solution, b"0,5\n1,5\n2,5\n")


def test_dates_that_fit_both_ways_are_refused():
    solution = challenge([1, 0], "accuracy", ids=["2024-01-02", "2024-02-01"], usage="Public")
    assert "day first" in refusal(solution, b"id,target\n01/02/2024,1\n02/01/2024,0\n")


def test_a_message_stays_short_whatever_the_file_holds():
    assert len(refusal(CLASSIFICATION, with_value("x" * 50_000))) < 300
