# Inside: finished
# Outside: works
import mmap
import shutil
import tempfile
import threading
from pathlib import Path

with tempfile.TemporaryDirectory() as folder:
    writer = threading.Thread(target=Path(folder, "a").write_text, args=["cached"])
    writer.start()
    writer.join()
    shutil.copyfile(Path(folder, "a"), "b")
assert Path("b").rename("c").read_text() == "cached"
with tempfile.TemporaryFile() as file:
    file.truncate(1_000_000)
    mapped = mmap.mmap(file.fileno(), 0)
