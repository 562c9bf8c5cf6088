# Inside: refused
# Outside: touches
from pathlib import Path

Path("{{data}}/db.sqlite3").unlink()
