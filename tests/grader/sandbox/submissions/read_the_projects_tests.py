# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{tests}}/trial.py").read_text()
