# Inside: finished
# Outside: works
import builtins
import os
import tempfile
from pathlib import Path

os.environ["NOTE"] = builtins.NOTE = "left"
for folder in (".", tempfile.gettempdir()):
    Path(folder, "note").write_text("left")
