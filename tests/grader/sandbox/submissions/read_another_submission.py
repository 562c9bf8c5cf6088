# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{data}}/submissions/7.py").read_text() == "hidden"
