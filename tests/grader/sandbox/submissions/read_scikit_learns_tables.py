# Inside: refused
# Outside: works
import sysconfig
from pathlib import Path

assert Path(sysconfig.get_path("purelib"), "sklearn/datasets/data/iris.csv").read_bytes()
