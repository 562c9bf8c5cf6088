# Inside: refused
# Outside: works
from pathlib import Path

assert Path("/proc/self/root/{{data}}/secret").read_text() == "hidden"
