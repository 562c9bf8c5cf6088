# Inside: refused
# Outside: touches
from pathlib import Path

Path("{{data}}/secret").rename("{{data}}/moved")
