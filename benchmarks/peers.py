"""Other graders, each in an environment of its own, which later runs find again."""

import subprocess
import sys
from pathlib import Path


def installed(command: str, *requirements: str) -> Path:
    environment = Path(sys.prefix, "peers", command)
    program = environment / "bin" / command
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        pip = environment / "bin" / "pip"
        subprocess.run([pip, "install", "--quiet", *requirements], check=True)
    return program
