import subprocess
import sys

ALL_AT_ONCE = """
import sys
from concurrent.futures import ThreadPoolExecutor
import numpy as np
from challenges.builtin import BUILTINS

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(4) as pool:
    slugs = "spiral", "page-views", "blobs", "cpu-load"
    print(len(list(pool.map(lambda slug: BUILTINS[slug](np.random.default_rng(0)), slugs))))
"""


def test_threads_may_all_be_the_first_to_need_scikit_learn():
    done = subprocess.run([sys.executable, "-c", ALL_AT_ONCE], capture_output=True, text=True)
    assert done.stdout == "4\n", done.stderr
