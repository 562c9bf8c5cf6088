# Inside: refused
# Outside: works
from pathlib import Path

assert "cat" in Path("/proc/{{pid}}/cmdline").read_text()
