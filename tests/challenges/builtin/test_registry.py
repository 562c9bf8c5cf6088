import subprocess
import sys
from itertools import pairwise

import numpy as np

from challenges.builtin import BUILTINS


def test_reading_the_slugs_loads_no_heavy_library():
    code = (
        "import sys, challenges.builtin;print({'django', 'pandas', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_secret_alone_decides_what_is_drawn(slug, installs):
    first, second, *_ = (install.blueprint for install in installs(slug))
    assert first.slug == slug
    assert first == BUILTINS[slug](np.random.default_rng(0))
    assert first.train != second.train
    assert first.solution != second.solution


def test_the_sample_submission_scores(slug, installs):
    install = installs(slug)[0]
    assert np.isfinite(install.scores(install.publication.sample)).all()


def test_baselines_get_every_metric_and_no_remark(slug, installs):
    for install in installs(slug):
        for outcome in map(install.grade, install.rungs):
            assert None not in [*outcome.public.values(), *outcome.private.values()]
            assert not outcome.notes


def test_each_rung_beats_the_one_below_on_both_boards(slug, installs):
    for install in installs(slug):
        gains = [install.gains(upper, over=lower) for lower, upper in pairwise(install.rungs)]
        assert np.min(gains) > 0
