import textwrap

import pytest

from grader.pipelines import Stage, run_pipeline
from grader.sandbox import Limits
from tests.grader.pipelines.building import builtin, pipeline_sandbox


@pytest.fixture
def run():
    """Runs source text or a file's bytes on a dataset, or on the built-in one of that slug."""

    def run(dataset, file, filename="model.py", stage=Stage.TEST, **limits):
        dataset = builtin(dataset) if isinstance(dataset, str) else dataset
        file = textwrap.dedent(file).encode() if isinstance(file, str) else file
        return run_pipeline(
            pipeline_sandbox(), dataset, file, filename, Limits(**limits), stage=stage
        )

    return run
