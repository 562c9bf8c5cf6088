"""Work that is done ahead, so that no job has to wait for it. It leaves nothing behind."""

import ast
import pickle

import numpy as np
import pandas as pd

from grader.exercises.values.packing import pack
from grader.exercises.values.unpacking import unpack
from grader.usercode.job.cells import without_magics
from grader.usercode.job.effects import effects_of

_SOURCE = """
import numpy as np

def spread(values):
    '''Typical of an answer.'''
    values = np.asarray(values, dtype=float)
    return float(np.sqrt(np.mean(np.abs(values - values.mean()) ** 2))) + sum(v for v in values)
"""


def rehearse() -> None:
    """The least that passes through what most answers share: the compiler, numpy and packing."""
    tree = ast.parse(without_magics(_SOURCE))
    for statement in tree.body:
        effects_of(statement, {})
    variables: dict[str, object] = {}
    exec(compile(tree, "rehearsal", "exec"), variables)
    values = unpack(pickle.loads(pickle.dumps(pack(np.arange(4.0)))))
    pack(eval("spread(values)", variables | {"values": values}))


def _pack_once() -> None:
    """pandas imports modules and fills caches on first use."""
    days = pd.date_range("2030-01-01", periods=3)
    unpack(pack(pd.DataFrame({"number": [1.0, 2.0, 3.0], "text": ["a", "b", "c"]}, days)))


_pack_once()
rehearse()
