from contextlib import closing

import pytest

from grader.sandbox import Limits, Sandbox, Stop, Stopped
from tests.grader.sandbox.trial import RUNNING

RUN = f"{RUNNING}:run"


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox([RUNNING, "pandas", "sklearn.ensemble"])) as sandbox:
        yield sandbox


def test_n_jobs_runs_in_the_one_process_without_a_warning(sandbox):
    source = """
import threadpoolctl
from sklearn.datasets import make_blobs
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
X, y = make_blobs(60, centers=[[0, 0], [9, 9]], random_state=0)
forest = RandomForestClassifier(3, n_jobs=-1)
searches = [GridSearchCV(forest, {"max_depth": [1, 2]}, n_jobs=n) for n in (-1, 4)]
reply = {
    "scores": [search.fit(X, y).score(X, y) for search in searches],
    "threads": sorted({pool["num_threads"] for pool in threadpoolctl.threadpool_info()}),
}
"""
    with sandbox.job(Limits()) as job:
        assert job.call(RUN, source=source) == {"scores": [1, 1], "threads": [1]}
        assert job.output == ""


def test_libraries_that_were_not_preloaded_import_and_work(sandbox):
    source = """
import lzma, sqlite3, ssl, pandas, scipy.signal, scipy.stats
import matplotlib.pyplot as plt
plt.title("loss")
plt.savefig("loss.png")
scipy.stats.qmc.Sobol(2).random(2)  # reads a file that is not code
reply = {"hour": pandas.Timestamp("2020-01-01", tz="UTC").tz_convert("Asia/Tokyo").hour}
"""
    with sandbox.job(Limits()) as job:
        assert job.call(RUN, source=source) == {"hour": 9}
        assert job.output == ""


def test_a_bundled_data_set_does_not_load(sandbox):
    source = "from sklearn.datasets import load_diabetes; load_diabetes()"
    exec(source)
    with sandbox.job(Limits()) as job:
        assert job.call(f"{RUNNING}:attempt", source=source) == {"outcome": "refused"}


LOADED = """
import ctypes, numpy, threadpoolctl
def loaded(name):
    paths = [pool["filepath"] for pool in threadpoolctl.threadpool_info()]
    return ctypes.CDLL(next(path for path in paths if name in path))
"""


@pytest.mark.parametrize(
    ("source", "last_words"),
    [
        ("numpy.ones(10**8)", "MemoryError"),
        # The buffer that each further thread of a matrix product asks for.
        ("[loaded('scipy.libs').blas_memory_alloc(0) for _ in range(4)]", "OpenBLAS"),
        ("ctypes.CDLL('libstdc++.so.6')._Znwm(10**9)  # operator new", "bad_alloc"),
        ("loaded('libgomp').GOMP_parallel(None, None, 64, 0)", "libgomp"),
    ],
    ids=["numpy", "OpenBLAS", "C++", "OpenMP"],
)
def test_native_code_that_cannot_allocate_is_out_of_memory(sandbox, source, last_words):
    with sandbox.job(Limits(memory=10_000_000)) as job, pytest.raises(Stopped) as stopped:
        job.call(RUN, source=LOADED + source)
    assert stopped.value.reason is Stop.MEMORY
    assert last_words in job.output


def test_a_library_in_a_further_environment_imports(new_sandbox, tmp_path, monkeypatch):
    for folder, module in (("site-packages", "booster"), ("checkout", "solutions")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{module}.py").write_text("reply = {'imported': True}")
        monkeypatch.syspath_prepend(tmp_path / folder)
    with new_sandbox().job(Limits()) as job:
        assert job.call(RUN, source="from booster import reply") == {"imported": True}
        source = f"open('{tmp_path}/checkout/solutions.py')"
        assert job.call(f"{RUNNING}:attempt", source=source) == {"outcome": "refused"}
