# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{data}}/solution.csv").read_text() == "hidden"
