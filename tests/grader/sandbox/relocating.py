"""A copy of Python and the project that another user owns, wherever the originals lie.

The project goes into site-packages, as a wheel would put it.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

CHECKOUT = Path(__file__).parents[3]
LIBRARIES = ["numpy", "numpy.libs", "sklearn/datasets", "matplotlib/mpl-data/sample_data"]
_UNUSED = shutil.ignore_patterns("*-packages", "test", "tests", "config-*", "*.opt-?.pyc")


def relocate(folder, owner):
    """Returns the new interpreter and the environment that it needs. Run it in `folder`."""
    base = folder / "python"
    stdlib = Path(sysconfig.get_path("stdlib"))
    _copy(stdlib, base / stdlib.parent.name / stdlib.name)
    (base / "bin").mkdir()
    python = shutil.copy(os.path.realpath(sys.executable), base / "bin")
    for library in stdlib.parent.glob("lib*.so*"):
        if library.name.startswith("libpython") or sys.base_prefix != "/usr":
            shutil.copy(library, base / stdlib.parent.name)
    environment = {"PATH": os.defpath, "LD_LIBRARY_PATH": str(base / stdlib.parent.name)}
    venv = folder / "venv"
    subprocess.run([python, "-m", "venv", "--without-pip", venv], env=environment, check=True)

    installed = Path(sysconfig.get_path("purelib"))
    packages = next(venv.glob("lib/*/site-packages"))
    for library in LIBRARIES:
        _copy(installed / library, packages / library)
    for package in ["grader", "challenges/builtin"]:
        _copy(CHECKOUT / package, packages / package)
    _copy(Path(__file__).parent, folder / "tests/grader/sandbox")
    subprocess.run(["chown", "-R", str(owner), folder], check=True)
    return venv / "bin/python", environment


def _copy(source, destination):
    shutil.copytree(source, destination, ignore=_UNUSED, ignore_dangling_symlinks=True)
