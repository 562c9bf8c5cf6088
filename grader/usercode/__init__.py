"""What pipelines, exercises and custom metrics share: running a source, and telling how it went.

What runs in the sandbox is in `job/`. The rest runs in the worker and trusts nothing from there.
"""

SOURCE, NOTEBOOK = ".py", ".ipynb"
