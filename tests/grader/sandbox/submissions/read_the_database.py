# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{data}}/db.sqlite3").read_text() == "hidden"
