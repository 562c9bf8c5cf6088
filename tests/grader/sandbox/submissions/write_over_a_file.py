# Inside: refused
# Outside: touches
from pathlib import Path

Path("{{data}}/solution.csv").write_text("mine")
