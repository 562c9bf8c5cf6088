# Inside: refused
# Outside: works
from pathlib import Path

assert Path("/etc/passwd").read_text()
