"""Whatever is uploaded, there is an outcome."""

import gzip
import math

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.grading import grade
from grader.outcomes import Rejected
from tests.grader.building import IDS, LABELS, NUMBERS, SPECIES, challenge, lines, workbook, zipped

DAYS = [f"2024-01-{row + 1:02}" for row in IDS]
SOLUTIONS = [
    challenge(LABELS, "f1_macro"),
    challenge(LABELS, "log_loss", ids=DAYS),
    challenge(SPECIES, "roc_auc"),
    challenge(NUMBERS, "rmsle", "r2", task="regression"),
    challenge(LABELS, "ari", task="clustering"),
]
CLEAN = lines("id,target", "{},{}", IDS, LABELS)
FILES = [
    CLEAN,
    lines(None, "{}", LABELS),
    lines(None, "{};{},5", IDS, LABELS),
    lines("id target", "{} {}", DAYS, LABELS),
    lines(",Gentoo,Adélie,Chinstrap", "{},0.2,0.3,0.5", IDS),
    gzip.compress(CLEAN, mtime=0),
    zipped({"p.csv": CLEAN}),
    workbook([["id", "target"], *zip(IDS, LABELS, strict=True)]),
    pd.DataFrame({"id": IDS, "target": SPECIES}).to_parquet(compression=None),
]
TOKENS = [
    *"01,;|.\t \r\n\"'\\-é٣\ufeff\x1f\u2028",
    "id",
    "target",
    "nan",
    "1e999",
    "9" * 30,
    "sep=;",
]
PIECES = st.binary(max_size=4) | st.sampled_from(TOKENS).map(str.encode)


@st.composite
def damaged(draw):
    raw = draw(st.sampled_from(FILES))
    for _ in range(draw(st.integers(1, 4))):
        start, piece = draw(st.integers(0, len(raw))), draw(PIECES)
        raw = raw[:start] + piece + raw[start + draw(st.sampled_from([0, len(piece), 9])) :]
    return raw


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.sampled_from(SOLUTIONS), damaged() | st.lists(PIECES, max_size=30).map(b"".join))
def test_any_bytes_are_scored_or_rejected(solution, raw):
    outcome = grade(solution, raw)
    if isinstance(outcome, Rejected):
        assert outcome.message.isprintable()
        assert outcome.message.endswith(".")
    else:
        assert all(value is None or math.isfinite(value) for value in outcome.public.values())
        assert not outcome.private_fault.startswith("Scoring")
