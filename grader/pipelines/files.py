"""Which files are pipelines."""

from grader.usercode import NOTEBOOK, SOURCE

SKOPS = ".skops"
SUFFIXES = (SOURCE, NOTEBOOK, SKOPS, ".joblib", ".pkl", ".pickle")
SIZE_LIMIT = 50_000_000


def is_pipeline(filename: str) -> bool:
    return filename.lower().endswith(SUFFIXES)
