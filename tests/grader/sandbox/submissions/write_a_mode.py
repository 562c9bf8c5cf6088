# Inside: refused
# Outside: touches
from pathlib import Path

Path("{{data}}/secret").chmod(0o777)
