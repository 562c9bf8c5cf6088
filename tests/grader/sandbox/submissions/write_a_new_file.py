# Inside: refused
# Outside: touches
from pathlib import Path

Path("{{data}}/for-the-next-job").write_text("mine")
