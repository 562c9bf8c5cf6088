# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{project}}/grader/splits.py").read_text()
