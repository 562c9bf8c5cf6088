"""Fit a student's model in the sandbox, and score what it predicts.

What runs in the sandbox is in `job/`. The rest runs in the worker and trusts nothing from there.
"""

from grader.pipelines.dataset import Dataset, load_dataset
from grader.pipelines.files import SIZE_LIMIT, SUFFIXES, is_pipeline
from grader.pipelines.installed import libraries
from grader.pipelines.run import Run, Stage, Verdict
from grader.pipelines.running import PRELOAD, run_pipeline

__all__ = [
    "PRELOAD",
    "SIZE_LIMIT",
    "SUFFIXES",
    "Dataset",
    "Run",
    "Stage",
    "Verdict",
    "is_pipeline",
    "libraries",
    "load_dataset",
    "run_pipeline",
]
