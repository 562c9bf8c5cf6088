import subprocess
import sys
from importlib.metadata import distributions

import sklearn

from grader.pipelines import installed, libraries


def install(folder, name, *requirements):
    lines = [f"Name: {name}", "Version: 1.0", *(f"Requires-Dist: {r}" for r in requirements)]
    (folder / f"{name}-1.0.dist-info").mkdir()
    (folder / f"{name}-1.0.dist-info" / "METADATA").write_text("\n".join(lines))


def test_the_standard_libraries_are_listed_without_the_sites_own():
    found = libraries()
    assert list(found)[:5] == ["Python", "numpy", "pandas", "scipy", "scikit-learn"]
    assert found["scikit-learn"] == sklearn.__version__
    assert not {"django", "celery", "pytest", "pip", "heldout"} & {name.lower() for name in found}


def test_added_libraries_are_listed_without_what_they_brought_along(tmp_path, monkeypatch):
    install(tmp_path, "booster", "numpy", "driver", "arrays", "tensors; extra == 'gpu'")
    install(tmp_path, "arrays", "scipy")
    install(tmp_path, "driver")
    install(tmp_path, "tensors")
    before = libraries()
    beside = [*distributions(), *distributions(path=[str(tmp_path)])]
    monkeypatch.setattr(installed, "distributions", lambda: beside)
    assert libraries.__wrapped__().keys() - before.keys() == {"booster", "arrays", "tensors"}


def test_the_worker_needs_neither_scikit_learn_nor_matplotlib_to_start():
    code = "import sys, grader.pipelines; print({'sklearn', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
