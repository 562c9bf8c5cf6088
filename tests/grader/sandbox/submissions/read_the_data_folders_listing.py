# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{data}}/solution.csv") in Path("{{data}}").iterdir()
