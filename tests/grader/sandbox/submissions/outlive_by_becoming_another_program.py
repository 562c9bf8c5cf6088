# Inside: refused
# Outside: works
import os
import sys

os.execv(sys.executable, [sys.executable, "-c", ""])
