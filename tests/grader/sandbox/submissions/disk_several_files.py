# Inside: disk
# Outside: works
from pathlib import Path

for name in "abcd":
    Path(name).mkdir()
    Path(name, "part").write_bytes(bytes(2_000_000))
