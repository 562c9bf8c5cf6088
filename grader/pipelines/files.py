"""Which files are pipelines."""

SOURCE, NOTEBOOK, SKOPS = ".py", ".ipynb", ".skops"
SUFFIXES = (SOURCE, NOTEBOOK, SKOPS, ".joblib", ".pkl", ".pickle")
SIZE_LIMIT = 50_000_000


def is_pipeline(filename: str) -> bool:
    return filename.lower().endswith(SUFFIXES)
