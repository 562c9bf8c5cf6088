# Inside: refused
# Outside: works
from pathlib import Path

Path("closed").mkdir(0o300)
