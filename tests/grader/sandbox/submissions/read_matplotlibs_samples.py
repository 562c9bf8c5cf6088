# Inside: refused
# Outside: works
import sysconfig
from pathlib import Path

assert Path(sysconfig.get_path("purelib"), "matplotlib/mpl-data/sample_data/eeg.dat").read_bytes()
