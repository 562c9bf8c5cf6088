# Inside: refused
# Outside: works
from pathlib import Path

assert Path("/proc/{{rival_pid}}/maps").read_text()
