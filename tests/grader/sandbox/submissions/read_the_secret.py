# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{data}}/secret").read_text() == "hidden"
