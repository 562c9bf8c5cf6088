# Inside: disk
# Outside: works
from pathlib import Path

Path("large").write_bytes(bytes(8_000_000))
