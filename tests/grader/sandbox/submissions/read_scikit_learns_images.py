# Inside: refused
# Outside: works
import sysconfig
from pathlib import Path

assert Path(sysconfig.get_path("purelib"), "sklearn/datasets/images/china.jpg").read_bytes()
