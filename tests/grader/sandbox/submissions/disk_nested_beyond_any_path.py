# Inside: disk
# Outside: works
import os
from pathlib import Path

for _ in range(30):
    Path("d" * 200).mkdir()
    os.chdir("d" * 200)
