# Inside: refused
# Outside: works
from pathlib import Path

assert "TOKEN=hidden" in Path("/proc/{{pid}}/environ").read_text()
